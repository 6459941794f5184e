"""Every class is judged, and every gate can fail."""

import json
import re

import numpy as np
import pytest

from support.projects import (
    GESTURES,
    LOWEST_GATES,
    TINY_NETWORK,
    configure,
    draw,
    gesture_frame,
    record,
)

BARELY_TRAINED = {
    "network": TINY_NETWORK,
    "train": {"epochs": 1, "learning_rate": 1e-6},
    "augment": {"epoch_samples": 64},
}


def start(janken, folder, *options, **sections):
    janken("init", folder, *options)
    configure(folder, **sections)
    return janken.within(folder)


def contract_of(project):
    return json.loads((project / "build/model_contract.json").read_text())


def save_people(folder, labels, frame):
    random = np.random.default_rng(0)
    for person in "abcde":
        for label in labels:
            (folder / person / label).mkdir(parents=True)
            np.save(folder / person / label / "x.npy", [frame(label, random) for _ in range(12)])
    return folder


def test_classes_without_recordings_are_judged_on_simulated_frames(janken_fast, tmp_path):
    tool = start(janken_fast, tmp_path / "p", **BARELY_TRAINED)
    tool("import", save_people(tmp_path / "only none", ["none"], draw))
    result = tool("build", status=1)
    assert '"rock" is scored on 250 simulated frames' in result.stdout
    assert re.search(r"mean recall on the simulated frames .* Its 95% interval is ", result.stderr)
    contract, score = contract_of(tmp_path / "p"), tool.json("eval")
    assert list(contract["test_per_class_accuracy"]) == GESTURES
    assert contract["test_simulated_classes"] == score["simulated_classes"] == GESTURES[1:]
    assert (contract["test_on_strangers"], score["strangers"]) == (False, False)
    assert score["balanced_accuracy"] == pytest.approx(contract["test_macro_accuracy"])


def test_empty_scenes_do_not_stand_for_none(janken_fast, tmp_path):
    """This model sees no other posture in training, so it rejects few."""
    brief = {"augment": {"epoch_samples": 600}, "train": {"epochs": 10}}
    tool = start(janken_fast, tmp_path / "p", synth={"frames": 0}, **brief)
    tool("import", save_people(tmp_path / "people", GESTURES, gesture_frame))
    said = tool.fails("build")
    assert re.search(r"of simulated postures that belong to no class.* Its 95% interval is ", said)
    contract = contract_of(tmp_path / "p")
    assert contract["test_simulated_classes"] == ["none"]
    assert contract["test_other_postures_rejected"] < 0.5
    assert contract["test_macro_accuracy"] < 0.9


def test_a_class_that_cannot_be_judged_fails_until_it_can(janken_fast, classic_project, tmp_path):
    tool, random = janken_fast.within(classic_project), np.random.default_rng(14)
    (tmp_path / "new/solo/bar").mkdir(parents=True)
    np.save(tmp_path / "new/solo/bar/x.npy", [draw("bar", random) for _ in range(10)])
    tool("import", tmp_path / "new")
    tool("split", "--test", "solo")
    result = tool("build", status=1)
    assert '"disc" cannot be judged' in result.stderr
    assert "Recall (only 1 of the 3 classes) on 10 test frames" in result.stdout
    tool("split", "--auto")
    tool("build")


def test_one_weak_class_fails_a_good_mean(janken_fast, classic_project, tmp_path):
    tool, random = janken_fast.within(classic_project), np.random.default_rng(15)
    odd = record(tmp_path / "new", ["odd"], seed=15) / "odd"
    np.save(odd / "disc/frames.npy", [draw("bar", random) for _ in range(12)])
    tool("import", odd.parent)
    tool("split", "--test", "odd")
    message = tool.fails("build")
    assert 'recall of "disc" on recorded frames is 0.0%, under its floor of 35.0%' in message
    assert "gates.accuracy" not in message
    assert tool.json("status")["gates_passed"] is False
    configure(classic_project, gates={"min_recall": {"disc": 0}})
    tool("build")
    assert tool.json("status")["gates_passed"] is True


def test_classic_fails_although_an_earlier_init_wrote_warn_on_accuracy(janken, classic_project):
    configure(classic_project, train=BARELY_TRAINED["train"], gates={"warn_on_accuracy": True})
    assert "under the gate of 50.0%" in janken.within(classic_project).fails("build")
    assert janken.within(classic_project).json("status")["gates_passed"] is False


def test_warn_on_accuracy_ends_a_build_but_ships_nothing(janken_fast, tmp_path):
    gates = {"warn_on_accuracy": True, "quantization_loss": 1}
    tool = start(janken_fast, tmp_path, "--sensor", "8x8", gates=gates, **BARELY_TRAINED)
    assert "missed a gate" in tool("build").stderr
    assert tool.json("status")["gates_passed"] is False
    assert "missed a gate" in tool.fails("compile", "--emit-c")
    assert not (tmp_path / "build/model.c").exists()


@pytest.mark.parametrize("sensor", ["8x8", "4x4"])
def test_a_coarse_sensor_has_a_real_gate_and_advice_that_works(janken_fast, tmp_path, sensor):
    brief = BARELY_TRAINED | {"train": {"epochs": 3}, "augment": {"epoch_samples": 2000}}
    tool = start(janken_fast, tmp_path, "--sensor", sensor, **brief)
    settings = json.loads((tmp_path / "janken.json").read_text())
    settings["gates"] = {"accuracy": 0.85, "quantization_loss": 0.05}  # as release 0.1 wrote them
    (tmp_path / "janken.json").write_text(json.dumps(settings))
    message = tool.fails("build")
    assert "under the gate of 70.0%" in message
    assert tool.json("status")["gates_passed"] is False
    advised = float(re.search(r"set gates.accuracy to (\d\.\d\d)", message)[1])
    configure(tmp_path, gates={"accuracy": advised})
    assert "train" not in tool.json("build")["ran"]


def test_written_frames_are_not_the_test_set(janken_fast, tmp_path):
    tool = start(janken_fast, tmp_path / "p", gates=LOWEST_GATES, **BARELY_TRAINED)
    tool("build")
    tool("synth", "-o", tmp_path / "look", "--view", "frontal", "--frames", 1000)
    written, tested = tool.json("eval", tmp_path / "look"), tool.json("eval")
    assert (written["frames"], written["simulated"]) == (tested["frames"], True)
    assert written["per_distance"] != tested["per_distance"]
