"""What `init` writes for a sensor, settings that conflict, and classes that have no posture."""

import json
import re

import numpy as np
import pytest

from support.projects import configure, lower_gates, record


def settings_of(project):
    return json.loads((project / "janken.json").read_text())


def shorten(project):
    configure(project, train={"epochs": 1}, augment={"epoch_samples": 64})
    lower_gates(project)


def simulated_frames(janken, project, folder, count):
    """Frontal frames, by class."""
    janken.within(project)("synth", "-o", folder, "--frames", count, "--view", "frontal")
    return {
        label: np.stack([np.load(path)["depth_mm"] for path in folder.rglob(f"{label}/*.npz")])
        for label in settings_of(project)["classes"]
    }


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("vl53l5cx", [8, 8, 45, 45, 20, 4000]),
        ("VL53L7CX", [8, 8, 60, 60, 20, 3500]),
        ("vl53l8cx", [8, 8, 45, 45, 20, 4000]),
        ("vl53l9cx", [54, 42, 55, 42, 50, 8800]),
        ("54x42", [54, 42, 55, 42]),
        ("24x20", [24, 20, 47.5, 39.2]),
        ("18x14", [18, 14, 55, 42]),
        ("8x6", [8, 6, 47.5, 35.2]),
        ("8x8", [8, 8, 45, 45]),
    ],
)
def test_init_writes_the_sensor_out(janken, tmp_path, name, written):
    janken("init", tmp_path, "--sensor", name)
    keys = ["width", "height", "fov_x_deg", "fov_y_deg", "min_mm", "max_mm"]
    assert settings_of(tmp_path)["sensor"] == dict(zip(keys, written, strict=False))
    janken.within(tmp_path)("status")


def test_an_unknown_sensor_gets_the_names(janken, tmp_path):
    assert "vl53l7cx" in janken("init", tmp_path / "p", "--sensor", "vl53l1x", status=2).stderr
    assert not (tmp_path / "p").exists()


def suggested_postures(said):
    return [json.loads(text) for text in re.findall(r'^  "postures": (.*)', said, re.MULTILINE)]


@pytest.mark.parametrize("example", [0, 1])
def test_the_postures_that_init_suggests_build(janken_fast, tmp_path, example):
    said = janken_fast("init", tmp_path, "--classes", "none,rock,stop").stdout
    assert "need a posture or recordings: stop." in said
    assert "posture can be simulated" in janken_fast.within(tmp_path).fails("build")
    configure(tmp_path, postures=suggested_postures(said)[example])
    shorten(tmp_path)
    janken_fast.within(tmp_path)("build")


def test_a_panels_postures_are_built_in(janken, tmp_path):
    classes = "fist,open,point,victory,ok,thumbs_up,thumbs_down"
    made = janken("init", tmp_path, "--classes", classes)
    assert "Every class can be simulated, so `janken build` works" in made.stdout
    assert made.stderr == ""


def test_init_matches_every_near_name_with_its_built_in_posture(janken, tmp_path):
    said = janken("init", tmp_path, "--classes", 'none,thumbs up,fsit,"ok",vïctory').stdout
    postures = suggested_postures(said)[0]
    assert postures == {
        "thumbs up": "thumbs_up",
        "fsit": "fist",
        '"ok"': "ok",
        "vïctory": "victory",
    }
    configure(tmp_path, postures=postures)
    janken.within(tmp_path)("split")


@pytest.mark.parametrize(
    ("sensor", "classes", "warning", "corrected"),
    [
        ("54x42", "none,fist,rock", '"fist" and "rock" have the same posture', "none,fist"),
        ("8x8", "fist,open,point,victory,ok", "Use 4 or fewer", "none,fist,open,point,victory"),
    ],
)
def test_init_does_not_promise_a_build_that_may_fail(
    janken, tmp_path, sensor, classes, warning, corrected
):
    made = janken("init", tmp_path / "a", "--sensor", sensor, "--classes", classes)
    assert warning in made.stderr
    assert "works" not in made.stdout
    made = janken("init", tmp_path / "b", "--sensor", sensor, "--classes", corrected)
    assert made.stderr == ""
    assert "works" in made.stdout


def test_init_says_what_none_is_for_when_it_is_missing(janken, tmp_path):
    assert 'add "none"' in janken("init", tmp_path / "a", "--classes", "fist,open").stdout
    assert 'add "none"' not in janken("init", tmp_path / "b", "--classes", "None,fist").stdout


def test_postures_pasted_beside_the_empty_ones_are_explained(janken, tmp_path):
    janken("init", tmp_path, "--classes", "none,stop")
    path = tmp_path / "janken.json"
    pasted = path.read_text().replace("{", '{"postures": {"stop": "open"},', 1)
    path.write_text(pasted)
    assert '"postures"\'. Merge the two, or remove one' in janken.within(tmp_path).fails("split")
    path.write_text(pasted.replace('"postures": {},', ""))
    janken.within(tmp_path)("split")


def test_no_test_part_is_suggested_only_if_every_class_has_frames(janken_fast, tmp_path):
    janken_fast("init", tmp_path, "--classes", "none,disc,bar")
    tool = janken_fast.within(tmp_path)
    assert "--no-test" not in tool.fails("split")
    tool("import", record(tmp_path / "people", ["a", "b", "c"]))
    assert "--no-test" in tool.fails("split")
    tool("split", "--no-test")


@pytest.mark.parametrize("ways", [("up", "down"), ("left", "right")])
def test_classes_may_differ_by_direction_alone(janken_fast, tmp_path, ways):
    janken_fast("init", tmp_path, "--classes", ",".join(ways))
    postures = {way: {"like": "thumbs_up", "direction": way} for way in ways}
    configure(tmp_path, postures=postures, train={"epochs": 5}, augment={"epoch_samples": 3000})
    lower_gates(tmp_path)
    janken_fast.within(tmp_path)("build")
    assert min(janken_fast.within(tmp_path).json("eval")["per_class"].values()) > 0.8


def test_objects_do_not_fire_in_a_project_without_none(janken_fast, shared, tmp_path):
    janken_fast("init", tmp_path, "--classes", "rock,paper,scissors", "--sensor", "8x8")
    configure(tmp_path, train={"epochs": 6})
    lower_gates(tmp_path)
    tool = janken_fast.within(tmp_path)
    tool("import", shared / "data/zones8x8")
    tool("build")
    for path in (shared / "data/scenes8x8/none").glob("object_*.npy"):
        assert tool.json("replay", path)["events"] == [], path.name


def test_simulated_hands_follow_the_range_of_preprocessing(janken_fast, new_project, tmp_path):
    configure(new_project, preprocess={"far_mm": 300})
    fists = simulated_frames(janken_fast, new_project, tmp_path / "frames", 80)["rock"]
    assert (fists < 320).sum(axis=(1, 2)).min() > 100


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"synth": {"far_mm": 1500}}, "synth.near_mm and far_mm: put hands at 150 to 1500 mm"),
        ({"preprocess": {"far_mm": 100}}, "preprocess.far_mm: keeps hands so near"),
        ({"sensor": {"max_mm": 120}}, "sensor.max_mm: keeps hands so near"),
        ({"sensor": {"max_mm": 30}}, "lie outside the sensor's range"),
        ({"decision": {"hold_frames": 12, "doubt_frames": 10}}, "decision.doubt_ms"),
        ({"classes": ["rock", "paper"], "decision": {"threshold": 0.5}}, "needs a class named"),
        ({"postures": {"paper": "rock"}}, '"rock" and "paper" have the same posture'),
        ({"postures": {"paper": {"thumb": "folded"}}}, "have the same posture"),
        ({"decision": {"smoothing": 0.99}}, "decision.smoothing"),
        ({"augment": {"shift_mm": 60}, "preprocess": {"window_mm": 100}}, "augment.shift_mm"),
    ],
)
def test_conflicting_settings_stop_a_build_before_it_trains(
    new_project, new_tool, sections, message
):
    configure(new_project, **sections)
    said = new_tool.fails("build")
    assert "janken.json" in said
    assert message in said
    assert not (new_project / "build" / "history.json").exists()


def test_patience_is_not_spent_on_the_warm_up(janken_fast, new_project):
    shorten(new_project)
    train = {"epochs": 20, "warmup": 0.5, "patience": 1, "learning_rate": 1e-7}
    configure(new_project, train=train)
    janken_fast.within(new_project)("train")
    assert len(json.loads((new_project / "build" / "history.json").read_text())["epochs"]) > 10


def test_other_postures_are_rejected_beside_a_class_that_has_only_recordings(janken_fast, tmp_path):
    """A second project, which knows the posture and has another seed, stands in for people."""
    people, project = tmp_path / "people", tmp_path / "project"
    for folder in [people, project]:
        janken_fast("init", folder, "--classes", "none,rock,point")
    configure(people, seed=1, synth={"other_posture_share": 1})
    frames = simulated_frames(janken_fast, people, tmp_path / "frames", 480)
    configure(project, postures={"point": False})
    for person in range(4):
        np.save(tmp_path / "point.npy", frames["point"][person:100:4])
        janken_fast.within(project)("import", tmp_path / "point.npy", "--person", f"p{person}")
    for label, stack in frames.items():
        np.save(tmp_path / f"{label}.npy", stack[100:])

    configure(project, train={"epochs": 6}, augment={"epoch_samples": 5000})
    lower_gates(project)
    janken_fast.within(project)("build")
    score = janken_fast.within(project).json("eval", *tmp_path.glob("*.npy"))
    assert score["per_class"]["none"] > 0.6
    assert score["per_class"]["point"] > 0.6
    assert janken_fast.within(project).json("eval")["other_postures_rejected"] > 0.6

    configure(project, synth={"other_posture_share": 1})
    janken_fast.within(project)("synth", "-o", tmp_path / "others", "--frames", 80)
    written = janken_fast.within(project).json("eval", tmp_path / "others")
    assert sum(band["frames"] for band in written["per_distance"].values()) >= 76, "hands in none"


def test_real_other_postures_are_rejected_beside_such_a_class(janken_fast, shared, tmp_path):
    janken_fast("init", tmp_path, "--classes", "none,thumbs_up,open,point,fist")
    configure(tmp_path, postures={"thumbs_up": False}, train={"epochs": 10})
    gestures = [f"--map={pair}" for pair in ("g01=fist", "g02=point", "g06=open", "g09=thumbs_up")]
    others = [f"--map=g{number:02}=none" for number in (3, 4, 5, 7, 8, 10)]
    tool, people = janken_fast.within(tmp_path), sorted((shared / "data/digits").glob("person*"))
    tool("import", *people[:4], *gestures, "--skip-bad")
    tool("build")
    score = tool.json("eval", *people[4:], *gestures, *others)
    assert (sum(score["confusion"][0]), score["strangers"]) == (180, True)
    assert min(score["per_class"].values()) >= 0.7
