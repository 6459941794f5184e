"""`check` names frames that were stored wrongly, and importing again replaces them."""

import json
import re

import numpy as np
import pytest

from support.recordings import save
from support.spellings.files import SPELLINGS
from support.spellings.frames import (
    FRAMES,
    GOOD,
    GRIDS,
    MM,
    PERCENT,
    SIGNAL,
    STALE,
    STATUS,
    TITLED,
    WALL,
    ZONES,
    hand_frames,
    join,
    lines,
    npy,
)
from support.spellings.logs import LOGS


def as_the_release_stored(tool, project, name, frames, origin, unit=1):
    """Rows that name their file, and were never judged."""
    folder = save(project.parent / "old" / name, frames).parent
    tool("import", folder, "--unchecked", "--unit", unit, "--array", "all")
    for path in project.glob("data/raw/*/metadata.jsonl"):
        rows = [json.loads(line) for line in path.read_text().splitlines()]
        for number, row in enumerate(rows):
            del row["file_hash"]
            row["origin"] = (
                f"{origin if row['label'] == 'rock' else 'none.npy'}, frame {number + 1}"
            )
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))


MISREAD = {
    "centimetres": (np.round(MM / 10), lines(lambda i: join(MM[i] / 10)), ["--unit", "cm"]),
    "quarters": (MM * 4, lines(lambda i: join(MM[i] * 4)), ["--unit", "0.25"]),
    "marker": (np.where(GOOD, MM, 8189), lines(lambda i: join(np.where(GOOD[i], MM[i], 8191))), []),
    "wrong columns": (STATUS, LOGS["tagged"], []),
    "wrong first row": (np.roll(MM.reshape(-1, 8), -3, 0).reshape(MM.shape), GRIDS, []),
}


@pytest.mark.parametrize("name", MISREAD)
def test_check_names_what_the_release_misread_until_it_is_replaced(tool, project, tmp_path, name):
    stored, text, options = MISREAD[name]
    as_the_release_stored(tool, project, "rock.npy", npy(stored), "rock.csv")
    faults = tool.json("check", status=1)["faults"]
    assert [fault["kind"] for fault in faults] == ["implausible"] * 8
    assert (
        faults[0]["message"].startswith("rock.csv: ") and " ".join(options) in faults[0]["message"]
    )
    tool.fails("split")
    result = tool.json("import", save(tmp_path / "rock.csv", text), *options)
    assert (result["added"], result["replaced"]) == (8, 8)
    assert tool.json("check").items() >= {"frames": 8, "excluded": 8}.items()


def test_check_names_statuses_that_were_stored_among_the_frames(tool, project):
    as_the_release_stored(
        tool, project, "rock.npy", npy(np.concatenate([STALE, STATUS]) * 4), "rock.npy", unit=0.25
    )
    assert "hold ST's statuses" in tool.json("check", status=1)["faults"][0]["message"]


def test_check_names_confidences_that_were_stored_between_the_frames(tool, project, tmp_path):
    stored = np.stack([MM, PERCENT * 2 + 50], 1).reshape(-1, 8, 8)
    as_the_release_stored(tool, project, "rock.npy", npy(stored * 4), "rock.log", unit=0.25)
    assert "every other frame" in tool.json("check", status=1)["faults"][0]["message"]
    assert tool.json("import", save(tmp_path / "rock.log", GRIDS))["replaced"] == 8
    assert tool.json("check")["frames"] == 8


def test_check_names_a_mean_that_was_stored_as_a_frame(tool, project, tmp_path):
    as_the_release_stored(tool, project, "rock.npy", npy([*MM, MM.mean(0)]), "rock.csv")
    (fault,) = tool.json("check", status=1)["faults"]
    assert "sums up the others" in fault["message"]
    path = save(tmp_path / "rock.csv", SPELLINGS["a mean without a word.csv"])
    assert "Left out 2 rows of totals or means" in tool("import", path).stdout
    assert tool.json("check").items() >= {"frames": 8, "excluded": 1}.items()


def test_check_names_columns_that_were_stored_in_the_order_of_text(tool, project):
    stored = WALL.reshape(8, 64)[:, sorted(ZONES, key=str)]
    as_the_release_stored(tool, project, "rock.npy", npy(stored), "rock.csv")
    assert "sorted as text" in tool.json("check", status=1)["faults"][0]["message"]


def test_an_empty_scene_is_misread_with_the_hands_of_its_session(tool, project, tmp_path):
    save(tmp_path / "old/none.npy", np.round(STALE[:3, ::-1] / 5))
    as_the_release_stored(tool, project, "rock.npy", npy(np.round(MM / 10)), "rock.csv")
    assert len(tool.json("check", status=1)["faults"]) == 11


def test_stored_bit_15_is_not_taken_for_another_unit(janken, large_project):
    tool, depth = janken.within(large_project), hand_frames(2)
    marked = np.where(depth > 500, depth + 0x8000, depth) / 2
    as_the_release_stored(tool, large_project, "rock.npy", npy(marked), "rock.npy", unit=2)
    message = tool.json("check", status=1)["faults"][0]["message"]
    assert "bit 15" in message and "--unit" not in message


def test_misread_frames_can_be_excluded_or_vouched_for(tool, project):
    as_the_release_stored(tool, project, "rock.npy", npy(MM * 4), "rock.csv")
    assert tool.json("check", "--exclude-faulty")["frames"] == 0
    tool("edit", "undo")
    message = tool.json("check", status=1)["faults"][0]["message"]
    tool(*re.search("`janken (.*)`", message)[1].split())
    assert tool.json("check")["frames"] == 8


@pytest.mark.parametrize(
    ("stored", "replaced"),
    [
        (STALE, 8),
        (np.concatenate([MM, SIGNAL + 150]), 8),
        (np.where(GOOD, MM + 2, 0), 0),
        (MM.reshape(8, 64)[:, sorted(range(64), key=str)], 8),
    ],
    ids=[
        "statuses ignored",
        "signals as frames",
        "another take of that name",
        "z10 after z1",
    ],
)
def test_a_plausible_misreading_is_replaced_too(tool, project, tmp_path, stored, replaced):
    as_the_release_stored(tool, project, "rock.npy", npy(stored), "rock.log")
    assert tool.json("import", save(tmp_path / "rock.log", TITLED))["replaced"] == replaced


def test_another_quantity_that_was_stored_as_frames_is_named_and_replaced(tool, project, tmp_path):
    files = [f"rock/{quantity}/{i}.npy" for quantity in ("signal", "depth") for i in FRAMES]
    stored = np.concatenate([SIGNAL + 1, MM])
    as_the_release_stored(tool, project, "rock.npy", npy(stored), "FILE")
    (rows,) = project.glob("data/raw/*/metadata.jsonl")
    rows.write_text(re.sub(r"FILE, frame (\d+)", lambda n: files[int(n[1]) - 1], rows.read_text()))
    assert len(tool.json("check", status=1)["faults"]) == 8
    for name, frame in zip(files, stored, strict=True):
        save(tmp_path / "in" / name, frame)
    assert tool.json("import", tmp_path / "in")["replaced"] == 8
    assert tool.json("check")["frames"] == 8


def test_importing_with_other_options_replaces_and_restores(tool, tmp_path):
    path = save(tmp_path / "rock.log", TITLED)
    for statuses, added in [("5,9", 8), ("5", 8), ("5,9", 0)]:
        assert tool.json("import", path, "--valid-status", statuses)["added"] == added
        assert tool.json("check")["frames"] == 8
