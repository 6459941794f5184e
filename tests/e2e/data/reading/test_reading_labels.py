"""Each frame gets the class and the person that its file, its path or its notes give."""

import json

import numpy as np
import pytest

from support.recordings import save, stored_rows
from support.spellings.frames import (
    FRAMES,
    GRIDS,
    JSON_LINES,
    MM,
    ROWS,
    TITLED,
    inserted,
    join,
    lines,
    names,
    npz,
)
from support.spellings.labelled import LABELLED, LABELS, PEOPLE, WITH_PEOPLE, stored_labels
from support.spellings.refused import first_advice


def test_an_array_without_a_class_beside_one_with_a_class_is_refused(tool, tmp_path):
    path = save(tmp_path / "hands.npz", npz(rock=MM[:3], paper=MM[3:6], spare=MM[6:]))
    assert "gives some frames no class" in tool.fails("import", path, "--array", "all")
    assert tool.json("import", path, "--array", "all", "--skip-bad")["added"] == 6


def test_each_part_of_an_archive_has_its_own_labels(tool, project, tmp_path):
    parts = npz(x_train=MM[:4], y_train=[0, 0, 0, 1], x_test=MM[4:], y_test=[1] * 4)
    maps = ["--map", "0=rock", "--map", "1=paper"]
    tool("import", save(tmp_path / "none.npz", parts), *maps)
    assert stored_labels(project) == [(label.lower(), None) for label in LABELS]


@pytest.mark.parametrize(
    "files",
    [
        {"X.npy": MM, "y.npy": np.array(LABELS), "groups.npy": np.array(PEOPLE)},
        {
            "X.csv": ROWS,
            "y.csv": "0\n" + join(LABELS, "\n"),
            "groups.csv": ",0\n" + lines(lambda i: f"{i},{PEOPLE[i]}"),
        },
        {
            "frames.csv": ROWS,
            "labels.csv": "label\n" + join(LABELS, "\n"),
            "people.txt": join(PEOPLE, "\r\n"),
        },
        {
            f"{name}_{part}.npy": np.array(values)[at]
            for name, values in [("X", MM), ("y", LABELS), ("subjects", PEOPLE)]
            for part, at in [("train", slice(4)), ("test", slice(4, 8))]
        },
        {
            "take.npy": MM,
            "take.csv": "t,label,user\n" + lines(lambda i: f"{i},{LABELS[i]},{PEOPLE[i]}"),
        },
        {"take 1.npy": MM, "labels.txt": join(LABELS, "\n"), "people.txt": join(PEOPLE, "\n")},
    ],
    ids=["arrays", "pandas", "text", "parts", "sidecar", "any name"],
)
def test_labels_and_people_may_have_files_of_their_own(tool, project, tmp_path, files):
    for name, data in files.items():
        save(tmp_path / "in" / name, data)
    tool("import", tmp_path / "in")
    assert stored_labels(project) == [(LABELS[i].lower(), PEOPLE[i]) for i in FRAMES]


def test_names_that_resemble_other_words_are_still_people(tool, project, tmp_path):
    people = ["Max", "Christof", "Ana S", "J. Doe"] * 2
    text = f"Name,{names('z{z}')}\n" + lines(lambda i: f"{people[i]},{join(MM[i])}")
    tool("import", save(tmp_path / "rock.csv", text + f"Total,{join(MM.sum(0))}\n"))
    assert stored_labels(project) == [("rock", person) for person in people]


def test_a_folder_does_not_overrule_numbered_labels_that_differ(tool, project, tmp_path):
    for i in FRAMES:
        save(tmp_path / f"in/rock/{i}.npy", MM[i])
    save(tmp_path / "in/labels.csv", "file,label\n" + lines(lambda i: f"{i}.npy,{int(i > 2)}"))
    assert "--map" in tool.fails("import", tmp_path / "in")
    tool("import", tmp_path / "in", "--map", "0=rock", "--map", "1=paper")
    assert stored_labels(project) == [(label.lower(), None) for label in LABELS]


def test_a_list_of_labels_must_be_as_long_as_the_frames(tool, tmp_path):
    save(tmp_path / "rock/X.npy", MM)
    save(tmp_path / "rock/y.csv", join(LABELS[1:], "\n"))
    assert "7 values for 8 frames" in tool.fails("import", tmp_path / "rock")


def test_a_folder_within_a_class_may_name_the_person(tool, project, tmp_path):
    for i in FRAMES:
        save(tmp_path / "in" / LABELS[i] / PEOPLE[i] / f"{i}.npy", MM[i])
    assert '--person-level N: 1 for "in", 3 for' in tool.fails("import", tmp_path, "--dry-run")
    tool("import", tmp_path / "in")
    assert stored_labels(project) == [(LABELS[i].lower(), PEOPLE[i]) for i in FRAMES]


@pytest.mark.parametrize(
    "banner", ["1 = gesture none\n2 = gesture paper", "Target: none", "Subject: test of the sensor"]
)
def test_a_banner_names_no_class_or_person(tool, project, tmp_path, banner):
    tool("import", save(tmp_path / "rock.log", f"{banner}\n{TITLED}"))
    assert stored_labels(project) == [("rock", None)] * 8


def test_a_name_in_another_encoding_is_refused(tool, project, tmp_path):
    text = f"volunteer,{names('z{z}')}\n" + lines(lambda i: f"Jürgen,{join(MM[i])}")
    assert "as UTF-8" in tool.fails("import", save(tmp_path / "rock.csv", text.encode("cp1252")))
    tool("import", save(tmp_path / "rock.csv", text.encode()))
    assert {row["person"] for row in stored_rows(project)} == {"Jürgen"}


@pytest.mark.parametrize("name", LABELLED)
def test_labels_and_people_in_a_file_outrank_its_path(tool, project, tmp_path, name):
    tool("import", save(tmp_path / f"none {name}", LABELLED[name]))
    people = PEOPLE if name in WITH_PEOPLE else [None] * 8
    assert stored_labels(project) == [(LABELS[i].lower(), people[i]) for i in FRAMES]


@pytest.mark.parametrize(
    "data",
    [
        npz(x=MM, y=[0] * 3 + [1] * 5),
        npz(MM, [0] * 3 + [1] * 5),
        npz(x=MM, y=np.eye(2)[[0] * 3 + [1] * 5]),
    ],
    ids=["named", "positional", "one-hot"],
)
def test_numbered_labels_need_a_map(tool, project, tmp_path, data):
    path = save(tmp_path / "rock_vs_rest.npz", data)
    assert "--map" in tool.fails("import", path)
    tool("import", path, "--map", "0=rock", "--map", "1=none")
    assert [row["label"] for row in stored_rows(project)] == ["rock"] * 3 + ["none"] * 5


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("not_rock.csv", ROWS),
        ("take 2 non-rock.csv", ROWS),
        ("rock.npz", npz(x=MM, labels=np.array(LABELS, object))),
        ("rock 2.npz", npz(x=MM, labels=LABELS[:5])),
        ("after.log", lines(lambda i: f"{join(MM[i])}\nlabel: {LABELS[i]}")),
        ("rock.log", "Recording rock\n" + inserted(GRIDS, 27, "Recording thumbs_up\n")),
        ("some.jsonl", JSON_LINES.replace("{", '{"label": "rock", ', 3)),
        (
            "gaps.csv",
            f"label,{names('z{z}')}\n" + lines(lambda i: f"{'rock' * (i < 5)},{join(MM[i])}"),
        ),
    ],
    ids=["not", "non", "objects", "too few", "after frames", "unknown", "some", "gaps"],
)
def test_a_label_in_doubt_is_asked_for(tool, project, tmp_path, name, data):
    assert "--label CLASS" in tool.fails("import", save(tmp_path / name, data))
    tool("import", tmp_path / name, "--label", "none")
    assert {row["label"] for row in stored_rows(project)} == {"none"}


def test_a_column_of_numbered_labels_needs_a_map(tool, project, tmp_path):
    path = save(tmp_path / "rock.csv", lines(lambda i: f"{join(MM[i])},{int(i > 2)}"))
    assert "--map" in tool.fails("import", path)
    assert '"column 65"' in tool("import", path, "--from-column", 1, "--dry-run").stdout
    tool("import", path, "--from-column", 1, "--map", "0=rock", "--map", "1=paper")
    assert stored_labels(project) == [(label.lower(), None) for label in LABELS]


def test_two_fields_of_classes_that_differ_are_refused(tool, project, tmp_path):
    path = save(tmp_path / "a.csv", lines(lambda i: f"{LABELS[i]},{join(MM[i])},{LABELS[-i]}"))
    tool("import", path, *first_advice(tool.fails("import", path)))
    assert stored_labels(project) == [(label.lower(), None) for label in LABELS]


NOTES = {
    "a table": {
        "labels.csv": "path;gesture;subject\n"
        + lines(lambda i: f"frames\\{i}.npy;{LABELS[i]};{PEOPLE[i]}", FRAMES[::-1])
    },
    "no heading": {"labels.csv": lines(lambda i: f"{i}.npy,{LABELS[i]},{PEOPLE[i]}")},
    "two lists": {
        "labels.txt": lines(lambda i: f"{i} {LABELS[i]}"),
        "people.json": json.dumps({f"{i}.npy": PEOPLE[i] for i in FRAMES}),
    },
    "sidecars": {
        f"frames/{i}.json": json.dumps({"label": LABELS[i], "by": {"user": PEOPLE[i]}})
        for i in FRAMES
    },
    "text sidecars": {f"frames/{i}.txt": f"class: {LABELS[i]}\nuser={PEOPLE[i]}" for i in FRAMES},
}


@pytest.mark.parametrize("name", NOTES)
def test_other_files_may_say_what_each_file_shows(tool, project, tmp_path, name):
    frames = {f"frames/{i}.npy": MM[i] / 10 for i in FRAMES}
    for path, data in {**frames, "frames/meta.json": '{"unit": "cm"}', **NOTES[name]}.items():
        save(tmp_path / "in" / path, data)
    assert tool("import", tmp_path / "in").stderr == ""
    assert stored_labels(project) == [(LABELS[i].lower(), PEOPLE[i]) for i in FRAMES]


def test_a_file_name_may_number_its_person(tool, project, tmp_path):
    for i in FRAMES:
        save(tmp_path / f"in/user{i % 2}_rock_{i}.npy", MM[i])
    tool("import", tmp_path / "in")
    assert stored_labels(project) == [("rock", f"user{i % 2}") for i in FRAMES]


def test_a_word_beside_several_classes_in_file_names_is_the_person(tool, project, tmp_path):
    for i in FRAMES:
        save(tmp_path / f"in/{PEOPLE[i].title()}_{LABELS[i]}_take{i}.npy", MM[i])
    assert "add --person-level 0" in tool("import", tmp_path / "in", "--dry-run").stdout
    tool("import", tmp_path / "in", "--person-level", 0)
    assert {row["person"] for row in stored_rows(project)} == {None}
    assert tool.json("import", tmp_path / "in")["stored"]["people"].keys() == {"ana", "ben"}


@pytest.mark.parametrize("words", [["ana"] * 8, ["slow", "fast"] * 4, ["aa"] * 3 + ["bb"] * 5])
def test_other_words_in_file_names_are_nobody(tool, project, tmp_path, words):
    for i in FRAMES:
        save(tmp_path / f"in/{words[i]}_{LABELS[i]}_{i}.npy", MM[i])
    tool("import", tmp_path / "in")
    assert stored_labels(project) == [(label.lower(), None) for label in LABELS]
