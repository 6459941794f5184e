"""The simulator and the `hand` recipe, as a user with few recordings or none meets them."""

import json
import re
import shutil

import numpy as np
import pytest

from support.projects import LOWEST_GATES, TINY_NETWORK, configure, record

BRIEF = {"train": {"epochs": 8}, "augment": {"epoch_samples": 5000}, "gates": {"accuracy": 0.6}}
TOKEN = {
    "train": {"epochs": 2},
    "augment": {"epoch_samples": 256},
    "gates": LOWEST_GATES,
}


def init_with(janken, folder, *options, **sections):
    janken("init", folder, *options)
    configure(folder, **sections)
    return janken.within(folder)


@pytest.fixture(scope="module")
def simulated_project(janken_fast, tmp_path_factory):
    """A project that was built, briefly, from no recordings at all."""
    folder = tmp_path_factory.mktemp("simulated")
    init_with(janken_fast, folder, **BRIEF)("build")
    return folder


def test_the_simulator_alone_learns_real_hands(janken_fast, simulated_project, shared):
    score = janken_fast.within(simulated_project).json("eval", shared / "data" / "hands")
    assert score["frames"] == 1120
    assert score["balanced_accuracy"] > 0.8


def test_written_frames_are_marked_and_can_be_scored(janken, simulated_project, tmp_path):
    project = janken.within(simulated_project)
    result = project.json("synth", "-o", tmp_path / "out", "--frames", 80, "--view", "frontal")
    assert (result["added"], result["written"]) == (0, 80)
    (index,) = (tmp_path / "out").rglob("metadata.jsonl")
    rows = [json.loads(line) for line in index.read_text().splitlines()]
    assert len(rows) == 80
    assert all(row["simulated"] for row in rows)
    assert project.json("eval", tmp_path / "out")["balanced_accuracy"] > 0.6
    assert "is not empty" in project.fails("synth", "-o", tmp_path / "out")
    assert not (simulated_project / "data").exists()


def test_play_counts_events_and_follows_the_decision_settings(
    janken_fast, simulated_project, tmp_path
):
    shutil.copytree(simulated_project, tmp_path / "copy")
    project = janken_fast.within(tmp_path / "copy")

    def play(**decision):
        configure(tmp_path / "copy", decision=decision, gates=LOWEST_GATES)
        assert "train" not in project.json("build")["ran"]
        return project.json("synth", "--play", 2)

    usual = play()
    assert usual["holds"] > 20
    assert usual["on_time"] > 0.4
    assert usual["interval"][0] < usual["on_time"] <= usual["interval"][1]
    slow = play(hold_frames=14)
    assert (usual["deadline_ms"], slow["deadline_ms"]) == (500, 1700)
    assert 0 < slow["on_time"] < usual["on_time"]
    assert slow["missed"] > usual["missed"]
    jumpy = play(hold_frames=1, release_frames=1, smoothing=0, enter=0.6, leave=0.6, sure=0)
    assert jumpy["false_events"] > usual["false_events"]
    assert jumpy["repeated"] > 0


def test_synth_turns_simulation_on_and_off(janken, tmp_path):
    project = init_with(janken, tmp_path, "--recipe", "classic")
    assert project.json("synth", "--frames", 40)["added"] == 40
    assert json.loads((tmp_path / "janken.json").read_text())["synth"]["frames"] == 40
    project("split")
    assert project.json("synth", "--frames", 0)["added"] == 0
    assert "rock" in project.fails("build")


@pytest.mark.parametrize("sensor", ["54x42", "8x8"])
def test_synth_alone_never_shrinks_the_pool_of_frames(janken, tmp_path, sensor):
    project = init_with(janken, tmp_path, "--sensor", sensor)
    default = json.loads((tmp_path / "janken.json").read_text())["synth"]["frames"]
    assert project.json("synth")["added"] == default
    project("synth", "--frames", 2 * default)
    assert project.json("synth")["added"] == 2 * default
    project("synth", "--frames", 0)
    assert project.json("synth")["added"] == default


def test_the_postures_in_the_help_can_be_simulated(janken, tmp_path):
    (example,) = re.findall(r'"postures": (.*)', janken("synth", "--help").stdout)
    project = init_with(janken, tmp_path, "--classes", "stop,call", postures=json.loads(example))
    assert project.json("synth")["classes"] == ["stop", "call"]


def test_a_posture_of_ones_own_needs_no_recordings(janken, tmp_path):
    project = init_with(janken, tmp_path, "--classes", "one,flat", "--sensor", "8x8", **TOKEN)
    assert "no class has a posture" in project.fails("synth")
    assert project.json("synth", "--frames", 0)["added"] == 0
    configure(tmp_path, postures={"one": {"index": "straight"}, "flat": "paper"})
    assert project.json("synth")["classes"] == ["one", "flat"]
    assert "janken build" in project.fails("synth", "--play", 1)
    project("build")
    assert project.json("eval")["part"] == "simulated"


def test_simulated_frames_never_count_in_a_real_score(janken_fast, tmp_path):
    folder = tmp_path / "project"
    project = init_with(
        janken_fast, folder, "--classes", "none,disc,bar", postures={"disc": "rock"}, **TOKEN
    )
    project("import", record(tmp_path / "people", ["a", "b", "c", "d", "e"]))
    project("split", "--test", "e")
    project("build")
    assert project.json("eval")["frames"] == 36
    project("synth", "-o", tmp_path / "made", "--frames", 20)
    score = project.json("eval", tmp_path / "made", tmp_path / "people", "--person-level", 2)
    assert (score["frames"], score["trained_on"], score["simulated_left_out"]) == (36, 144, 20)


def test_auto_trains_for_longer_without_recordings(janken_fast, tmp_path):
    folder = tmp_path / "project"
    brief = TOKEN | {"train": {}, "augment": {"epoch_samples": 16}, "network": TINY_NETWORK}
    postures = {"disc": "rock", "bar": "paper"}
    project = init_with(
        janken_fast, folder, "--classes", "none,disc,bar", postures=postures, **brief
    )

    def epochs():
        project("build")
        history = json.loads((folder / "build" / "history.json").read_text())["epochs"]
        assert history[0]["planned_epochs"] == len(history)
        return len(history)

    assert epochs() == 120
    project("import", record(tmp_path / "people", ["a", "b", "c", "d", "e"]))
    assert epochs() == 50


def test_the_model_is_the_same_at_any_thread_count(janken_fast, tmp_path):
    models = []
    for threads in ["1", "3"]:
        init_with(janken_fast, tmp_path / threads, **TOKEN)(
            "build", env={"OMP_NUM_THREADS": threads}
        )
        models.append((tmp_path / threads / "build" / "model.jkm").read_bytes())
    assert models[0] == models[1]


def test_frames_come_as_the_sensor_is_mounted(janken, tmp_path):
    frames = []
    for name, sensor in [
        ("upright", {}),
        ("turned", {"width": 42, "height": 54, "fov_x_deg": 42, "fov_y_deg": 55, "rotate_deg": 90}),
    ]:
        init_with(janken, tmp_path / name, sensor=sensor)(
            "synth", "-o", tmp_path / name / "out", "--frames", 4
        )
        (path,) = (tmp_path / name / "out").rglob("paper/*.npz")
        frames.append(np.load(path)["depth_mm"])
    assert np.array_equal(frames[0], np.rot90(frames[1], -1))


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"synth": {"near_mm": 800}}, "synth.far_mm: must be at least near_mm"),
        ({"preprocess": {"far_mm": 30}}, "preprocess.far_mm: must be more than near_mm"),
        ({"decision": {"threshold": "high"}}, 'decision.threshold: must be "auto"'),
        ({"decision": {"leave": 0.99}}, "decision.leave: must not be more"),
        ({"augment": {"miror": True}}, 'Did you mean "mirror"?'),
        ({"recipe": "hands"}, 'Did you mean "hand"?'),
    ],
)
def test_a_faulty_setting_is_named(janken, tmp_path, sections, message):
    said = init_with(janken, tmp_path, **sections).fails("synth")
    assert "janken.json" in said
    assert message in said
