"""`import` on the files that people have, judged by numpy and Pillow."""

import collections
import hashlib
import io
import os
import resource
import signal
import subprocess
import time
import unicodedata
import zipfile
import zlib

import numpy as np
import pytest
from PIL import Image

from support import n6df
from support.recordings import NO_RETURN, frames, save, save_session, stored_frames, stored_rows

CLEAN = frames(3)
WITH_NAN = np.where(CLEAN == NO_RETURN, np.nan, CLEAN)
ROWS = CLEAN.reshape(3, -1)
GRIDS = CLEAN.reshape(-1, 9)
BY_NAME = sorted(range(54), key=lambda i: str(i + 1))
HEADER = ",".join(f"zone {i}" for i in range(54)) + "\n"


def table(rows, separator=",", cell=str, end="\n"):
    return "".join(separator.join(map(cell, row)) + end for row in rows)


def npz(*arrays, **named):
    file = io.BytesIO()
    np.savez(file, *arrays, **named)
    return file.getvalue()


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def archive(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as packed:
        for name, data in members.items():
            packed.writestr(name, data)
    return file.getvalue()


def names(pattern):
    return [pattern.format(i=i, row=i // 9, column=i % 9) for i in range(54)]


def german(number):
    return f"{number:,.1f}".translate(str.maketrans(",.", ".,"))


def test_numpy_and_pillow_open_what_is_stored(bare_tool, bare_project, tmp_path):
    assert (
        bare_tool.json("import", save(tmp_path / "rock.npy", CLEAN), "--person", "Ana")["added"]
        == 3
    )
    for row, frame in zip(stored_rows(bare_project), CLEAN, strict=True):
        stored = np.load(bare_project / row["npz"])["depth_mm"]
        assert stored.dtype == np.uint16 and np.array_equal(stored, frame)
        assert np.array_equal(Image.open(bare_project / row["depth_png"]), frame)
        preview = np.array(Image.open(bare_project / row["preview_png"]))
        assert np.array_equal(preview, preview[::8, ::8].repeat(8, 0).repeat(8, 1))
        assert np.array_equal(preview[::8, ::8].sum(axis=2) == 0, frame == NO_RETURN)
        valid = frame[frame != NO_RETURN]
        expected = {
            "depth_sha256": hashlib.sha256(frame.tobytes()).hexdigest(),
            "payload_crc32": f"{zlib.crc32(frame.tobytes()):08x}",
            "valid_count": valid.size,
            "minimum_mm": valid.min(),
            "maximum_mm": valid.max(),
            "shape": [6, 9],
            "label": "rock",
            "person": "Ana",
        }
        assert expected.items() <= row.items() and list(row) == sorted(row)


SAME_AS_CLEAN = {
    "big-endian.npy": CLEAN.astype(">u2"),
    "fortran.npy": np.asfortranarray(CLEAN.astype(">i4")),
    "minus one.npy": CLEAN.astype(np.int16),
    "int64.npy": CLEAN.astype(np.int64),
    "nan.npy": WITH_NAN - 0.4,
    "half.npy": WITH_NAN.astype(np.float16),
    "vendor.npy": np.nan_to_num(WITH_NAN, nan=12000).astype(np.float32),
    "channel.npy": CLEAN[..., None],
    "flat.npy": ROWS,
    "matlab.npy": CLEAN.transpose(1, 2, 0),
    "beside others.npz": npz(x=CLEAN, t=np.arange(3), names=np.array(["a"])),
    "two.npz": npz(depth=CLEAN, signal=CLEAN // 2),
    "numbered.npz": npz(*CLEAN),
    "series.npz": npz(**{f"frame_{i}": frame for i, frame in enumerate(CLEAN)}),
    "appended.npy": b"".join(map(npy, CLEAN)),
    "int16 max.npy": np.minimum(CLEAN, 32767).astype(np.int16),
    "header.csv": HEADER + table(ROWS),
    "excel.csv": "\ufeffsep=;\r\nTake;2\r\n;;;;;\r\n" + table(ROWS, ";", german, ";\r\n"),
    "quoted.csv": table(ROWS, ",", lambda mm: f'"{mm},0"', "\r"),
    "tabs.tsv": table(ROWS, "\t", end="\n\n"),
    "aligned.txt": "# depth\n" + table(ROWS, " ", "{:7}".format),
    "savetxt.csv": table(WITH_NAN.reshape(3, -1), " ", "{:.18e}".format),
    "spaced thousands.csv": table(ROWS, ";", lambda mm: f"{mm:,}".replace(",", "\u202f")),
    "thousands.csv": table(ROWS, ";", "{:,}".format),
    "pandas.csv": table([["", *range(54)], *([i, *row] for i, row in enumerate(ROWS))]),
    "sorted by name.csv": table(
        [["time", *(f"z{i + 1}" for i in BY_NAME), "note"], ["s", *["-"] * 54]]
        + [["12:00", *row[BY_NAME], "ok"] for row in ROWS]
    ),
    "empty cells.csv": table(ROWS, cell=lambda mm: "" if mm == NO_RETURN else str(mm)),
    "grids.csv": "".join(f"frame {i}\n{table(grid)},,,,,,,,\n" for i, grid in enumerate(CLEAN)),
    "torn.csv": table(ROWS) + "400,40",
    "torn first.csv": table(ROWS)[40:].splitlines(keepends=True)[0] + table(ROWS),
    "power cut.csv": table(ROWS) + "\0" * 99,
    "unicode text.txt": table(ROWS, "\t", end="\r\n").encode("utf-16"),
    "big-endian.csv": ("\ufeff" + table(ROWS)).encode("utf-16-be"),
    "joined.csv": table(ROWS[:1]) + table(ROWS[1:], ";"),
    "printed.txt": "".join(f"{row.tolist()}\n" for row in ROWS).replace("65535", "None"),
    "numbered grids.csv": "".join(f"{i}\n{table(grid)}" for i, grid in enumerate(CLEAN)),
    "units.csv": table([["t", *names("zone {i} (mm)")], *([7, *row] for row in ROWS)]),
    "rows and columns.csv": table([["t", *names("r{row}c{column}")], *([7, *r] for r in ROWS)]),
    "totals.csv": table(
        [["t", *names("z{i}")], *([7, *row] for row in ROWS), ["Total", *ROWS.sum(axis=0)]]
    ),
    "with signal.csv": table(
        [names("dist{i}") + names("signal{i}"), *([*row, *row // 2] for row in ROWS)]
    ),
    "stream.n6df": b"N6DF on\r\n" + b"> ".join(n6df.write(f, i) for i, f in enumerate(CLEAN)),
    "noisy.bin": n6df.write(CLEAN[2], 0)[:-1] + b"".join(n6df.write(f, 1) for f in CLEAN),
}


@pytest.mark.parametrize("name", SAME_AS_CLEAN)
def test_a_file_as_people_save_it_reads_like_a_clean_one(bare_tool, bare_project, tmp_path, name):
    bare_tool("import", save(tmp_path / "in" / "ROCK" / name, SAME_AS_CLEAN[name]).parent.parent)
    assert np.array_equal(stored_frames(bare_project), CLEAN)


AMBIGUOUS = {
    "metres.npy": (WITH_NAN / 1000, "metres", ["--unit", "m"]),
    "metres.csv": (table(np.nan_to_num(WITH_NAN).reshape(3, -1) / 1000), "metres", ["--unit", "m"]),
    "marked metres.npy": (np.nan_to_num(WITH_NAN / 1000, nan=9999), "metres", ["--unit", "m"]),
    "vendor metres.npy": (np.nan_to_num(WITH_NAN / 1000, nan=12), "metres", ["--unit", "m"]),
    "two stacks.npz": (npz(CLEAN, CLEAN // 2), '"arr_0", "arr_1"', ["--array", "arr_0"]),
    "interleaved.csv": (
        table([names("a{i},b{i}"), *([f"{mm},{mm // 2}" for mm in row] for row in ROWS)]),
        "several fields",
        ["--array", "a"],
    ),
    "transposed.npy": (CLEAN.transpose(0, 2, 1), "transposed", ["--transpose"]),
    "transposed.csv": (table(np.vstack(CLEAN.transpose(0, 2, 1))), "transposed", ["--transpose"]),
    "timed.csv": (table([700, *row, "ok"] for row in ROWS), "55 numbers", ["--from-column", "2"]),
    "short row.csv": (table([ROWS[0], ROWS[1][:-1], *ROWS[1:]]), ":2: is no part", ["--skip-bad"]),
    "not paper.csv": (table(ROWS), "two classes", ["--label", "rock"]),
}


@pytest.mark.parametrize("name", AMBIGUOUS)
def test_an_ambiguous_file_names_the_flag_that_settles_it(bare_tool, bare_project, tmp_path, name):
    data, cause, flag = AMBIGUOUS[name]
    path = save(tmp_path / "rock" / name, data)
    message = bare_tool.fails("import", path)
    assert name in message and cause in message and flag[0] in message
    bare_tool("import", path, *flag)
    assert np.array_equal(stored_frames(bare_project), CLEAN)


REFUSED = {
    "grey.png": (np.ones((6, 9), np.uint8), "8-bit"),
    "colour.png": (np.ones((6, 9, 3), np.uint8), "colour"),
    "other size.npy": (np.ones((8, 8), np.uint16), "(8, 8)"),
    "objects.npy": (np.array([{}]), "objects"),
    "short.npy": (npy(CLEAN)[:-1], "cut short"),
    "empty.npz": (b"", "empty"),
    "typo.csv": (table([["4O0", *ROWS[0][1:]], *ROWS]), ':1: column 1 holds "4O0"'),
    "short grid.csv": (table(GRIDS[:-1]), "17 rows"),
    "row of text.csv": (table(ROWS) + table(ROWS[:1], cell="{}x".format), ":4: column 1"),
    "stretched.png": ((np.nan_to_num(WITH_NAN[0]) * 32).astype(np.uint16), "stretched"),
    "objects.npz": (npz(x=CLEAN.astype(object), t=np.arange(3)), '"x" holds objects'),
    "records.npy": (np.zeros(3, [("shape", "f8")]), "(3,)"),
    "from a mac.zip": (archive({"a/1.npy": npy(CLEAN), "__MACOSX/a/._1.npy": "x"}), "Unpack"),
    "photo.png": (b"\xff\xd8\xff\xe0\0\x10JFIF", "JPEG"),
    "pointer.npy": (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_is_refused_with_its_cause(bare_tool, bare_project, tmp_path, name):
    data, cause = REFUSED[name]
    message = bare_tool.fails("import", save(tmp_path / "rock" / name, data))
    assert name in message and cause in message
    assert not (bare_project / "data").exists()


def test_a_column_picks_among_series(bare_tool, bare_project, tmp_path):
    path = save(tmp_path / "rock.csv", AMBIGUOUS["interleaved.csv"][0])
    bare_tool("import", path, "--from-column", 1)
    assert np.array_equal(stored_frames(bare_project), CLEAN)


def test_a_grid_keeps_its_rows_without_returns(bare_tool, bare_project, tmp_path):
    grid = CLEAN[0].copy()
    grid[[0, 3]] = NO_RETURN
    text = table(grid, cell=lambda mm: "" if mm == NO_RETURN else str(mm))
    bare_tool("import", save(tmp_path / "rock_1.csv", text))
    assert np.array_equal(stored_frames(bare_project), [grid])


def test_folders_name_people_and_classes_among_stray_files(bare_tool, bare_project, tmp_path):
    root, depth = tmp_path / "my data", frames(62)
    for i in range(60):
        save(root / "Ana B" / "Rock" / f"{i}.PNG", np.where(depth[i] == NO_RETURN, 0, depth[i]))
    save(root / "明" / unicodedata.normalize("NFD", "éTOILE") / "a.npz", depth[60])
    save(root / "明" / "paper-2.csv", table(depth[61]))
    for stray in ["Thumbs.db", "Ana B/Rock/._1.png", "Ana B/Rock/notes.txt", "labels.csv"]:
        save(root / stray, "stray")
    (root / "明" / "loop").symlink_to(root)
    os.mkfifo(root / "明" / "rock.npy")

    assert bare_tool.json("import", root)["added"] == 62
    rows = stored_rows(bare_project)
    assert np.array_equal(stored_frames(bare_project)[:60], depth[:60])
    assert collections.Counter((row["person"], row["label"]) for row in rows) == {
        ("Ana B", "rock"): 60,
        ("明", "Étoile"): 1,
        ("明", "paper"): 1,
    }
    assert max(collections.Counter(row["burst_id"] for row in rows).values()) <= 25


def test_bursts_stacked_on_further_axes_are_frames(bare_tool, bare_project, tmp_path):
    depth = frames(6)
    bare_tool("import", save(tmp_path / "rock.npy", depth.reshape(2, 3, 6, 9)))
    assert np.array_equal(stored_frames(bare_project), depth)


def test_a_column_of_labels_outranks_the_path(bare_tool, bare_project, tmp_path):
    labels = ["Paper", "1", "paper"]
    rows = [[*row, label] for row, label in zip(ROWS, labels, strict=True)]
    save(tmp_path / "in/ana/rock.csv", table([[*names("z{i}"), "Label"], *rows]))
    assert '"1" does not name' in bare_tool.fails("import", tmp_path / "in")
    bare_tool("import", tmp_path / "in", "--map", "1=none")
    stored = [(row["person"], row["label"]) for row in stored_rows(bare_project)]
    assert stored == [("ana", "paper"), ("ana", "paper"), ("ana", "none")]
    assert np.array_equal(stored_frames(bare_project), CLEAN[[0, 2, 1]])


@pytest.mark.parametrize(
    ("paths", "pattern", "people"),
    [
        (["ana/rock", "ben/rock"], "*", ["ana", "ben"]),
        (["ana/rock", "ben/rock"], "*/rock/*", ["ana", "ben"]),
        (["ana/rock", "ben/rock"], "ana", [None]),
        (["paper", "rock"], "*", [None, None]),
        (["test/rock", "train/rock"], "*", [None, None]),
    ],
)
def test_a_shells_star_names_the_same_people(
    bare_tool, bare_project, tmp_path, paths, pattern, people
):
    for frame, path in zip(CLEAN, paths, strict=False):
        save(tmp_path / "in" / path / "1.npy", frame)
        for stray in ["Thumbs.db", "._1.npy", "@eaDir/1.png"]:
            save(tmp_path / "in" / path / stray, "stray")
    assert bare_tool("import", *(tmp_path / "in").glob(pattern)).stderr == ""
    assert [row["person"] for row in stored_rows(bare_project)] == people


def test_a_folder_of_other_files_names_one(bare_tool, tmp_path):
    assert "1.exr" in bare_tool.fails("import", save(tmp_path / "rock/1.exr", "v/1").parent)


def test_a_session_may_be_named_after_its_class(bare_tool, tmp_path):
    save_session(tmp_path / "in", "rock", [("rock", frame) for frame in CLEAN])
    bare_tool("import", tmp_path / "in")
    assert bare_tool.json("check")["frames"] == 3


def test_rows_in_utf16_are_read_and_can_be_added_to(bare_tool, bare_project, tmp_path):
    rows = save_session(bare_project, "take", [("rock", frame) for frame in CLEAN[:2]])
    save(rows, rows.read_text().encode("utf-16"))
    assert bare_tool.json("check")["frames"] == 2
    bare_tool("import", save_session(tmp_path / "in", "take", [("rock", f) for f in CLEAN]))
    assert np.array_equal(stored_frames(bare_project), CLEAN)


def test_a_row_with_bytes_that_are_not_text_is_refused(bare_tool, tmp_path):
    rows = save_session(tmp_path / "in", "take", [("rock", CLEAN[0])])
    save(rows, rows.read_bytes().replace(b"{", b'{"person": "Ren\xe9", '))
    assert "metadata.jsonl:1" in bare_tool.fails("import", rows)


def test_every_fault_is_listed_and_nothing_is_added(bare_tool, bare_project, tmp_path):
    root = tmp_path / "in"
    save(root / "rock" / "good.npy", CLEAN[0])
    save(root / "rock" / "bad.png", b"\x89PNG")
    save(root / "papre" / "1.npy", CLEAN[1])
    message = bare_tool.fails("import", root)
    assert "bad.png" in message and 'Did you mean "paper"' in message and "--skip-bad" in message
    assert not (bare_project / "data").exists()
    assert bare_tool.json("import", root, "--skip-bad", "--map", "papre=paper")["added"] == 2


def test_a_session_from_windows_reads_like_a_clean_one(bare_tool, bare_project, tmp_path):
    rows = save_session(tmp_path / "training", "20240101_120000", [("Rock", f) for f in CLEAN])
    text = rows.read_text().replace("/", "\\\\").replace("\n", "\r\n")
    rejected = '{"accepted": false}\r\n'
    save(rows, "\ufeff" + rejected + text + text[:40])
    save(tmp_path / "training" / "data" / "prepared" / "train.npz", frames(2, seed=9))

    assert "cut short" in bare_tool("import", tmp_path / "training").stderr
    assert np.array_equal(stored_frames(bare_project), CLEAN)
    kept = {(row["session_id"], row["burst_id"], row["label"]) for row in stored_rows(bare_project)}
    assert kept == {("20240101_120000", "000000000000", "rock")}


def test_sessions_of_one_name_stay_apart(bare_tool, bare_project, tmp_path):
    for seed, person in enumerate(["ana", "ben", "cho"]):
        save_session(tmp_path / person, "take", [("rock", frame) for frame in frames(2, seed)])
    bare_tool("import", tmp_path / "ana", tmp_path / "ben")
    bare_tool("import", tmp_path / "cho")
    save_session(tmp_path / "cho", "take", [("rock", frame) for frame in [*frames(2, 2), CLEAN[2]]])
    bare_tool("import", tmp_path / "cho")
    sizes = collections.Counter(row["session_id"] for row in stored_rows(bare_project))
    assert sorted(sizes.values()) == [2, 2, 3]


def test_a_folder_that_gains_files_stays_one_session(bare_tool, bare_project, tmp_path):
    """Or its one person would become two, and be tested on as a stranger."""
    save(tmp_path / "mine/rock/1.npy", CLEAN)
    bare_tool("import", tmp_path / "mine")
    save(tmp_path / "mine/none/1.npy", frames(3, seed=1))
    assert bare_tool.json("import", tmp_path / "mine")["added"] == 3
    assert len({row["session_id"] for row in stored_rows(bare_project)}) == 1


def test_a_row_cannot_name_a_file_outside_its_session(bare_tool, tmp_path):
    save(tmp_path / "outside.npz", CLEAN[0])
    save(tmp_path / "session" / "metadata.jsonl", '{"label": "rock", "npz": "../outside.npz"}\n')
    assert "session/outside.npz" in bare_tool.fails("import", tmp_path / "session")


def test_importing_twice_adds_nothing(bare_tool, bare_project, tmp_path):
    path = save(tmp_path / "rock.npy", np.concatenate([CLEAN, CLEAN[:1]]))
    assert bare_tool.json("import", path).items() >= {"added": 3, "duplicates": 1}.items()
    assert bare_tool.json("import", path, bare_project)["added"] == 0
    assert bare_tool.json("import", path, "--label", "paper")["conflicting"] == 4
    assert len(stored_rows(bare_project)) == 3


def test_a_killed_import_is_finished_by_the_next(janken_fast, bare_project, tmp_path):
    tool, depth = janken_fast.within(bare_project), frames(2500)
    source = save(tmp_path / "rock.npy", depth)
    with subprocess.Popen(tool.command("import", source), stdout=subprocess.DEVNULL) as running:
        while running.poll() is None and not any(bare_project.glob("data/raw/*/rock/f0000001100*")):
            time.sleep(0.01)
        running.kill()
    tool("import", source)
    assert np.array_equal(stored_frames(bare_project), depth)
    assert tool.json("import", source)["added"] == 0


def test_a_full_disk_loses_nothing(bare_tool, bare_project, tmp_path):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    depth = frames(30)
    source = save(tmp_path / "rock.npy", depth)
    assert "Free some space" in bare_tool.fails("import", source, preexec_fn=limit_file_size)
    bare_tool("import", source)
    assert np.array_equal(stored_frames(bare_project), depth)


def test_inspect_needs_no_project(janken, tmp_path):
    path = save(tmp_path / "in" / "ana" / "wave" / "take.npy", CLEAN)
    found = janken.json("inspect", tmp_path / "in")
    assert found["people"] == {"ana": {"wave": 3}} and (found["width"], found["height"]) == (9, 6)
    assert janken.json("inspect", path)["minimum_mm"] == CLEAN.min()
    tensor = janken.json("inspect", save(tmp_path / "x.npy", np.zeros((2, 3), np.int8)))
    assert tensor["arrays"] == [{"name": "x.npy", "dtype": "int8", "shape": [2, 3]}]


def test_real_tables_match_numpy(janken_fast, shared, tmp_path):
    janken_fast("init", tmp_path, "--classes", "rock,paper,scissors", "--sensor", "8x8")
    paths = sorted((shared / "data" / "zones8x8").glob("*.csv"))
    assert janken_fast.within(tmp_path).json("import", *paths)["added"] == 660
    expected = np.vstack([np.loadtxt(path, delimiter=",", skiprows=1) for path in paths])
    expected[expected == 0] = NO_RETURN
    assert np.array_equal(stored_frames(tmp_path).reshape(-1, 64), expected)
