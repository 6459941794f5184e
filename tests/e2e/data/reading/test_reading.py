"""A file gives exactly its frames, or is refused with advice that leads to them."""

import re

import numpy as np
import pytest
from PIL import Image

from support.projects import write_settings
from support.recordings import NO_RETURN, save, stored_frames, stored_rows
from support.spellings.files import FOLDERS, SPELLINGS
from support.spellings.frames import (
    FRAMES,
    GOOD,
    GRIDS,
    MM,
    ROWS,
    STALE,
    SWIPE,
    TABLE,
    TITLED,
    TRUTH,
    WALL,
    ZONES,
    grid,
    hand_frames,
    join,
    lines,
    names,
    npy,
    npz,
)
from support.spellings.labelled import LABELLED, LABELS, PEOPLE, stored_labels
from support.spellings.logs import LOGS
from support.spellings.refused import ADVISED, HOPELESS, IN_WORDS, first_advice


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_spelling_is_read_with_no_option(tool, project, tmp_path, name):
    tool("import", save(tmp_path / "in/rock" / name, SPELLINGS[name]).parent.parent)
    assert np.array_equal(stored_frames(project), TRUTH)


@pytest.mark.parametrize("name", FOLDERS)
def test_a_folder_is_read_with_no_option(tool, project, tmp_path, name):
    for i in FRAMES:
        for path, data in FOLDERS[name](i).items():
            save(tmp_path / "in/rock" / path, data)
    tool("import", tmp_path / "in")
    assert np.array_equal(stored_frames(project), TRUTH)
    assert {row["person"] for row in stored_rows(project)} == {None}


@pytest.mark.parametrize("name", ADVISED)
def test_the_first_advice_leads_to_the_frames(tool, project, tmp_path, name):
    data, expected = ADVISED[name]
    path = save(tmp_path / "rock" / name, data)
    advice = first_advice(tool.fails("import", path))
    assert " ".join(advice) == expected and not (project / "data").exists()
    tool("import", path, *advice)
    assert np.array_equal(stored_frames(project), TRUTH)


@pytest.mark.parametrize("name", HOPELESS)
def test_no_column_is_advised_or_taken_where_none_fits(tool, project, tmp_path, name):
    data, cause = HOPELESS[name]
    path = save(tmp_path / "rock" / name, data)
    message = tool.fails("import", path)
    assert cause in message and "--from-column" not in message
    for column in (1, 2, 31):
        tool.fails("import", path, "--from-column", column)
    assert not (project / "data").exists()


@pytest.mark.parametrize("name", IN_WORDS)
def test_statuses_in_words_are_refused_until_they_are_numbers(tool, project, tmp_path, name):
    path = save(tmp_path / "rock" / name, IN_WORDS[name])
    assert "Write 5 for a valid zone, and 255" in tool.fails("import", path)
    tool(
        "import", save(path, re.sub('"?sure"?', "5", re.sub('"?wrapped"?', "255", IN_WORDS[name])))
    )
    assert np.array_equal(stored_frames(project), TRUTH)


@pytest.mark.parametrize(
    ("header", "row", "advice", "corrected"),
    [
        ("time,{}", "{1},", "Delete that column's name", "{}"),
        ("frame,time,{}", "{0},{1},", "Delete that column's name", "frame,{}"),
        ("time,{},temp", "{1},31,", "Delete that column's name", "{},temp"),
        ("{},note", "{0},{1}", "Name it in the header", "frame,{},note"),
    ],
)
def test_rows_that_stand_one_column_off_their_header_are_refused(
    tool, project, tmp_path, header, row, advice, corrected
):
    rows = "\n" + lines(lambda i: row.format(i, join(MM[i])))
    path = save(tmp_path / "rock.csv", header.format(names("z{z}")) + rows)
    assert advice in tool.fails("import", path) and not (project / "data").exists()
    tool("import", save(path, corrected.format(names("z{z}")) + rows))
    assert np.array_equal(stored_frames(project), TRUTH)


def test_a_corner_without_returns_is_read_once_the_rows_are_sorted(tool, project, tmp_path):
    def table(order):
        rows = lines(lambda i: f"{66 * i},{join(MM[i].flat[:63])},", order)
        return save(tmp_path / "rock.csv", f"time,{names('z{z}')}\n{rows}")

    assert 'sort the rows by "time"' in tool.fails("import", table([5, 1, 7, 0, 3, 6, 2, 4]))
    tool("import", table(FRAMES))
    expected = TRUTH.copy()
    expected[:, 7, 7] = NO_RETURN
    assert np.array_equal(stored_frames(project), expected)


def test_a_shuffled_table_in_metres_with_an_empty_zone_is_not_misaligned(tool, project, tmp_path):
    order = [5, 1, 7, 0, 3, 6, 2, 4]
    rows = lines(lambda i: f"{66 * i},,{join(STALE[i].flat[1:] / 1000)}", order)
    tool("import", save(tmp_path / "rock.csv", f"time,{names('z{z}')}\n{rows}"), "--unit", "m")
    expected = STALE[order]
    expected[:, 0, 0] = NO_RETURN
    assert np.array_equal(stored_frames(project), expected)


def test_a_last_number_that_is_cut_short_costs_its_frame(tool, project, tmp_path):
    text = lines(lambda i: join(STALE[i]))
    assert (
        "rock.csv:8: is cut short" in tool("import", save(tmp_path / "rock.csv", text[:-2])).stderr
    )
    assert np.array_equal(stored_frames(project), STALE[:7])
    assert tool.json("import", save(tmp_path / "rock 2.csv", text[:-1]))["added"] == 1


WALL_ROWS = lines(lambda i: join(WALL[i]))
RESTARTED = lines(lambda i: join(WALL[i]), range(4))[:-2] + "{}" + WALL_ROWS.split("\n", 4)[4]


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        (WALL_ROWS[1:], 0),
        (WALL_ROWS[:-5], 7),
        (lines(lambda i: grid(WALL[i]) + "\n")[:-3], 7),
        (lines(lambda i: lines(lambda z: f"Zone {z}: {WALL[i].flat[z]}", ZONES))[:-3], 7),
        (RESTARTED.format("\nReady\n"), 3),
        (RESTARTED.format("=~=~= PuTTY log 2026.01.05 12:00:00 =~=~=\n"), 3),
    ],
    ids=["first", "before the last", "grids", "zones", "restart", "appended"],
)
def test_a_log_that_is_cut_within_a_number_loses_that_frame(tool, project, tmp_path, text, lost):
    assert "is cut short" in tool("import", save(tmp_path / "rock.log", text)).stderr
    assert np.array_equal(stored_frames(project), np.delete(WALL, lost, 0))


def test_a_hand_in_the_corner_is_no_cut_number(tool, project, tmp_path):
    frames = WALL.copy()
    frames[0, 0, :2] = frames[7, 7, 6:] = 240
    tool("import", save(tmp_path / "rock.log", lines(lambda i: join(frames[i]))[:-1]))
    assert np.array_equal(stored_frames(project), frames)


def test_no_frame_of_a_still_scene_is_taken_for_its_mean(tool, tmp_path):
    still = WALL[0] + np.random.default_rng(4).normal(0, 2, (200, 8, 8)).round().astype(int)
    path = save(tmp_path / "rock.csv", lines(join, [0 * WALL[0], *still]))
    assert "Read 200 frames" in tool("import", path, "--dry-run").stdout


FRENCH = names("z{z}", ";") + "\n" + lines(lambda i: join(MM[i], ";", "{:,}").replace(",", "\xa0"))


def as_table(values):
    return lines(lambda i: join(values[i]))


@pytest.mark.parametrize(
    ("name", "data", "advice", "corrected"),
    [
        ("bare.bin", TRUTH.tobytes() + bytes(2), "bare numbers as NPY", npy(TRUTH)),
        ("printed.txt", str(np.tile(MM, (2, 1, 1))), "numpy.save()", npy(MM)),
        (
            "timed.npy",
            npy(np.c_[66 * np.arange(8), MM.reshape(8, 64)]),
            "numpy.savetxt()",
            as_table(np.c_[66.0 * np.arange(8), MM.reshape(8, 64)]),
        ),
        ("French.csv", FRENCH.encode("cp1252"), "as UTF-8", FRENCH),
    ],
    ids=["bare", "printed", "timed", "French"],
)
def test_advice_to_save_differently_works(tool, project, tmp_path, name, data, advice, corrected):
    assert advice in tool.fails("import", save(tmp_path / "rock" / name, data))
    tool("import", save(tmp_path / "rock" / name, corrected))
    assert np.array_equal(stored_frames(project), TRUTH)


def test_the_rows_of_an_enlarged_picture_are_no_frames(tool, tmp_path):
    path = save(tmp_path / "rock.png", TRUTH[0].repeat(8, 0).repeat(8, 1))
    assert "Save a picture of that size" in tool.fails("import", path)
    assert tool.json("import", save(path, TRUTH[0]))["added"] == 1


def test_fractions_of_a_range_are_not_taken_for_metres(tool, project, tmp_path):
    capped = np.minimum(STALE, 900)
    path = save(tmp_path / "rock.npy", capped / 900)
    assert "divided by a range" in tool.fails("import", path, "--unit", "m")
    tool("import", path, "--unit", 900)
    assert np.array_equal(stored_frames(project), capped)


@pytest.mark.parametrize("first", [0, 1])
def test_columns_that_were_sorted_as_text_need_their_names(tool, project, tmp_path, first):
    order = np.array(sorted(range(first, first + 64), key=str))
    rows = as_table(WALL.reshape(8, 64)[:, order - first])
    assert "their numbered names" in tool.fails("import", save(tmp_path / "rock.csv", rows))
    tool("import", save(tmp_path / "rock.csv", f"{join(order, cell='z{}')}\n{rows}"))
    assert np.array_equal(stored_frames(project), WALL)


def test_a_folder_above_the_path_names_no_quantity(tool, project, tmp_path):
    save(tmp_path / "motion/in/X.npy", MM)
    tool("import", save(tmp_path / "motion/in/y.npy", np.array(LABELS)).parent)
    assert stored_labels(project) == [(label.lower(), None) for label in LABELS]


def test_json_with_a_comment_is_refused_until_that_is_removed(tool, project, tmp_path):
    text = LABELLED["outer keys.json"]
    save(tmp_path / "in/rock.csv", ROWS)
    path = save(tmp_path / "in/a.json", "{\n// Monday\n" + text[1:])
    assert "a.json:2: is not valid JSON. Remove any comment" in tool.fails("import", path.parent)
    tool("import", save(path, "{\n" + text[1:]))
    assert stored_labels(project) == [(LABELS[i].lower(), PEOPLE[i]) for i in FRAMES]


def test_grids_that_start_at_the_wrong_row_are_refused(tool, project, tmp_path):
    rows = [*MM[-1, 3:], *MM.reshape(-1, 8), *MM[0, :3]]
    path = save(tmp_path / "rock.txt", grid(rows) + "\n")
    assert "delete the rows of the incomplete ones" in tool.fails("import", path)
    tool("import", save(path, grid(rows[5:-3]) + "\n"))
    assert np.array_equal(stored_frames(project), TRUTH)


def test_scaled_numbers_get_no_unit_that_is_only_a_guess(tool, project, tmp_path):
    stretched = save(tmp_path / "rock.npy", np.round(MM / MM.max() * 65000.5))
    assert "If it is no preview" in tool.fails("import", stretched)
    assert "divided by a range" in tool.fails("import", save(stretched, MM / 4000))
    tool("import", stretched, "--unit", 4000)
    assert np.array_equal(stored_frames(project), TRUTH)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("last.npy", SWIPE.transpose(1, 2, 0)),
        ("a frame a column.csv", grid(SWIPE.reshape(8, 64).T, ",")),
        ("side by side.csv", grid(np.hstack(SWIPE), ",")),
        ("twice side by side.csv", grid(np.hstack([*SWIPE, *SWIPE]), ",")),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_frames_along_another_axis_are_noticed(tool, project, tmp_path, name, data):
    path = save(tmp_path / "rock" / name, data)
    tool("import", path, *first_advice(tool.fails("import", path)))
    assert np.array_equal(stored_frames(project), SWIPE)
    assert tool.json("import", save(tmp_path / "rock.npy", SWIPE))["added"] == 0


def test_the_advice_on_units_and_bytes_leads_to_the_frames(tool, project, tmp_path):
    both = np.concatenate([MM[:6] / 1000, MM[6:]])
    assert "in one unit" in tool.fails("import", save(tmp_path / "rock.npy", both), "--unit", "m")
    assert "divide the file" in tool.fails("import", tmp_path / "rock.npy")
    tool("import", save(tmp_path / "rock.npy", both[:6]), "--unit", "m")
    tool("import", save(tmp_path / "rock.npy", both[6:]), "--unit", "mm")
    assert stored_labels(project) == [("rock", None)] * 8
    swapped = HOPELESS["swapped bytes.npy"][0]
    assert tool.json("import", save(tmp_path / "rock.npy", swapped.byteswap()))["added"] == 0
    assert (
        tool.json("import", save(tmp_path / "rock.npy", MM // 2 * 2), "--unit", "mm")["added"] == 8
    )


def test_import_says_when_nothing_parts_the_grids(tool, tmp_path):
    touching = save(tmp_path / "rock.txt", lines(lambda i: grid(MM[i])))
    assert "counted off" in tool("import", touching, "--dry-run").stdout
    assert "counted off" not in tool("import", save(touching, GRIDS), "--dry-run").stdout


def test_predictions_of_other_classes_are_passed_over(tool, project, tmp_path):
    text = lines(lambda i: f"{join(MM[i])}\nPrediction: {['fist', 'palm'][i // 4]}")
    tool("import", save(tmp_path / "rock.txt", text))
    assert np.array_equal(stored_frames(project), TRUTH)


def test_an_animation_is_not_taken_for_its_first_frame(tool, tmp_path):
    first, *others = (Image.fromarray(frame) for frame in TRUTH)
    first.save(tmp_path / "rock.png", save_all=True, append_images=others)
    assert "animated PNG" in tool.fails("import", tmp_path / "rock.png")


def test_a_wrong_option_is_refused_unless_the_user_insists(tool, tmp_path):
    path = save(tmp_path / "rock.csv", lines(lambda i: f"{i},{66 * i},{join(MM[i])}"))
    assert "--from-column 3" in tool.fails("import", path, "--from-column", 2)
    assert "add --unit mm" in tool.fails("import", path, "--unit", "cm")
    assert tool.json("import", path, "--unit", 3.9, "--unchecked")["added"] == 8
    assert tool.json("check")["ok"]


def test_a_failing_log_beside_good_ones_stops_the_import(tool, project, tmp_path):
    save(tmp_path / "in/rock.txt", ROWS)
    save(tmp_path / "in/paper.txt", lines(lambda i: join(STALE[i].flat[1:])))
    assert "paper.txt:1: has 63 numbers" in tool.fails("import", tmp_path / "in")
    assert not (project / "data").exists()


@pytest.mark.parametrize(
    "name", ["rows under a header.txt", "monitor of a table.log", "JSON Lines.txt"]
)
def test_times_are_kept(tool, project, tmp_path, name):
    tool("import", save(tmp_path / "rock" / name, SPELLINGS[name]))
    step = 5 if name == "monitor of a table.log" else 66
    assert [row["firmware_timestamp_ms"] for row in stored_rows(project)] == [
        step * i for i in FRAMES
    ]


@pytest.mark.parametrize(
    ("name", "times"),
    [("time_ms", np.arange(8) * 9000), ("t", [*range(0, 462, 66), 90000])],
)
def test_a_pause_does_not_change_the_unit_of_times(tool, project, tmp_path, name, times):
    tool("import", save(tmp_path / "rock.npz", npz(depth=MM, **{name: times})))
    assert [row["firmware_timestamp_ms"] for row in stored_rows(project)] == list(times)


def test_a_header_settles_which_columns_are_distances(tool, project, tmp_path):
    rows = lines(lambda i: f"{66 * i},{310 + i % 2},{join(MM[i])}")
    assert "header that names each column, with z0 to z63" in tool.fails(
        "import", save(tmp_path / "rock.csv", rows)
    )
    tool("import", save(tmp_path / "rock.csv", f"time,celsius,{names('z{z}')}\n{rows}"))
    assert np.array_equal(stored_frames(project), TRUTH)


def test_fields_that_are_not_used_are_named_and_can_be_chosen(tool, project, tmp_path):
    rows = lines(lambda i: f"{PEOPLE[i]},fist,{int(i > 2)},{join(MM[i])}")
    path = save(tmp_path / "rock.csv", f"by,label,shape,{names('z{z}')}\n{rows}")
    result = tool("import", path, "--dry-run")
    assert 'Did not use "shape", "by"' in result.stdout and '"fist" is no class' in result.stderr
    assert 'no field called "who"' in tool.fails("import", path, "--person-field", "who")
    options = ["--label-field", "shape", "--person-field", "by", "--map=0=rock", "--map=1=paper"]
    notes = tool.json("import", path, *options)["understood"]["notes"]
    assert notes == ['Classes are from "shape".', 'People are from "by".']
    assert stored_labels(project) == [(LABELS[i].lower(), PEOPLE[i]) for i in FRAMES]


def test_a_round_value_in_many_zones_is_pointed_out(tool, project, tmp_path):
    path = save(tmp_path / "rock.npy", np.where(GOOD, MM, 2000))
    assert "exactly 2000 mm" in tool("import", path, "--dry-run").stdout
    assert "exactly" not in tool("import", path, "--no-return", 2000).stdout
    assert np.array_equal(stored_frames(project), TRUTH)


def test_frames_in_no_order_are_not_taken_for_a_change_of_unit(tool, tmp_path):
    scenes = np.where(STALE < 300, STALE, 0) * np.array([1, 4, 2, 1, 3, 2, 1, 2])[:, None, None]
    assert tool.json("import", save(tmp_path / "none.npy", scenes))["added"] == 8


def test_a_dry_run_says_what_was_understood_and_stores_nothing(tool, project, tmp_path):
    path = save(tmp_path / "rock.log", "Ready\n" + TITLED + "Distance:\n" + grid(MM[0, :2]))
    result = tool("import", path, "--dry-run")
    said, _, *picture = result.stdout.splitlines()
    assert said == (
        f'Read 8 frames from "Distance" in millimetres. Dropped {np.sum(~GOOD)} zones with a bad '
        "status. Passed over 20 lines."
    )
    assert [row.split() for row in picture[:8]] == [[str(mm or ".") for mm in row] for row in MM[0]]
    assert "rock.log:155" in result.stderr and not (project / "data").exists()
    understood = tool.json("import", path, "--dry-run")["understood"]
    assert understood["first_frame_mm"] == [[mm or None for mm in row] for row in MM[0].tolist()]


def test_random_damage_never_makes_a_frame_up(janken_fast, project, tmp_path):
    """A serial line loses stretches of bytes, and a log starts and ends anywhere."""
    random, known = np.random.default_rng(3), {frame.tobytes() for frame in TRUTH}
    for number, text in enumerate([ROWS, GRIDS, TABLE, TITLED, LOGS["tagged"], LOGS["boxes"]] * 4):
        pieces = (text * 3).splitlines(True)
        for at in [0, random.integers(len(pieces)), -1]:
            pieces[at] = pieces[at][: len(pieces[at]) // 2] + "\n"
        save(tmp_path / f"in/rock/{number}.log", "".join(pieces[random.integers(9) :]))
    janken_fast.within(project)("import", tmp_path / "in")
    assert {frame.tobytes() for frame in stored_frames(project)} == known


def test_the_order_of_flat_frames_is_told_by_their_smoothness(janken, large_project, tmp_path):
    tool, depth = janken.within(large_project), hand_frames(3)
    by_rows = save(tmp_path / "rock 1.npy", depth.reshape(3, -1))
    by_columns = save(tmp_path / "rock 2.csv", lines(lambda i: join(depth[i].T), range(3)))
    assert "Leave out --transpose" in tool.fails("import", by_rows, "--transpose")
    assert "Add --transpose" in tool.fails("import", by_columns)
    tool("import", by_columns, "--transpose")
    assert np.array_equal(stored_frames(large_project), depth)


def test_a_bare_floor_is_not_taken_for_transposed(janken, large_project, tmp_path):
    floor = np.repeat(np.linspace(3000, 900, 42), 54).astype(np.uint16)
    janken.within(large_project)("import", save(tmp_path / "none.npy", floor))


@pytest.mark.parametrize("dtype", [np.uint16, np.int16])
def test_bit_15_is_cleared(janken, large_project, tmp_path, dtype):
    depth = hand_frames(2)
    marked = np.where(depth < 500, depth | 0x8000, depth).astype(np.uint16).view(dtype)
    result = janken.within(large_project)("import", save(tmp_path / "rock.npy", marked))
    assert "Cleared bit 15" in result.stdout
    assert np.array_equal(stored_frames(large_project), depth)


def test_raw_frames_agree_with_the_vendors_library(janken, large_project, shared, tmp_path):
    source, tool = shared / "data/vl53l9", janken.within(large_project)
    raw = b"".join((source / f"frame{n}.raw").read_bytes() for n in (1, 2, 3))
    path = save(tmp_path / "in/none/room.raw", raw + raw[:99])
    assert "calibration.bin" in tool("import", path, "--dry-run").stdout
    save(tmp_path / "in/calibration.bin", (source / "calibration.bin").read_bytes())
    assert "calibration.bin" not in tool("import", tmp_path / "in").stdout
    ours = stored_frames(large_project).astype(float)
    theirs = np.array([np.load(source / f"frame{n}.vendor.npy") for n in (1, 2, 3)])
    both = (ours != NO_RETURN) & (theirs < 12000)
    assert both.mean() > 0.8 and np.median(np.abs(ours - theirs)[both]) < 5


def test_the_shared_files_are_read_or_their_advice_is_good(janken_fast, shared, tmp_path):
    for case in sorted((shared / "files").glob("*/*")):
        tool = janken_fast.within(write_settings(tmp_path / case.name, ["none", "rock"], 8, 8))
        is_advised = case.name in ("channels", "frames-in-a-line", "sixteenths")
        tool("import", case, *(first_advice(tool.fails("import", case)) if is_advised else []))
        truth = np.load(shared / "files/truth.npy")
        assert np.array_equal(stored_frames(tmp_path / case.name), truth), case


@pytest.mark.parametrize(
    ("folder", "size"),
    [("digits", (54, 42)), ("leap", (54, 42)), ("senz3d", (54, 42)), ("hands8x8", (8, 8)),
     ("scenes8x8", (8, 8)), ("motion/8x8/clips", (8, 8)), ("motion/54x42/clips", (54, 42))],
)  # fmt: skip
def test_real_recordings_are_plausible(janken_fast, shared, tmp_path, folder, size):
    root = shared / "data" / folder
    classes = {path.parent.name for path in root.rglob("*.*")} | {"none", "rock"}
    project = write_settings(tmp_path / "project", sorted(classes), *size)
    janken_fast.within(project)("import", root, "--dry-run")
