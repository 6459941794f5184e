"""`compare`, and the refusal to package a model that is clearly worse."""

import itertools
import shutil

import numpy as np
import pytest

from support.clips import save_clips
from support.projects import (
    SWIPES,
    TINY_NETWORK,
    configure,
    draw,
    gesture_frame,
    lower_gates,
    record,
)
from support.runs import History


@pytest.fixture
def history(janken, janken_fast, classic_project):
    return History(janken, janken_fast, classic_project)


def measure(comparison, source, figure="balanced_accuracy"):
    (found,) = (
        it for it in comparison["measures"] if (it["source"], it["figure"]) == (source, figure)
    )
    return found


def misses(history, run, *words):
    return {
        miss["id"] or miss["file"]
        for miss in history.fast.json("eval", "--run", run, "--worst", 999, *words)["worst"]
    }


def test_it_lists_what_was_fixed_and_cannot_tell_from_one_person(history):
    (good,), poor = history.runs(), history.build_poor()
    comparison = history("compare", poor, good)
    frames = measure(comparison, "frames")
    before, after = misses(history, poor), misses(history, good)
    assert {it["id"] for it in frames["fixed"]} == before - after != set()
    assert {it["id"] for it in frames["broken"]} == after - before
    assert frames["a"]["interval"] == history.fast.json("eval", "--run", poor)["interval"]
    assert (comparison["verdict"], comparison["clearly_worse"]) == ("too_few", False)
    assert "the same model" in history.fast("compare", good, good).stdout
    assert "Cannot tell" in history.tool("compare").stdout
    assert measure(history("compare"), "frames")["broken"][0]["id"] == frames["fixed"][0]["id"]


@pytest.mark.parametrize(("people", "frames", "verdict"), [(5, 20, "too_few"), (6, 3, "worse")])
def test_chance_is_counted_in_people_and_not_frames(history, tmp_path, people, frames, verdict):
    history.build_poor()
    visitors = record(tmp_path / "visitors", [f"guest{i}" for i in range(people)], frames, seed=5)
    comparison = history("compare", "--on", visitors)
    found = measure(comparison, "frames")
    gains = np.zeros(people)
    for key, gain in ("fixed", 1), ("broken", -1):
        np.add.at(gains, [int(it["person"][-1]) for it in found[key]], gain)
    sums = np.array(list(itertools.product([1, -1], repeat=people))) @ gains
    assert found["tests"][0]["p_value"] == np.mean(abs(sums) >= abs(gains.sum()))
    assert comparison["verdict"] == verdict


def test_nothing_that_either_learnt_from_is_scored(history):
    def tested():
        return set(history.fast.json("split")["test"]["people"])

    first = tested()
    others = sorted({f"person{number}" for number in range(5)} - first)
    history.build(split={"test": others[:1]})
    assert not tested() & first
    comparison = history("compare")
    assert (comparison["measures"], comparison["verdict"]) == ([], "too_few")
    assert "Left out 180 frames" in comparison["notes"][0]
    assert "`janken eval PATH --run RUN`" in history.tool.fails("eval", "--run", "previous")


def test_runs_may_differ_in_classes_names_and_preprocessing(history):
    history.fast("edit", "rename", "bar", "stick")
    history.fast("edit", "exclude", "--labelled", "disc")
    lower_gates(history.folder)
    history.build(classes=["stick", "none"], preprocess={"width": 32, "height": 32})
    comparison = history("compare")
    frames = measure(comparison, "frames")
    assert {name: it["count"] for name, it in frames["classes"].items()} == {
        "none": 12,
        "stick": 12,
    }
    assert frames["classes"]["stick"]["a"] == frames["classes"]["stick"]["b"] == 12
    assert "Left out, since only A knows them: disc." in comparison["notes"]
    assert history("eval", "--run", "previous")["per_class"] == {"none": 1, "stick": 1}


def test_streams_are_compared_by_their_events(history, tmp_path):
    random = np.random.default_rng(3)
    (folder := tmp_path / "streams").mkdir()
    for number in range(6):
        shown = [draw(name, random) for name in ("none", "disc", "none", "bar")]
        np.save(folder / f"{number}.npy", np.repeat(shown, [5, 10, 10, 10], axis=0))
        (folder / f"{number}.events.csv").write_text("label,first,last\ndisc,5,14\n")
    lower_gates(history.folder)
    history.build(decision={"hold_ms": {"disc": 5000}})
    comparison = history("compare", "--on", folder)
    hits, false = (measure(comparison, "streams", key) for key in ("hit_rate", "false_events"))
    (row,) = history.fast.json("eval", folder, "--run", "previous")["events"]
    assert (
        (hits["a"]["value"], false["a"]["value"])
        == (row["hit_rate"], row["false_events"])
        == (1, 6)
    )
    assert (hits["b"]["value"], comparison["verdict"]) == (0, "worse")
    first = {"id": str(folder / "0.npy"), "person": None, "time_ms": 500}
    assert hits["broken"][0] == {**first, "label": "disc", "a": "disc", "b": None}
    for person in "ab":
        shutil.copytree(folder, tmp_path / "by person" / person)
    assert history.fast.json("compare", "--on", tmp_path / "by person")["verdict"] == "too_few"

    history.fast("import", folder / "0.npy", "--label", "none", "--person", "person0")
    history.build(split={"train": ["person0"]})
    comparison = history("compare", "--on", folder)
    assert measure(comparison, "streams", "hit_rate")["count"] == 5
    assert "0.npy, since A or B trained on some of it" in comparison["notes"][0]


def test_motions_are_compared_on_clips_and_the_simulator(
    janken, janken_fast, motions_alone_project, tmp_path
):
    """The first run has postures and the second has none. Neither has any recordings."""
    history = History(janken, janken_fast, motions_alone_project)
    history.fast(
        "import",
        save_clips(tmp_path / "clips", ["ann", "bo"], ["none", *SWIPES], 2),
        "--clips",
        "--rate",
        15,
    )
    comparison = history.fast.json("compare")
    assert [(it["source"], it["figure"]) for it in comparison["measures"]] == [
        ("clips", "hit_rate"),
        ("clips of none", "false_events"),
        ("simulated play", "hit_rate"),
        ("simulated play", "false_events"),
    ]
    clips = measure(comparison, "clips", "hit_rate")
    assert (clips["count"], clips["tests"][0]["count"], comparison["verdict"]) == (8, 2, "too_few")
    simulated = measure(comparison, "simulated play", "hit_rate")
    assert simulated["b"]["value"] == pytest.approx(comparison["b"]["events"][0]["hit_rate"])
    assert "only A knows them: none, rock, paper" in comparison["notes"][0]
    on_files = history("compare", "--on", tmp_path / "clips", "--clips", "--rate", 15)
    assert measure(on_files, "clips", "hit_rate")["classes"] == clips["classes"]

    history.fast("edit", "exclude", "--labelled", SWIPES[0])
    history.build(
        motions=SWIPES[1:],
        motion={"minutes": 2, "epochs": 1},
        split={"train": ["ann"], "test": ["bo"]},
    )
    comparison = history.fast.json("compare")
    assert {
        name: it["count"]
        for name, it in measure(comparison, "clips", "hit_rate")["classes"].items()
    } == {SWIPES[1]: 2}
    assert "Left out 4 clips that A or B trained on." in comparison["notes"]
    shutil.rmtree(history.folder / "build")
    assert history.fast.json("eval", "--run", "latest")["events"] == comparison["b"]["events"]


def test_without_recordings_the_simulator_decides(janken, janken_fast, panel_project):
    comparison = History(janken, janken_fast, panel_project).fast.json("compare")
    assert list(measure(comparison, "simulated frames")["classes"]) == ["none", "rock"]
    assert comparison["verdict"] != "too_few"
    assert "by the simulator" in comparison["conclusion"]


def test_the_simulator_does_not_judge_a_model_that_it_never_trained(janken, janken_fast, tmp_path):
    history = History(janken, janken_fast, tmp_path / "project")
    janken_fast("init", history.folder, "--classes", "none,rock")
    lower_gates(history.folder)
    configure(history.folder, synth={"frames": 0}, augment={"epoch_samples": 64})
    random = np.random.default_rng(0)
    for person, label in itertools.product("abcd", ["none", "rock"]):
        (folder := tmp_path / "frames" / person / label).mkdir(parents=True)
        np.save(folder / "1.npy", [gesture_frame(label, random) for _ in range(12)])
    history.fast("import", tmp_path / "frames")
    for person in "ab":
        history.build(network=TINY_NETWORK, train={"epochs": 1}, split={"test": [person]})
    assert history("compare")["measures"] == []


def teach_wrongly(history):
    lower_gates(history.folder)
    parts = history.fast.json("split")
    for person in parts["train"]["people"] + parts["validation"]["people"]:
        for label, wrong in ("disc", "bar"), ("bar", "disc"):
            frames = history.folder.glob(f"data/raw/*{person}*/{label}/*.npz")
            history.fast("edit", "relabel", wrong, *frames)
    return history.build()


def test_the_first_package_after_an_upgrade_is_compared_with_the_old_model(history):
    earlier, _ = history.pretend_first_release()
    history.fast("keygen")
    teach_wrongly(history)
    history.hil()
    refusal = history.package(1, status=1)
    assert "worse than the one that janken 0.1 built" in refusal["error"]
    assert refusal["comparison"]["a"]["model_sha256"] == earlier
    kept = history.folder / "runs" / refusal["comparison"]["a"]["id"]
    assert not (kept / ".gitignore").exists()  # so CI compares with it too


def test_package_refuses_a_clearly_worse_model_until_told(history):
    history.fast("keygen")
    history.hil()
    good = history.package(1)["run"]
    poor = teach_wrongly(history)
    history.hil()
    words = "package", "model", "--version", 2, "--target", "host", "-o", history.folder / "2.n6fw"
    refusal = history.tool(*words, status=1)
    assert "Broken" in refusal.stdout
    assert f"`janken compare {good} {poor}`" in refusal.stderr
    assert "--allow-worse" in refusal.stderr
    assert not (history.folder / "2.n6fw").exists()
    assert not history.runs()[poor]["packaged"]

    history.package(3, "--unchecked")  # an experiment does not lower the bar
    assert history.package(2, status=1)["comparison"]["a"]["id"] == good
    assert history.package(2, "--allow-worse")["run"] == poor
    assert not history.package(4, "--run", good)["comparison"]["clearly_worse"]


def test_package_says_so_if_the_last_run_is_gone(history):
    history.fast("keygen")
    gone = history.package(1, "--unchecked")["run"]
    history.build(decision={"hold_ms": 400})
    history.hil()
    shutil.rmtree(history.folder / "runs" / gone)
    words = "--version", 2, "--target", "host", "-o", history.folder / "2.n6fw"
    assert "has no run here" in history.tool("package", "model", *words).stderr
