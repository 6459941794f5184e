"""`eval`: its figures against TensorFlow's answers, and its honesty."""

import json
import shutil
import unicodedata

import numpy as np
import pytest

from support.projects import CLASSES, configure, draw, lower_gates, record, shapes_project


@pytest.fixture(scope="module")
def scored_project(built_classic, tmp_path_factory):
    """One copy for all of these tests, with its sources beside it."""
    return (
        shutil.copytree(built_classic.parent, tmp_path_factory.mktemp("eval") / "copy") / "project"
    )


def save(folder, label, frames):
    (folder / label).mkdir(parents=True)
    np.save(folder / label / "frames.npy", frames)


def test_the_confusion_matrix_is_tensorflows(janken, janken_fast, scored_project, tmp_path):
    import tensorflow as tf

    scored_project = shutil.copytree(scored_project, tmp_path / "project")
    configure(scored_project, train={"epochs": 1, "learning_rate": 0.002}, gates={"min_recall": 0})
    janken_fast.within(scored_project)("build")
    janken_fast.within(scored_project)("export", tmp_path)
    test = np.load(tmp_path / "test.npz")
    interpreter = tf.lite.Interpreter(
        str(scored_project / "build/model.tflite"),
        experimental_op_resolver_type=tf.lite.experimental.OpResolverType.BUILTIN_REF,
    )
    interpreter.allocate_tensors()
    confusion = np.zeros((3, 3), int)
    for image, label in zip(test["x"], test["y"], strict=True):
        interpreter.set_tensor(interpreter.get_input_details()[0]["index"], image[None])
        interpreter.invoke()
        scores = interpreter.get_tensor(interpreter.get_output_details()[0]["index"])
        confusion[label, scores.argmax()] += 1

    result = janken.within(scored_project).json("eval")
    recalls = confusion.diagonal() / confusion.sum(1)
    assert result["confusion"] == confusion.tolist()
    assert result["per_class"] == pytest.approx(dict(zip(CLASSES, recalls, strict=True)))
    assert result["balanced_accuracy"] == pytest.approx(recalls.mean())
    assert (result["part"], result["strangers"], result["trained_on"]) == ("test", True, 0)


def test_results_by_person_and_distance_find_a_mislabelled_burst(janken, scored_project, tmp_path):
    record(tmp_path, ["ana"], seed=5, distance_mm=350)
    random = np.random.default_rng(6)
    save(tmp_path / "ben", "disc", [draw("bar", random, 450) for _ in range(20)])
    result = janken.within(scored_project).json("eval", tmp_path)
    assert result["per_person"]["ana"]["balanced_accuracy"] > 0.9
    assert result["per_person"]["ben"]["per_class"] == {"disc": 0}
    for group in *result["per_person"].values(), *result["per_distance"].values():
        low, high = group["interval"]
        assert low - 1e-9 <= group["balanced_accuracy"] <= high + 1e-9 and high - low > 0.1
        for name, recall in group["per_class"].items():
            low, high = group["per_class_interval"][name]
            assert low - 1e-9 <= recall <= high + 1e-9 and high - low > 0.1
    frames = {band: figures["frames"] for band, figures in result["per_distance"].items()}
    assert frames == {"300-400 mm": 36, "400-500 mm": 20}
    assert {(w["person"], w["label"], w["predicted"]) for w in result["worst"]} == {
        ("ben", "disc", "bar")
    }
    assert 'Record more "disc", above all at 400-500 mm' in result["record_next"][0]
    text = janken.within(scored_project)("eval", tmp_path).stdout
    assert "disc taken for bar" in text
    recalls, intervals = text[text.index("\nben ") + 1 :].splitlines()[:2]
    assert intervals.split() == ["interval", "0-66"]  # Wilson's, for 0 of 2 bursts
    assert len(intervals) == recalls.index("%") + 1


def test_more_bursts_narrow_the_interval_but_longer_ones_do_not(janken, scored_project, tmp_path):
    def interval(name, people, frames):
        folder = record(tmp_path / name, [f"{name}{i}" for i in range(people)], frames, seed=7)
        result = janken.within(scored_project).json("eval", folder)
        assert result["balanced_accuracy"] == 1
        return result["frames"], result["bursts"], result["interval"]

    def wilson_at_100_percent(trials):
        return pytest.approx([trials / (trials + 1.96**2), 1], abs=1e-4)

    assert interval("short", people=1, frames=2) == (6, 3, wilson_at_100_percent(3))
    assert interval("long", people=1, frames=10) == (30, 3, wilson_at_100_percent(3))
    assert interval("many", people=5, frames=2) == (30, 15, wilson_at_100_percent(15))


def test_frames_that_were_trained_on_are_left_out_even_with_new_noise(
    janken, scored_project, tmp_path
):
    tool = janken.within(scored_project)
    person = tool.json("build")["stages"]["split"]["train"]["people"][0]
    seen = np.load(scored_project.parent / "recordings" / person / "disc/frames.npy")
    noise = np.random.default_rng(8).integers(0, 3, seen.shape, np.uint16)
    save(tmp_path / "same", "disc", seen)
    save(tmp_path / "noisy", "disc", seen + noise)
    for folder in ("same", "noisy"):
        assert "trained on all 12 frames" in tool.fails("eval", tmp_path / folder)

    everyone = tool.json("eval", scored_project.parent / "recordings")
    assert everyone["confusion"] == tool.json("eval")["confusion"]
    assert (everyone["frames"], everyone["trained_on"], everyone["strangers"]) == (36, 144, True)

    renamed = record(tmp_path / "more", ["alias"], 2, seed=16) / "alias"
    np.save(renamed / "disc/seen.npy", seen)
    result = tool.json("eval", renamed.parent)
    assert (result["frames"], result["trained_on"], result["strangers"]) == (6, 12, False)


def test_cross_validation_scores_each_person_with_a_model_that_lacks_them(
    janken_fast, scored_project, tmp_path
):
    """Only "odd" calls a bar a disc at that distance, so only a leak could teach it."""
    scored_project = shutil.copytree(scored_project, tmp_path / "project")
    tool = janken_fast.within(scored_project)
    random = np.random.default_rng(9)
    save(tmp_path / "new/odd", "disc", [draw("bar", random, 150) for _ in range(50)])
    tool("import", tmp_path / "new")
    model = (scored_project / "build/model.jkm").read_bytes()
    result = tool.json("eval", "--cross-validate")
    assert result["frames"] == 5 * 36 + 50
    assert result["per_person"].pop("odd")["balanced_accuracy"] < 0.1
    assert min(person["balanced_accuracy"] for person in result["per_person"].values()) > 0.6
    assert (scored_project / "build/model.jkm").read_bytes() == model


def test_cross_validation_needs_two_people(janken, tmp_path):
    project = shapes_project(janken, tmp_path, people=1)
    assert "two people" in janken.within(project).fails("eval", "--cross-validate")
    assert "janken build" in janken.within(project).fails("eval")


def test_a_stale_model_is_scored_with_a_warning(janken, scored_project, tmp_path):
    scored_project = shutil.copytree(scored_project, tmp_path / "project")
    configure(scored_project, train={"epochs": 3})
    assert "out of date" in janken.within(scored_project)("eval").stderr


def test_tables_line_up_in_any_script(janken, scored_project, tmp_path):
    def columns(line):
        return sum(1 + (unicodedata.east_asian_width(letter) == "W") for letter in line)

    text = janken.within(scored_project)("eval", record(tmp_path, ["山田 花子", "zoë"], 2)).stdout
    title, first, _, second = text[text.index("Person") :].splitlines()[:4]
    assert columns(title) == columns(first) == columns(second)


def test_a_new_split_does_not_make_strangers_of_the_old_models_people(
    janken, scored_project, tmp_path
):
    tool = janken.within(shutil.copytree(scored_project, tmp_path / "project"))
    tool("split", "--test", tool.json("split")["train"]["people"][0])
    assert "trained on all 36 frames" in tool.fails("eval")


def test_it_vouches_neither_for_unnamed_people_nor_for_anothers_model(
    janken, scored_project, tmp_path
):
    tool = janken.within(scored_project)
    record(tmp_path, ["guest"], 2, seed=11)
    assert tool.json("eval", tmp_path)["meaning"].splitlines() == [
        "The model never saw these people.",
        "The interval is for this one person. Others may score outside it.",
    ]
    unnamed = tool.json("eval", tmp_path / "guest")
    assert (unnamed["strangers"], "Not everyone is named" in unnamed["meaning"]) == (False, True)
    foreign = tool.json("eval", "--model", scored_project / "build/model.tflite")
    assert (foreign["strangers"], "trained elsewhere" in foreign["meaning"]) == (False, True)
    assert tool.json("eval", "--model", scored_project / "build/model.jkm")["strangers"]


def test_a_person_who_chose_the_epoch_is_no_stranger(janken, janken_fast, scored_project, tmp_path):
    project = shutil.copytree(scored_project, tmp_path / "project")
    tool = janken.within(project)
    for seed in (12, 13):
        janken_fast.within(project)("import", record(tmp_path / str(seed), ["twice"], seed=seed))
    first, second = (path.name for path in (tmp_path / "project/data/raw").glob("twice*"))
    assert tool.json("split", "--validation", first, "--test", second)["by"] == "burst"


def test_a_score_on_some_of_the_classes_says_so(janken, scored_project, tmp_path):
    random = np.random.default_rng(14)
    save(tmp_path / "new/solo", "bar", [draw("bar", random) for _ in range(10)])
    text = janken.within(scored_project)("eval", tmp_path / "new").stdout
    assert text.startswith("Recall (only 1 of the 3 classes)")
    assert "balanced" not in text.lower()
    assert "--cross-validate" not in text


def test_unnamed_sessions_are_not_strangers(janken_fast, tmp_path):
    tool = janken_fast.within(project := shapes_project(janken_fast, tmp_path, people=1))
    for seed in range(1, 5):
        tool("import", record(tmp_path / str(seed), [f"s{seed}"], seed=seed) / f"s{seed}")
    configure(project, train={"epochs": 1})
    lower_gates(project)
    tool("split", "--test", "person0")
    assert "never saw" not in tool("build").stdout
    assert not json.loads((project / "build/model_contract.json").read_text())["test_on_strangers"]
    assert not tool.json("eval")["strangers"]
    assert not tool.json("eval", "--cross-validate")["strangers"]
