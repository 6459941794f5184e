"""`capture`: from saved streams, from emulated boards, and through a real terminal."""

import contextlib
import json
import os
import pty
import re
import resource
import select
import signal
import subprocess
import termios

import numpy as np
import pytest

from support import n6df
from support.clips import stored_clips
from support.projects import CLASSES, configure, draw
from support.recordings import stored_frames, stored_rows
from support.waiting import until

PIXELS = re.compile(r"\033\[[34]8;[\d;]+m|▀")


def moving(count):
    random = np.random.default_rng(0)
    return [draw(CLASSES[1], random) + np.uint16(2000 * (i % 2) + i) for i in range(count)]


def stream(path, frames):
    """A stream at 10 Hz, with the console's text in it."""
    path.write_bytes(b"N6DF on\r\n" + b"".join(n6df.write(f, i) for i, f in enumerate(frames)))
    return path


class CaptureTerminal:
    """Runs a command on a pty, types at it and reads its screen."""

    def __init__(self, command):
        self.keyboard, self.device = pty.openpty()
        termios.tcsetwinsize(self.device, (30, 100))
        self.modes = termios.tcgetattr(self.device)
        self.seen = ""
        ends = dict.fromkeys(("stdin", "stdout", "stderr"), self.device)
        self.process = subprocess.Popen(command, **ends)

    def read(self):
        chunks = []
        while len(chunks) < 256 and select.select([self.keyboard], [], [], 0.005)[0]:
            chunks.append(os.read(self.keyboard, 1 << 16))
        self.seen += b"".join(chunks).decode(errors="replace")

    def expect(self, pattern, keys=""):
        self.seen = ""
        os.write(self.keyboard, keys.encode())
        until(lambda: self.read() or re.search(pattern, PIXELS.sub("", self.seen)))

    def finish(self):
        """Waits for the end, checks that the terminal is as it was, and returns the status."""
        until(lambda: self.read() or self.process.poll() is not None)
        self.read()
        assert termios.tcgetattr(self.device) == self.modes
        assert "\033[?25h\033[?1049l" in self.seen
        return self.process.returncode

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.keyboard)
        os.close(self.device)


@pytest.fixture
def terminal(new_tool):
    with contextlib.ExitStack() as stack:
        yield lambda *words: stack.enter_context(
            contextlib.closing(CaptureTerminal(new_tool.command("capture", *words)))
        )


def test_a_script_counts_down_then_takes_three_samples_a_second(new_tool, new_project, tmp_path):
    frames = moving(200)
    path = stream(tmp_path / "saved", frames)
    result = new_tool.json(
        "capture", "--replay", path, "--script", "rock:4, paper:30", "--person", "é"
    )
    assert (result["added"], result["simulated"]) == (34, False)

    rows = stored_rows(new_project)
    assert [row["firmware_timestamp_ms"] for row in rows[:5]] == [1500, 1900, 2200, 2500, 4100]
    bursts = [(row["label"], row["burst_id"]) for row in rows]
    assert [(b[0], bursts.count(b)) for b in dict.fromkeys(bursts)] == [
        ("rock", 4),
        ("paper", 25),
        ("paper", 5),
    ]
    assert {row["person"] for row in rows} == {"é"}
    assert np.array_equal(
        stored_frames(new_project), [frames[r["firmware_frame_id"]] for r in rows]
    )
    assert new_tool.json("check")["frames"] == 34


def test_near_duplicates_are_skipped_and_a_frozen_picture_ends_a_script(new_tool, tmp_path):
    still = moving(1)[0]
    frames = [still + np.uint16(7 * (i % 2)) for i in range(40)] + [still + np.uint16(16)] * 500
    path = stream(tmp_path / "saved", frames)
    result = new_tool.json("capture", "--replay", path, "--script", "Rock:2")
    assert (result["added"], result["skipped"]) == (2, 7)
    result = new_tool.json("capture", "--replay", path, "--script", "paper", status=1)
    assert "did not change" in result["error"]


def test_mistakes_are_explained(janken, new_tool, tmp_path):
    path = stream(tmp_path / "saved", moving(20))
    assert "--script" in new_tool("capture", "--replay", path, status=2, input="").stderr
    assert (
        'mean "rock"' in new_tool("capture", "--replay", path, "--script", "rokc", status=2).stderr
    )
    result = new_tool.json("capture", "--replay", path, "--script", "rock", status=1)
    assert (result["added"], "ended before" in result["error"]) == (2, True)
    janken("init", tmp_path / "small", "--sensor", "8x8")
    small = janken.within(tmp_path / "small")
    assert "--sensor 54x42" in small.fails("capture", "--replay", path, "--script", "rock")


def test_a_full_disk_keeps_every_accepted_sample(janken_fast, new_project, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (15000, 15000))

    tool, path = janken_fast.within(new_project), stream(tmp_path / "saved", moving(150))
    result = tool.json("capture", "--replay", path, "--script", "rock", status=1, preexec_fn=limit)
    assert "Free some space" in result["error"]
    assert 0 < result["added"] == tool.json("check")["frames"]


def test_a_saved_stream_replays_to_the_same_samples(janken, new_tool, new_project, tmp_path):
    script = ("--script", "scissors:3")
    live = new_tool.json("capture", "--port", "emu", "--save", tmp_path / "saved", *script)
    assert (live["added"], live["simulated"]) == (3, True)
    janken("init", tmp_path / "again")
    again = janken.within(tmp_path / "again")
    assert again.json("capture", "--replay", tmp_path / "saved", *script)["simulated"]
    assert np.array_equal(stored_frames(new_project), stored_frames(tmp_path / "again"))
    found = again.json("import", tmp_path / "saved", "--label", "scissors")["found"]
    assert found["simulated"] == found["frames"] > 3


def test_keys_pick_record_and_undo(new_tool, new_project, terminal):
    screen = terminal("--port", "host", "--person", "me")
    screen.expect(r"\[R\] rock 0.*\n.*Ready for none")
    assert len(set(PIXELS.findall(screen.seen))) > 2, "a picture in several colours"
    screen.expect(r"Show rock in \d\.\d s", "R ")
    screen.expect(r"Recording rock \S+ [2-9] of 25")
    screen.expect(r"Recording paper \S+ [1-9] of 25", "p ")
    screen.expect(r"\[P\] paper 0 .*\n.*Undid a burst", "u")
    screen.expect("Ready for scissors", "\t")
    os.write(screen.keyboard, b"q")
    assert screen.finish() == 0

    labels = [row["label"] for row in stored_rows(new_project)]
    assert "paper" in labels
    counts = new_tool.json("check")["classes"]
    assert (counts["rock"], counts["paper"]) == (labels.count("rock"), 0)
    assert f"Added {counts['rock']} simulated" in screen.seen


@pytest.mark.parametrize(
    ("place", "distance_mm", "hint"),
    [
        (np.s_[:0], 0, "No hand in view"),
        (np.s_[10:32, 15:40], 100, "Too near"),
        (np.s_[:, 22:32], 300, "leaves the view"),
    ],
)
def test_hints(terminal, tmp_path, place, distance_mm, hint):
    frame = np.full((42, 54), 2500, np.uint16)
    frame[place] = distance_mm
    terminal("--replay", stream(tmp_path / "saved", [frame] * 600)).expect(hint, "r")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_loses_no_sample_that_was_shown(new_tool, terminal, number):
    screen = terminal("--port", "host")
    screen.expect("Ready")
    screen.expect(r"\[S\] scissors [2-9]", "s ")
    screen.process.send_signal(number)
    if number != signal.SIGKILL:
        assert screen.finish() == 0
    screen.process.wait()
    screen.read()
    shown = max(map(int, re.findall(r"\[S\] scissors (\d+)", screen.seen)))
    assert new_tool.json("check")["frames"] >= shown


def test_an_unplugged_board_ends_it_with_a_reason(janken, new_tool, new_project, terminal):
    board = subprocess.Popen(janken.command("emu", "--board", "host"), stdout=subprocess.PIPE)
    try:
        port = board.stdout.readline().decode().strip()
        screen = terminal("--port", port, "--json")
        screen.expect("Ready")
        screen.expect(r"Recording none \S+ [1-9] of", " ")
    finally:
        board.terminate()
        board.communicate()
    assert screen.finish() == 1
    result = json.loads(screen.seen[screen.seen.index("{") :])
    assert port in result["error"]
    assert result["simulated"], "an emulated board is one under its device's name too"
    assert 0 < result["added"] == new_tool.json("check")["frames"]


def test_a_clip_has_every_frame_after_its_own_countdown(new_tool, new_project, tmp_path):
    configure(new_project, motions=["flick"])
    frames = [frame for frame in moving(100) for _ in range(2)]
    path = tmp_path / "saved"
    path.write_bytes(b"".join(n6df.write(f, i) for i, f in enumerate(frames) if i != 20))
    script = ("--script", "flick:2,none/clip:1,rock:2", "--person", "me")
    result = new_tool("capture", "--replay", path, *script, "--json")
    assert (json.loads(result.stdout)["added"], json.loads(result.stdout)["clips"]) == (5, 3)
    assert "Get ready for flick, clip 2 of 2.\nNow: flick, clip 2 of 2." in result.stderr

    first, second, third = stored_clips(new_project)
    kept = [i for i in range(15, 40) if i != 20]
    assert np.array_equal(first["depth_mm"], [frames[i] for i in kept])
    assert first["time_ms"].tolist() == [100 * (i - 15) for i in kept]
    assert np.array_equal(second["depth_mm"], frames[56:81])
    assert (second["label"], third["label"], third["person"]) == ("flick", "none", "me")
    report = new_tool.json("check")
    assert (report["frames"], report["clips"]["clips"]) == (2, 3)


@pytest.mark.parametrize(
    ("frames", "step", "message"),
    [(moving(1) * 200, 1, "Nothing moved"), (moving(20), 10, "10 frames a second")],
    ids=["still", "slow"],
)
def test_a_clip_that_shows_no_motion_is_not_kept(
    new_tool, new_project, tmp_path, frames, step, message
):
    configure(new_project, motions=["flick"])
    path = tmp_path / "saved"
    path.write_bytes(b"".join(n6df.write(frame, i * step) for i, frame in enumerate(frames)))
    assert message in new_tool.fails("capture", "--replay", path, "--script", "flick")
    assert stored_clips(new_project) == []


def test_an_emulated_board_records_other_motions_from_a_recording(new_tool, new_project, tmp_path):
    configure(new_project, motions=["flick"])
    words = "capture", "--port", "host", "--script", "flick:1", "--clip-seconds", 0.5
    assert "--play PATH" in new_tool.fails(*words)
    np.save(tmp_path / "flick.npy", moving(5))
    assert new_tool.json(*words, "--play", tmp_path / "flick.npy")["clips"] == 1


def test_keys_record_clips_and_undo_one_at_a_time(new_tool, new_project, terminal, tmp_path):
    configure(new_project, motions=["flick"])
    screen = terminal("--replay", stream(tmp_path / "saved", moving(400)), "--clip-seconds", 0.5)
    screen.expect(r"\[F\] flick 0")
    screen.expect(r"Get ready for flick in \d\.\d s, clip 1 of 10", "f ")
    screen.expect(r"Now: flick \S+ clip [3-9] of 10")
    screen.expect("Undid a clip", "u")
    os.write(screen.keyboard, b"q")
    assert screen.finish() == 0
    clips = stored_clips(new_project)
    assert {row["frames"] for row in clips} == {5}
    assert new_tool.json("check")["clips"]["clips"] == len(clips) - 1 > 0
