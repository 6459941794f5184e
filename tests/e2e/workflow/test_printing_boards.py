"""`live`, `capture` and the studio with a board that only prints its frames as text."""

import termios

import numpy as np
import pytest

from support.clips import performance, stored_clips
from support.projects import configure, write_settings
from support.recordings import save, stored_frames, stored_rows
from support.serial_ports import SketchStandIn
from support.spellings.frames import BANNER, MM, ROWS, TRUTH, grid, join, lines
from support.spellings.logs import LOGS
from support.studio import open_studio

KNOWN = {frame.tobytes() for frame in TRUTH}
PRINTED = [
    "grids",
    "boxes of X-CUBE",
    "tagged",
    "a zone a line",
    "NumPy's arrays in a row",
    "rows after millis",
    "grids of three quantities",
    "JSON Lines",
]


@pytest.fixture
def project(tmp_path):
    return write_settings(tmp_path / "project", ["none", "rock"], 8, 8)


@pytest.fixture
def tool(janken, project):
    return janken.within(project)


@pytest.mark.parametrize("name", PRINTED)
def test_capture_stores_the_printed_frames_and_sends_nothing(tool, project, name):
    with SketchStandIn(LOGS[name].encode()) as board:
        assert tool.json("capture", "--port", board.port, "--script", "rock:2")["added"] == 2
    assert {frame.tobytes() for frame in stored_frames(project)} <= KNOWN
    assert board.received == b"" and stored_rows(project)[0]["source"] == "text_serial"
    assert tool.json("check")["ok"]


@pytest.mark.parametrize(
    "pattern",
    [
        lambda i: f"{['none', 'rock'][i % 2]}\n{grid(MM[i])}\n",
        lambda i: f"{join(MM[i])}\nI see a {['fist', 'palm'][i // 3 % 2]}",
        lambda i: f"{['fist', 'palm'][i // 3 % 2]},{join(MM[i])}",
    ],
    ids=["classes in turn", "other words", "other tags"],
)
def test_a_sketch_may_print_what_it_recognises(tool, project, pattern):
    with SketchStandIn(lines(pattern).encode()) as board:
        assert tool.json("capture", "--port", board.port, "--script", "rock:3")["added"] == 3
    assert {frame.tobytes() for frame in stored_frames(project)} <= KNOWN


def test_a_header_that_came_once_holds_for_all_later_rows(tool, project):
    header = ",".join(f"z{z}" for z in reversed(range(64))) + "\n"
    rows = lines(lambda i: join(MM[i].ravel()[::-1]))
    with SketchStandIn(rows.encode(), (BANNER + header).encode()) as board:
        tool("capture", "--port", board.port, "--script", "rock:4")
    assert {frame.tobytes() for frame in stored_frames(project)} <= KNOWN


def test_live_misses_and_repeats_no_frame_and_saves_the_text(janken, tool, project, tmp_path):
    saved = tmp_path / "rock.log"
    with SketchStandIn(LOGS["tagged"].encode(), delay_seconds=2) as board:
        options = ["--port", board.port, "--baud", 460800, "--frames", 40, "--save", saved]
        assert janken.json("live", *options, cwd=tmp_path)["frames"] == 40
        assert termios.tcgetattr(board.kept_open)[4] == termios.B460800 and board.received == b""
    assert 36 <= tool.json("import", saved)["found"]["frames"] <= 44
    assert {frame.tobytes() for frame in stored_frames(project)} == KNOWN


def test_saved_text_is_replayed(janken, tool, project, tmp_path):
    saved = save(tmp_path / "board.log", BANNER + LOGS["tagged"] * 12)
    assert janken.json("live", "--replay", saved, cwd=tmp_path)["frames"] == 96
    assert tool.json("capture", "--replay", saved, "--script", "rock:3")["added"] == 3
    assert {frame.tobytes() for frame in stored_frames(project)} <= KNOWN
    save(saved, lines(lambda i: join(MM[i] / 1000)))
    assert "options of `janken import`" in tool.fails("live", "--replay", saved)


def test_a_board_that_starts_late_is_found_after_the_greeting(tool):
    with SketchStandIn(ROWS.encode(), delay_seconds=2.5) as board:
        assert tool.json("live", "--port", board.port, "--frames", 3)["frames"] == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lines(lambda i: join(MM[i, :4, :4].T[:3], " ")).encode(), "has 12 numbers"),
        (lines(lambda i: grid(MM[i])).encode(), "blank line|whole grids"),
        (lines(lambda i: join(MM[i] / 1000)).encode(), "farther than 2 mm"),
        (bytes(np.random.default_rng(0).integers(128, 226, 9000).tolist()), "no text at 9600 baud"),
    ],
    ids=["size", "touching grids", "metres", "baud"],
)
def test_text_that_cannot_be_read_is_refused_with_its_cause(tool, text, cause):
    with SketchStandIn(text * 20) as board:
        message = tool.fails("live", "--port", board.port, "--baud", 9600)
    assert any(part in message for part in cause.split("|")) and "--unit" not in message


def test_check_names_frames_that_were_printed_in_centimetres(tool):
    with SketchStandIn(lines(lambda i: join(MM[i] // 10)).encode()) as board:
        tool("capture", "--port", board.port, "--script", "rock:2")
    assert "print millimetres" in tool.json("check", status=1)["faults"][0]["message"]


def test_the_studio_shows_the_frames(tool):
    with (
        SketchStandIn(LOGS["grids"].encode()) as board,
        open_studio(tool, "--port", board.port, "--baud", 115200) as studio,
    ):
        live = studio.live()
    assert live["board"]["kind"] == "serial" and not live["board"]["can_load"]
    assert "result" not in live["frame"] and live["frame"]["received"] > 0


@pytest.mark.parametrize(("mm_per_unit", "faults"), [(1, []), (10, ["implausible"])])
def test_a_sketch_gives_clips_and_check_judges_their_unit(tool, project, mm_per_unit, faults):
    configure(project, motions=["flick"])
    text = "".join(join(frame.ravel() // mm_per_unit) + "\n" for frame in performance(1, 40))
    with SketchStandIn(text.encode()) as board:
        tool("capture", "--port", board.port, "--script", "flick:1", "--clip-seconds", 1)
    (clip,) = stored_clips(project)
    assert (np.diff(clip["time_ms"].astype(int)) > 0).all()
    report = tool.json("check", status=len(faults))
    assert [fault["kind"] for fault in report["faults"]] == faults
