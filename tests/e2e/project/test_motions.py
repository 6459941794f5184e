"""A project with motions: its settings, its stages, and a built model with two networks."""

import hashlib
import json

import numpy as np
import pytest

from support.projects import SWIPES, configure, lower_gates

BRIEF = {"minutes": 1, "epochs": 1, "epoch_samples": 32}


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def contract_of(project):
    return json.loads((project / "build/model_contract.json").read_text())


def blocks(seed, count):
    """8x8 frames of a block that moves before a wall."""
    random = np.random.default_rng(seed)
    frames = random.integers(1490, 1510, (count, 8, 8)).astype(np.uint16)
    for step, frame in enumerate(frames):
        frame[2:6, step % 6 : step % 6 + 3] = random.integers(200, 260, (4, 3))
    return frames


def save_recordings(folder, label, seed):
    for number, person in enumerate(["ann", "bo", "cy"]):
        (folder / person / label).mkdir(parents=True)
        np.save(folder / person / label / "take.npy", blocks([seed, number], 12))
    return folder


def test_a_project_without_motions_has_no_trace_of_them(gesture_tool, gesture_project):
    assert not {"motions", "motion"} & set(
        json.loads((gesture_project / "janken.json").read_text())
    )
    assert "motion" not in gesture_tool("status").stdout
    assert not (gesture_project / "build/motion.tflite").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--classes", "none"], "nothing to recognise"),
        (["--classes", "rock", "--motions", "tap"], "2 to 64 names"),
        (["--motions", "tap,TAP"], "listed twice"),
        (["--motions", "Rock"], "also a class"),
        (["--motions", "tap,none"], "means no gesture"),
        (["--motions", "a/b"], "no slash"),
        (["--motions", ",".join(f"m{i}" for i in range(61))], "at most 60"),
    ],
)
def test_init_refuses_unusable_names(janken, tmp_path, options, cause):
    assert cause in janken("init", tmp_path / "p", *options, status=2).stderr
    assert not (tmp_path / "p").exists()


def test_init_notices_a_motion_that_is_misspelt_or_given_as_a_class(janken, tmp_path):
    assert 'mean "swipe_up"' in janken("init", tmp_path / "a", "--motions", "swipe-up").stdout
    assert '"motions"' in janken("init", tmp_path / "b", "--classes", "none,tap").stderr


def test_a_motion_of_ones_own_builds_after_following_the_advice(janken_fast, tmp_path):
    project = tmp_path / "project"
    options = ["--classes", "none", "--motions", "tap,flick", "--sensor", "8x8"]
    advice = janken_fast("init", project, *options).stdout
    assert "need clips: flick." in advice and "works" not in advice
    configure(project, motion=BRIEF)
    lower_gates(project)
    tool = janken_fast.within(project)
    assert "import --clips" in tool.fails("build")

    tool("import", save_recordings(tmp_path / "clips", "flick", 0), "--clips", "--rate", 15)
    built = tool.json("build")
    assert (built["motions"], built["classes"]) == (["tap", "flick"], [])
    assert built["stages"]["motion"]["clips"] == 2  # the third person's is kept for the test


def test_the_built_model_holds_both_networks_under_one_hash(janken, motions_project):
    build, contract = motions_project / "build", contract_of(motions_project)
    model = janken.json("inspect", build / "model.jkm")
    assert model["sha256"] == contract["jkm_sha256"] == sha256(build / "model.jkm")
    assert model["tflite_sha256"] == contract["model_sha256"] == sha256(build / "model.tflite")
    second = model["second_network"]
    assert second["tflite_sha256"] == contract["motion_sha256"] == sha256(build / "motion.tflite")
    assert model["motions"] == contract["motions"] == contract["settings"]["motions"] == SWIPES
    assert second["outputs"][0]["shape"] == contract["motion_output"]["shape"] == [1, 3]

    parts = [janken.json("inspect", build / name) for name in ["model.tflite", "motion.tflite"]]
    assert model["macs"] == sum(part["macs"] for part in parts)
    assert model["state_bytes"] == parts[1]["state_bytes"] > 0
    assert set(model["kernels"]) == {name for part in parts for name in part["kernels"]}


def test_the_budgets_count_the_motion_network(janken_fast, motions_project):
    tool = janken_fast.within(motions_project)
    total = tool.json("build")["total_flash_bytes"]
    configure(motions_project, compile={"flash_budget_bytes": total - 1})
    assert f"needs {total:,} bytes of flash" in tool.fails("build")


def test_a_motion_network_from_another_build_is_refused_until_rebuilt(janken_fast, motions_project):
    tool, path = janken_fast.within(motions_project), motions_project / "build/motion.tflite"
    good = path.read_bytes()
    path.write_bytes(good[:-1] + bytes([good[-1] ^ 1]))
    assert "not from one build" in tool.fails("eval")
    assert tool.json("build")["ran"] == ["quantize"]
    assert path.read_bytes() == good


def test_each_network_trains_again_only_for_its_own_changes(janken_fast, motions_project, tmp_path):
    tool = janken_fast.within(motions_project)

    def trained():
        return [name for name in tool.json("build")["ran"] if name in ("motion", "train")]

    configure(motions_project, motion=BRIEF)
    assert tool.json("status")["stale"] == ["motion", "quantize", "compile"]
    assert trained() == ["motion"]
    configure(motions_project, train={"epochs": 1}, augment={"epoch_samples": 200})
    assert tool.json("status")["stale"] == ["train", "quantize", "compile"]
    assert trained() == ["train"]

    tool("import", save_recordings(tmp_path / "frames", "rock", 1))
    assert trained() == ["train"]
    tool("import", save_recordings(tmp_path / "clips", "swipe_left", 2), "--clips", "--rate", 15)
    assert trained() == ["motion"]
    configure(motions_project, decision={"pause_ms": 300})
    assert trained() == []

    assert tool.json("train", "--force")["ran"] == ["motion", "train"]
    assert tool.json("build")["ran"] == []


def test_training_alone_leaves_the_built_model_whole(janken_fast, motions_project):
    tool, before = (
        janken_fast.within(motions_project),
        sha256(motions_project / "build/motion.tflite"),
    )
    configure(motions_project, motion=BRIEF)
    assert tool.json("train")["ran"] == ["motion"]
    assert sha256(motions_project / "build/motion.tflite") == before
    tool("pack")


def test_removing_the_motions_removes_their_network(janken_fast, motions_project):
    tool = janken_fast.within(motions_project)
    configure(motions_project, motions=[])
    assert "other motions" in tool.fails("pack")
    assert "train" not in tool.json("build")["ran"]
    assert "second_network" not in janken_fast.json("inspect", motions_project / "build/model.jkm")
    assert not (motions_project / "build/motion.tflite").exists()
    assert "motion_sha256" not in contract_of(motions_project)


def test_without_postures_the_motion_network_is_the_only_one(janken, motions_alone_project):
    build, tool = motions_alone_project / "build", janken.within(motions_alone_project)
    model = janken.json("inspect", build / "model.jkm")
    assert (model["classes"], model["motions"]) == ([], SWIPES) and "second_network" not in model
    assert (
        model["tflite_sha256"] == sha256(build / "motion.tflite") == sha256(build / "model.tflite")
    )
    assert "train" not in tool("status").stdout
    for command in [
        ["export"],
        ["pack"],
        ["synth"],
        ["npu", "generate"],
        ["eval", "--cross-validate"],
    ]:
        assert "no postures" in tool.fails(*command)
    configure(motions_alone_project, model="mine.tflite")
    assert "no postures" in tool.fails("build")


@pytest.mark.parametrize("name", ["motions_project", "motions_alone_project"])
def test_it_ships_as_one_package(janken_fast, request, name, tmp_path):
    project = request.getfixturevalue(name)
    tool, package = janken_fast.within(project), tmp_path / "panel.n6fw"
    tool("keygen")
    facts = tool.json("package", "model", "--version", 1, "--unchecked", "-o", package)
    assert (facts["motions"], facts["model_sha256"]) == (SWIPES, contract_of(project)["jkm_sha256"])
    slots = tool.json("update", package, "--port", "emu")["slots"]
    assert slots["running"]["model_sha256"] == facts["model_sha256"]

    configure(project, motions=SWIPES[::-1], motion=BRIEF)
    swapped = tool("package", "model", "--version", 2, "--unchecked", "-o", tmp_path / "2.n6fw")
    assert "or their order" in swapped.stderr
