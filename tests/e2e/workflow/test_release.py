"""What `package` agrees to sign, and the order in which a board takes models."""

import hashlib
import json
import shutil
from dataclasses import replace

import pytest

from support import n6fw
from support.boards import running_board
from support.n6fw import Package
from support.packages import small_model
from support.projects import GESTURES, SWIPES, configure
from support.tool import SAMPLES


class Shipper:
    """A built project with a key, whose board is the host's."""

    def __init__(self, janken, folder):
        self.janken, self.folder, self.count = janken.within(folder), folder, 0
        self.janken("keygen")

    @property
    def model_sha256(self):
        return hashlib.sha256((self.folder / "build/model.jkm").read_bytes()).hexdigest()

    def words(self, kind, version, options):
        self.count += 1
        path = self.folder / f"{self.count}.n6fw"
        return path, [
            "package",
            kind,
            "--version",
            version,
            "--target",
            "host",
            "-o",
            path,
            *options,
        ]

    def package(self, kind, version, *options):
        path, words = self.words(kind, version, options)
        self.janken(*words)
        return path

    def refusal(self, kind, version, *options):
        path, words = self.words(kind, version, options)
        message = self.janken.fails(*words)
        assert not path.exists()
        return message

    def update(self, *path, **options):
        return self.janken.json("update", *path, "--port", "host", **options)

    def hil(self):
        self.janken("hil", "--port", "host", "--frames", 12)

    def change_model(self, hold_frames=4):
        """Makes the built model stale, in a way that needs no training."""
        configure(self.folder, decision={"hold_frames": hold_frames})


@pytest.fixture
def shipper(janken_fast, gesture_project):
    return Shipper(janken_fast, gesture_project)


def test_a_stale_model_is_never_signed(shipper):
    shipper.hil()
    named = ["--image", shipper.folder / "build/model.jkm"]
    for hold_frames, (kind, options) in enumerate([("model", []), ("app", []), ("model", named)]):
        stale = shipper.model_sha256
        shipper.change_model(4 + hold_frames)
        path = shipper.package(kind, 1 + hold_frames, "--unchecked", *options)
        assert shipper.janken.json("inspect", path)["model_sha256"] == shipper.model_sha256 != stale
    assert "has not passed `hil`" in shipper.refusal("model", 9)


def test_a_model_that_misses_a_check_is_not_signed(shipper, tmp_path):
    shipper.hil()
    copy = shutil.copy(shipper.folder / "build/model.jkm", tmp_path)
    shipper.package("model", 1, "--image", copy)
    configure(shipper.folder, compile={"flash_budget_bytes": 1000})
    for kind, options in ("model", []), ("app", []), ("model", ["--image", copy]):
        message = shipper.refusal(kind, 2, *options)
        assert "over the budget" in message and "--unchecked" in message
    shipper.package("model", 2, "--unchecked")


def test_a_named_model_must_be_the_judged_one(shipper, tmp_path):
    shipper.hil()
    earlier = shutil.copy(shipper.folder / "build/model.jkm", tmp_path)
    (tmp_path / "app.bin").write_bytes(Package.read(shipper.package("app", 1)).image)
    shipper.change_model()
    assert "have not judged it" in shipper.refusal("model", 1, "--image", earlier)
    carried = ["--image", tmp_path / "app.bin", "--no-model"]
    assert "have not judged it" in shipper.refusal("app", 2, *carried)
    shipper.package("model", 1, "--image", earlier, "--unchecked")


@pytest.mark.parametrize("kind", ["model", "app"])
def test_an_earlier_package_is_signed_again_with_the_judgement_that_it_had(shipper, kind):
    shipper.hil()
    good, good_model = shipper.package(kind, 1), shipper.model_sha256
    shipper.change_model()
    bad = shipper.package(kind, 2, "--unchecked")
    shipper.update(bad)
    later_model = shipper.package("model", 20, "--unchecked") if kind == "app" else None
    shutil.rmtree(shipper.folder / "build")

    again = shipper.package(kind, 3, "--image", good)
    assert shipper.update(again)["slots"]["running"]["model_sha256"] == good_model
    if later_model:
        assert "--version above 20" in shipper.update(later_model, status=1)["error"]
    shipper.package(kind, 4, "--image", again, "--unsigned")

    assert "no pass on record" in shipper.refusal(kind, 5, "--image", bad)
    assert f"package {kind}" in shipper.refusal("data", 5, "--image", good)
    forged = Package.read(bad).sign(shipper.folder / "keys/signing.pem", version=1)
    assert "no pass on record" in shipper.refusal(kind, 5, "--image", forged.save(bad))


def test_a_model_with_other_classes_than_the_apps_is_refused(shipper):
    shipper.update(shipper.package("app", 1, "--unchecked"))
    shipper.change_model()
    shipper.update(shipper.package("model", 1, "--unchecked"))
    running = shipper.model_sha256

    configure(shipper.folder, classes=["none", "paper", "rock", "scissors"], train={"epochs": 1})
    swapped, words = shipper.words("model", 2, ["--unchecked"])
    assert "not those of app version 1" in shipper.janken(*words).stderr
    error = shipper.update(swapped, status=1)["error"]
    assert "its classes are not those" in error and "janken package app" in error
    assert shipper.update()["slots"]["running"]["model_sha256"] == running

    shipper.update(shipper.package("app", 2, "--unchecked"))
    shipper.update(shipper.package("model", 3, "--unchecked"))


def test_a_model_that_recognises_nothing_needs_a_flag(shipper, tmp_path):
    options = ["--image", small_model(shipper.janken, tmp_path), "--unchecked"]
    assert "--no-task" in shipper.refusal("model", 1, *options)
    shipper.package("model", 1, *options, "--no-task")


def test_live_and_hil_say_when_they_cover_the_installed_model(shipper, tmp_path):
    live = ["live", "--port", "host", "--frames", 1]
    shipper.update(shipper.package("model", 1, "--unchecked"))
    assert "another" not in shipper.janken(*live).stderr

    options = ["--image", small_model(shipper.janken, tmp_path), "--unchecked", "--no-task"]
    slots = shipper.update(shipper.package("model", 2, *options))["slots"]
    installed = slots["model"]["model_sha256"][:12]
    for command in live, ["hil", "--port", "host", "--frames", 12]:
        assert f"another, {installed} (it recognises nothing)" in shipper.janken(*command).stderr
    with running_board(shipper.janken, "--board", "host"):
        assert shipper.janken(*live).stdout.split()[1] == "-"


def test_an_app_in_a_fresh_clone_needs_a_flag_to_go_without_its_model(shipper, tmp_path):
    shutil.rmtree(shipper.folder / "build")
    (tmp_path / "app.bin").write_bytes(n6fw.code_for(0))
    assert "--no-model" in shipper.refusal("app", 1, "--image", tmp_path / "app.bin", "--unchecked")
    shipper.package("app", 1, "--image", tmp_path / "app.bin", "--no-model")


def test_a_wild_version_needs_a_flag_and_a_used_up_bank_says_so(shipper):
    for version in 2**32 - 1, 2**31, 10**8:
        assert "--any-version" in shipper.refusal("model", version, "--unchecked")
    shipper.package("data", 20270131, "--image", SAMPLES / "update/data.pack")
    second = shipper.package("model", 2, "--unchecked")
    assert "--any-version" in shipper.refusal("model", 20270131, "--unchecked")

    shipper.update(shipper.package("model", 2**32 - 1, "--unchecked", "--any-version"))
    assert "delete its flash file" in shipper.update(second, status=1)["error"]
    (shipper.folder / "build/emu/host.flash").unlink()
    shipper.update(second)


def test_a_version_names_one_package_and_a_release_is_never_replaced(shipper):
    shipper.hil()
    first = shipper.package("model", 1)
    shipper.package("model", 1)
    shipper.change_model()
    shipper.janken("build")
    shipper.hil()
    assert "--version above 1" in shipper.refusal("model", 1)

    released = first.read_bytes()
    assert "not replaced" in shipper.janken.fails("package", "model", "--version", 2, "-o", first)
    assert first.read_bytes() == released
    assert not (shipper.folder / "keys/signed/host-model-2.json").exists()
    shipper.package("model", 2)


def test_no_older_model_installs_over_a_newer_apps(shipper):
    older = shipper.package("model", 12, "--unchecked")
    shipper.change_model()
    assert shipper.update(shipper.package("app", 9, "--unchecked"))["slots"]["model_floor"] == 13
    assert "--version above 12" in shipper.update(older, status=1)["error"]
    assert shipper.update()["slots"]["running"]["origin"] == "app"
    slots = shipper.update(shipper.package("model", 13, "--unchecked"))["slots"]
    assert slots["running"]["origin"] == "update"


def test_without_a_history_the_floor_is_the_apps_version(shipper, tmp_path):
    older = shipper.package("model", 8, "--unchecked").rename(tmp_path / "older.n6fw")
    shutil.rmtree(shipper.folder / "keys/signed")
    path, words = shipper.words("app", 9, ["--unchecked"])
    assert "only models below version 9" in shipper.janken(*words).stderr
    shipper.update(path)
    assert "--version above 8" in shipper.update(older, status=1)["error"]
    shipper.update(shipper.package("app", 10, "--unchecked", "--model-floor", 8))
    shipper.update(older)


def test_packages_beside_the_output_stand_in_for_a_lost_history(shipper):
    older = shipper.package("model", 12, "--unchecked")
    forged = replace(Package.read(older), version=500)
    forged.save(shipper.folder / "forged.n6fw")
    (shipper.folder / "empty.n6fw").touch()
    shutil.rmtree(shipper.folder / "keys/signed")
    assert shipper.update(shipper.package("app", 2, "--unchecked"))["slots"]["model_floor"] == 13
    assert "--version above 12" in shipper.update(older, status=1)["error"]


def test_a_version_that_only_a_file_tells_of_is_not_reused_unawares(shipper):
    shipper.package("model", 3, "--unchecked")
    shutil.rmtree(shipper.folder / "keys/signed")
    said = [shipper.janken(*shipper.words("model", n, ["--unchecked"])[1]).stderr for n in (1, 4)]
    assert "model version 3" in said[0] and said[1] == ""


def test_an_app_refuses_a_model_whose_motions_differ(janken_fast, motions_alone_project):
    shipper = Shipper(janken_fast, motions_alone_project)
    shipper.update(shipper.package("app", 1, "--unchecked"))
    shipper.update(shipper.package("model", 1, "--unchecked"))
    briefly = {"minutes": 1, "epochs": 1, "epoch_samples": 32}
    configure(shipper.folder, motions=SWIPES[::-1], motion=briefly)
    path, words = shipper.words("model", 2, ["--unchecked"])
    assert "are not those of app version 1" in shipper.janken(*words).stderr
    assert "for the new classes" in shipper.update(path, status=1)["error"]


def test_an_experiment_does_not_erase_a_released_packages_judgement(shipper):
    shipper.hil()
    released = shipper.package("model", 1)
    shipper.change_model()
    shipper.package("model", 1, "--unchecked")
    shipper.package("model", 2, "--image", released)


def test_a_released_model_with_no_record_does_not_replace_a_newer_apps(shipper, tmp_path):
    released = ["--image", SAMPLES / "model-1/network.jkm", "--unchecked", "--no-task"]
    older = shipper.package("model", 50, *released).rename(tmp_path / "older.n6fw")
    shutil.rmtree(shipper.folder / "keys/signed")
    shipper.update(shipper.package("app", 1, "--unchecked"))
    assert "Run `janken build`" in shipper.update(older, status=1)["error"]
    shipper.janken("build")
    shipper.update(shipper.package("model", 50, "--unchecked"))


def test_the_samples_of_an_app_with_a_floor_and_its_record_still_open(shipper):
    folder = SAMPLES / "update-floor"
    assert shipper.janken.json("inspect", folder / "app.n6fw")["model_floor"] == 7
    shutil.copytree(folder / "signed", shipper.folder / "keys/signed")
    record = json.loads((folder / "signed/host-app-7.json").read_text())
    assert record["sha256"] == hashlib.sha256(Package.read(folder / "app.n6fw").image).hexdigest()
    shipper.package("model", 1, "--unchecked")
    path = shipper.package("app", 8, "--unchecked")
    assert shipper.janken.json("inspect", path)["model_floor"] == 7


@pytest.mark.parametrize("kind", ["model", "app"])
def test_one_hash_names_a_model_everywhere(shipper, kind):
    path, words = shipper.words(kind, 1, ["--unchecked"])
    janken, digest = shipper.janken, shipper.model_sha256
    for command in words, ["inspect", path], ["update", path, "--port", "host"]:
        assert f"model {digest[:12]}" in janken(*command).stdout
    slots = shipper.update()["slots"]
    assert slots[kind]["model_sha256"] == slots["running"]["model_sha256"] == digest

    packaged, bare = (
        janken.json("inspect", file) for file in (path, shipper.folder / "build/model.jkm")
    )
    assert packaged["model_sha256"] == digest and packaged["classes"] == GESTURES
    for key in "arena_bytes", "ram_bytes":
        assert packaged[key] == bare[key]
    assert ", ".join(GESTURES) in janken("inspect", path).stdout
