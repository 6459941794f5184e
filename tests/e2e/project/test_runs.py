"""Builds are kept, found, pruned, shared in git and shipped."""

import hashlib
import json
import shutil
import subprocess

import numpy as np
import pytest

from support.clips import performance, save_clips
from support.git import clone_twice, commit, git, merge_both_ways
from support.projects import SWIPES, configure, draw, record
from support.runs import History
from support.tool import SAMPLES


@pytest.fixture
def history(janken, janken_fast, classic_project):
    return History(janken, janken_fast, classic_project)


def vary(history, hold_ms):
    """Another model, without training. No multiple of 100 gives the default's."""
    return history.build(decision={"hold_ms": hold_ms + 50})


def tracked(folder):
    return subprocess.check_output(["git", "-C", folder, "ls-files"], text=True).splitlines()


def test_each_new_model_is_listed_with_what_changed(history, tmp_path):
    (first,) = history.runs()
    assert history.build() == first
    history.fast("import", record(tmp_path / "more", ["newcomer"], seed=1))
    second = history.build(train={"epochs": 11})
    before, after = history("runs")["runs"]
    assert (before["id"], before["built"], after["id"], after["built"]) == (
        first,
        False,
        second,
        True,
    )
    assert "train.epochs 12 -> 11" in after["changes"]
    assert any(change.startswith("newcomer joined the") for change in after["changes"])
    scored, model = history("eval"), history("inspect", history.folder / "build/model.jkm")
    assert after["balanced_accuracy"] == pytest.approx(scored["balanced_accuracy"])
    assert after["interval"] == pytest.approx(scored["interval"])
    assert (after["model_sha256"], after["cost"]["ram_bytes"]) == (
        model["sha256"],
        model["ram_bytes"],
    )
    assert after["score"] in history.tool("status").stdout
    assert "95% interval" in after["score"]


def test_going_back_to_earlier_settings_makes_no_new_run(history):
    runs = [vary(history, hold_ms) for hold_ms in (300, 400, 300)]
    assert runs[0] == runs[2] != runs[1]
    assert len(history.runs()) == 3


def test_a_run_is_scored_again_whatever_became_of_the_project(history):
    scored = history("eval")
    history("runs", "name", "latest", "Première")
    history.fast("edit", "rename", "disc", "round")
    history.build(preprocess={"width": 32, "height": 32})
    configure(history.folder, classes=["bar", "none"], gates={"min_recall": {"bar": 0.1}})
    shutil.rmtree(history.folder / "build")
    again = history("eval", "--run", "première")
    assert again["classes"] == ["none", "round", "bar"]
    assert (again["confusion"], again["frames"]) == (scored["confusion"], scored["frames"])
    assert not (history.folder / "build").exists()


def test_a_package_or_a_boards_hash_leads_to_its_run(history):
    history.fast("keygen")
    history.hil()
    shipped = history.package(1)["run"]
    vary(history, 300)
    board = history.fast.json("update", history.folder / "1.n6fw", "--port", "host")
    reported = board["slots"]["running"]["model_sha256"]
    for which in (
        "1.n6fw",
        reported,
        reported[:12].upper(),
        "packaged",
        "previous",
        f"runs/{shipped}",
    ):
        (run,) = history("runs", "show", which)["runs"]
        assert (run["id"], run["packages"]) == (
            shipped,
            [{"type": "model", "target": "host", "version": 1}],
        )
    shutil.rmtree(history.folder / "runs" / shipped)
    assert "which no run here has" in history.tool.fails("runs", "show", "1.n6fw")
    assert "`janken runs` lists them" in history.tool.fails("runs", "show", "nightly")


def test_names_are_unique_and_cannot_be_taken_for_anything_else(history):
    (first,), second = history.runs(), vary(history, 300)
    history("runs", "name", first, "best")
    assert f"`janken runs unname {first}`" in history.tool.fails("runs", "name", second, "BEST")
    history("runs", "unname", first)
    assert history("runs", "name", second, "best")["runs"][0]["name"] == "best"
    for name in "latest", "2026", first, "a/b", "", "x\x1b[2J":
        history.tool("runs", "name", first, name, status=2)


def test_pruning_spares_what_is_named_packaged_built_or_damaged(history):
    history.fast("keygen")
    (named,) = history.runs()
    history("runs", "name", named, "first")
    packaged = vary(history, 300)
    history.package(1, "--unchecked")
    built = vary(history, 400)
    (history.folder / "1.n6fw").unlink()
    history.package(1, "--unchecked", "--run", named)  # the other's record in keys/signed is gone
    damaged, spare, latest = (vary(history, hold_ms) for hold_ms in (500, 600, 700))
    vary(history, 400)
    (history.folder / "runs" / damaged / "notes.jsonl").write_text("<<<<<<< HEAD\n")
    assert "notes.jsonl" in history.tool.fails("runs", "show", "its name")
    assert history("runs", "prune")["removed"] == []
    assert history("runs", "prune", "--keep", 1)["removed"] == [spare]
    assert history("runs", "prune", "--keep", 0)["removed"] == [latest]
    assert set(history.runs()) == {named, packaged, built, damaged}


@pytest.mark.parametrize(
    "failure", [{"gates": {"quantization_loss": -0.5}}, {"compile": {"ram_budget_bytes": 9}}]
)
def test_a_build_that_failed_never_ships(history, failure):
    history.fast("keygen")
    settings = (history.folder / "janken.json").read_text()
    (good,) = history.runs()
    history.hil()
    configure(history.folder, decision={"hold_ms": 400}, **failure)
    failed = history.fast.json("build", status=1)["run"]
    assert "--unchecked" in history.package(1, "--run", good, status=1)["error"]  # today's limits
    (history.folder / "janken.json").write_text(settings)
    assert [run["passed"] for run in history.runs().values()] == [True, False]
    history.hil("--run", failed)
    assert "missed a gate or a budget" in history.package(1, "--run", "latest", status=1)["error"]
    assert history.package(1, "--run", good)["run"] == good


@pytest.mark.parametrize(
    "name", ["model.jkm", "model_contract.json", "trained_frames.txt", "run.json"]
)
def test_a_run_that_was_altered_is_refused(history, name):
    (run,) = history.runs()
    vary(history, 300)
    path = history.folder / "runs" / run / name
    if name == "trained_frames.txt":
        path.unlink()
    elif name == "run.json":
        rewrite(path, format=2)
    else:
        shutil.copy(history.folder / "build" / name, path)
    said = history.tool.fails("eval", "--run", run)
    assert run in said
    assert "Upgrade" in said if name == "run.json" else "from git" in said
    assert len(history("runs")["runs"]) == 2


def rewrite(path, **changes):
    path.write_text(json.dumps({**json.loads(path.read_text()), **changes}))


def test_a_run_cannot_borrow_anothers_scores_or_notes(history):
    history.fast("keygen")
    history.hil()
    (tested,), untested = history.runs(), vary(history, 300)
    theirs, own = history.folder / "runs" / tested, history.folder / "runs" / untested

    def refusal():
        return history.package(1, "--run", untested, status=1)["error"]

    notes = (own / "notes.jsonl").read_text()
    hashes = [history.runs()[run]["model_sha256"] for run in (tested, untested)]
    borrowed = (theirs / "notes.jsonl").read_text().splitlines()[-1].replace(*hashes)
    (own / "notes.jsonl").write_text(f"{notes}{borrowed}\n")
    assert 'the last note on "hil host" was changed' in refusal()
    assert "has not passed `hil`" in history.package(1, status=1)["error"]
    (own / "notes.jsonl").write_text(notes)
    assert "has not passed `hil`" in refusal()

    shutil.copy(theirs / "model_contract.json", own)
    digest = json.loads((theirs / "run.json").read_text())["contract_sha256"]
    rewrite(own / "run.json", contract_sha256=digest)
    assert "run.json: was changed after the build" in refusal()


def test_scores_that_were_edited_in_build_make_no_run(history):
    runs = history.runs()
    rewrite(history.folder / "build/model_contract.json", test_frames=1000)
    assert history.fast.json("build")["ran"][0] == "quantize"
    assert history.runs() == runs


@pytest.mark.parametrize("damage", [{"model_sha256": 64 * "0"}, {"sequence": None}])
def test_a_damaged_record_does_not_spare_a_model_the_comparison(history, damage):
    history.fast("keygen")
    packaged = history.package(1, "--unchecked")["run"]
    vary(history, 300)
    history.hil()
    rewrite(history.folder / "runs" / packaged / "run.json", **damage)
    said = history.package(2, status=1)["error"]
    assert f"{packaged}/run.json" in said and "cannot be compared" in said
    history.package(2, "--allow-worse")


@pytest.mark.parametrize("with_data", [True, False])
def test_ci_signs_the_tested_model_from_a_fresh_clone(
    history, janken, janken_fast, tmp_path, with_data
):
    history.fast("keygen")
    history.hil()
    history.package(1, "--unsigned")
    unshared = vary(history, 400)
    history.hil()
    tested = history.build(synth={"near_mm": 201})  # another run of the same model
    history("runs", "name", tested, "v2")
    git(history.folder, "init", "-b", "main")
    if not with_data:
        (history.folder / ".git/info/exclude").write_text("/data/\n")
    commit(history.folder)
    assert not [name for name in tracked(history.folder) if "previews" in name or unshared in name]

    git(tmp_path, "clone", "-c", "core.autocrlf=true", history.folder, "ci")
    ci = History(janken, janken_fast, tmp_path / "ci")
    assert b"\r\n" in (ci.folder / "keys/signed/host-model-1.json").read_bytes()
    key = "--key", history.folder / "keys/signing.pem"
    assert "--run" in ci.package(2, *key, status=1)["error"]
    signed = ci.package(2, "--run", "v2", *key)
    model = (history.folder / "build/model.jkm").read_bytes()
    assert signed["model_sha256"] == hashlib.sha256(model).hexdigest()
    assert bool(signed["comparison"]["measures"]) == with_data
    assert not (ci.folder / "build").exists()
    if with_data:
        assert ci("eval", "--run", "v2")["confusion"] == history("eval")["confusion"]
        ci.hil("--run", "v2")


def test_two_colleagues_runs_merge(history, janken, janken_fast):
    (shared,) = history.runs()
    history("runs", "name", shared, "base")
    one, two = (History(janken, janken_fast, clone) for clone in clone_twice(history.folder))
    ids = []
    for number, clone in enumerate([one, two]):
        clone("runs", "name", shared, f"base of {number}")
        clone.hil("--run", shared)
        ids.append(vary(clone, 300))
        clone("runs", "name", "latest", f"alike {number}")
        ids.append(vary(clone, 400 + 100 * number))
        clone("runs", "name", "latest", "best")
        shutil.copy(history.folder / "janken.json", clone.folder)
    merge_both_ways(one.folder, two.folder)
    names = [{key: run["name"] for key, run in clone.runs().items()} for clone in (one, two)]
    assert names[0] == names[1]
    assert set(names[0]) == {shared, *ids}
    clash = one.tool.fails("eval", "--run", "best")
    assert all(words in clash for words in (ids[1], ids[3], "`janken runs name"))
    one("runs", "name", ids[3], "theirs")
    assert one("runs", "show", "best")["runs"][0]["id"] == ids[1]


def test_the_model_of_an_earlier_release_is_kept_and_previews_leave_git(history):
    """Release 0.1 had no rule for previews."""
    (history.folder / ".gitignore").write_text("/build/\n/.lock")
    earlier, contract = history.pretend_first_release()
    history.build(train={"epochs": 11})
    kept, _ = history("runs")["runs"]
    assert (kept["model_sha256"], kept["passed"]) == (earlier, True)
    assert history("eval", "--run", earlier)["balanced_accuracy"] == contract["test_macro_accuracy"]
    assert history("compare")["measures"][0]["count"] == contract["test_frames"]
    assert history("runs", "prune", "--keep", 0)["removed"] == []
    assert (history.folder / ".gitignore").read_text() == "/build/\n/.lock\npreviews/\n"


def test_a_run_whose_list_of_trained_frames_was_cut_is_refused(history):
    """It would be scored on frames that it knows."""
    (run,) = history.runs()
    path = history.folder / "runs" / run / "trained_frames.txt"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[1:]))
    assert "trained_frames.txt: is missing, or was changed" in history.tool.fails(
        "compare", run, run
    )


def test_a_rename_is_listed_as_one(history):
    (tested,) = history.fast.json("split")["test"]["people"]
    history.fast("edit", "rename-person", tested, "Zoë M")
    history.fast("edit", "rename", "disc", "round")
    run = history.build()
    assert history.runs()[run]["changes"] == [
        "disc is now called round",
        f"{tested} is now called Zoë M",
    ]


def test_the_stored_sample_opens(janken, tmp_path):
    tool = janken.within(shutil.copytree(SAMPLES / "run-1", tmp_path / "project"))
    (run,) = tool.json("runs", "show", "first")["runs"]
    assert (run["passed"], run["classes"]) == (True, ["none", "disc", "bar"])
    words = "--version", 1, "--unsigned", "-o", tmp_path / "a.n6fw"
    assert tool.json("package", "model", "--run", "first", *words)["run"] == run["id"]


# A gate's fixed folder


def test_a_model_must_pass_on_a_fixed_folder_of_frames(history):
    history.fast("keygen")
    (earlier,) = history.runs()
    history.hil()
    configure(history.folder, gates={"recordings": "accept"})
    assert "accept: is not a folder" in history.tool.fails("build")
    folder = record(history.folder / "accept", ["visitor"], frames=4, seed=7)
    assert "in accept: 100.0% (95% interval" in history.tool("build").stdout
    assert history.fast.json("build")["ran"] == []

    (folder / "visitor/disc").rename(folder / "swap")
    (folder / "visitor/bar").rename(folder / "visitor/disc")
    (folder / "swap").rename(folder / "visitor/bar")
    assert history("status")["reasons"]["quantize"] == "gates.recordings changed"
    missed = history.tool.fails("build")
    assert 'accuracy on the "accept" frames is 33.3%' in missed
    assert "(gates.accuracy). Its 95% interval is " in missed
    assert "(gates.min_recall). Its 95% interval is 0.0 to " in missed
    assert history.fast.json("runs")["runs"][-1]["changes"] == [
        "the same model, scored on other recordings"
    ]
    refusal = history.package(1, "--run", earlier, status=1)["error"]
    assert '"accept" frames' in refusal and f"`janken eval --run {earlier}`" in refusal


def test_a_fixed_folder_follows_renames_and_its_advice_works(history, tmp_path):
    folder = record(history.folder / "accept", ["visitor"], frames=4, seed=7)
    history.fast("edit", "rename", "disc", "round")
    history.fast("edit", "rename", "round", "ball")
    history.build(gates={"recordings": "accept"})
    measures = {it["source"]: it for it in history("compare")["measures"]}
    assert measures["frames in accept"]["classes"]["ball"]["b"] == 4

    (folder / "visitor/bar").rename(folder / "visitor/stick")
    assert "import them into a spare project" in history.tool.fails("build")
    history.fast("init", tmp_path / "spare", "--classes", "none,disc,bar")
    history.fast("-C", tmp_path / "spare", "import", folder, "--map", "stick=bar")
    configure(history.folder, gates={"recordings": "../spare/data/raw"})
    assert "Balanced accuracy on 12 frames in ../spare" in history.fast("build").stdout


def test_a_fixed_folder_may_hold_clips(janken, janken_fast, motions_alone_project):
    history = History(janken, janken_fast, motions_alone_project)
    save_clips(history.folder / "accept", ["visitor"], ["none", *SWIPES], 2)
    configure(history.folder, gates={"recordings": "accept", "event_hits": 0})
    history.fast("build")
    (scores,) = history("runs", "show", "latest")["contract"]["gate_recordings"]
    rows = history("eval", "accept", "--clips", "--rate", 10)["events"]
    assert [row["source"] for row in scores["events"]] == [
        "clips in accept",
        "clips of none in accept",
    ]
    assert [row["classes"] for row in scores["events"]] == [row["classes"] for row in rows]
    assert "clips in accept" in [it["source"] for it in history.fast.json("compare")["measures"]]
    configure(history.folder, gates={"event_hits": 1})
    assert "of the motions in clips in accept fire" in history.fast.fails("build")


def test_a_streams_label_can_be_mapped_to_a_motion(janken, motions_alone_project, tmp_path):
    np.save(tmp_path / "visit.npy", performance([0]))
    (tmp_path / "visit.events.csv").write_text("label,first,last\nwave,1,5\n")
    words = "eval", tmp_path / "visit.npy", "--map", f"wave={SWIPES[0]}"
    (row,) = janken.within(motions_alone_project).json(*words)["events"]
    assert row["classes"][SWIPES[0]]["gestures"] == 1


def test_a_fixed_folder_may_hold_streams(history):
    random = np.random.default_rng(3)
    (folder := history.folder / "accept").mkdir()
    np.save(
        folder / "visit.npy",
        np.repeat([draw("none", random), draw("disc", random)], [10, 20], axis=0),
    )
    (folder / "visit.events.csv").write_text("label,first,last\ndisc,10,29\n")
    history.build(gates={"recordings": ["accept"]})
    (folder / "visit.events.csv").write_text("label,first,last\nbar,10,29\n")
    assert "0.0% of the postures in the streams of accept fire" in history.tool.fails("build")
