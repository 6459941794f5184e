"""`replay`, the events that `eval` scores on streams and clips, and the gates on them."""

import json

import numpy as np
import pytest

from support import n6df
from support.clips import save_clips
from support.projects import SWIPES, configure, draw

WALL = np.full((42, 54), 2000, np.uint16)


def held(label, frames):
    return [draw(label, np.random.default_rng(3), 400)] * frames


def swept(label, frames):
    """The shape moves two zones a frame, which is 15 mm, to the picture's right and back."""
    shifts = [abs((2 * number + 8) % 32 - 16) - 8 for number in range(frames)]
    return [np.roll(held(label, 1)[0], shift, axis=1) for shift in shifts]


def save(path, *parts):
    np.save(path, np.concatenate(parts))
    return path


@pytest.fixture
def tool(janken, classic_project):
    return janken.within(classic_project)


@pytest.fixture
def stream(tmp_path):
    """A disc in frames 10 to 29, and a bar in 40 to 59."""
    rest = [WALL] * 10
    return save(tmp_path / "visit.npy", rest, held("disc", 20), rest, held("bar", 20), rest)


def names(events):
    return [event["name"] for event in events]


def test_replay_lists_events_releases_and_the_track(tool, stream):
    played = tool.json("replay", stream)
    assert (played["frames"], played["duration_ms"]) == (70, 6900)
    assert names(played["events"]) == names(played["releases"]) == ["disc", "bar"]
    assert 11 <= played["events"][0]["frame"] <= 13
    assert [(item["frame"], item["present"]) for item in played["hand"]] == [
        (10, True),
        (32, False),
        (40, True),
        (62, False),
    ]
    assert [place["frame"] for place in played["track"]] == [*range(10, 32), *range(40, 62)]
    assert all(abs(place["z_mm"] - 400) < 10 for place in played["track"])
    said = tool("replay", stream)
    assert "2 events in 70 frames" in said.stdout
    assert "plays at 10 frames a second" in said.stderr


def test_x_grows_to_the_persons_right_and_y_upwards(tool, tmp_path):
    moved = np.roll(held("disc", 1)[0], (-4, -8), axis=(0, 1))  # to the picture's top left
    track = tool.json("replay", save(tmp_path / "a.npy", held("disc", 5), [moved] * 10))["track"]
    zone_mm = 400 * 2 * np.tan(np.radians([55, 42]) / 2) / [54, 42]
    shift_mm = [track[-1][axis] - track[0][axis] for axis in ("x_mm", "y_mm")]
    assert shift_mm == pytest.approx(zone_mm * [8, 4], abs=3)


@pytest.mark.parametrize("rate", [10, 15, 30, 60])
def test_a_hold_takes_the_same_time_at_any_rate(tool, tmp_path, rate):
    path = save(tmp_path / "a.npy", [WALL] * rate, held("disc", rate))
    (event,) = tool.json("replay", path, "--rate", rate)["events"]
    assert 1100 <= event["time_ms"] <= 1300


def test_a_saved_stream_plays_at_its_own_times(tool, tmp_path):
    numbers = [*range(1, 20, 2), *range(100, 110)]  # 100 ms each: dropped frames, and then a gap
    records = [n6df.write(held("disc", 1)[0], number) for number in numbers]
    (tmp_path / "a.n6df").write_bytes(b"".join(records))
    played = tool.json("replay", tmp_path / "a.n6df")
    assert names(played["events"]) == ["disc", "disc"]
    assert [(item["frame"], item["time_ms"]) for item in played["releases"]] == [(10, 9900)]
    assert len(tool.json("replay", tmp_path / "a.n6df", "--rate", 10)["events"]) == 1


def test_frames_that_share_a_whole_second_are_spread_over_it(tool, stream):
    timed = stream.with_suffix(".npz")
    np.savez(timed, depth_mm=np.load(stream), timestamp=1_700_000_000 + np.arange(70) // 20)
    assert tool.json("replay", timed) == tool.json("replay", stream, "--rate", 20)


def test_a_folder_plays_in_the_order_of_its_names(tool, tmp_path):
    (tmp_path / "frames").mkdir()
    for number, frame in enumerate([*held("bar", 8), *[WALL] * 5, *held("disc", 8)]):
        np.save(tmp_path / f"frames/{number}.npy", frame)
    assert names(tool.json("replay", tmp_path / "frames")["events"]) == ["bar", "disc"]


def test_a_sessions_clips_play_one_by_one(janken, motions_alone_project, tmp_path):
    tool = janken.within(motions_alone_project)
    loose = save_clips(tmp_path / "loose", ["ann"], SWIPES, 1)
    tool("import", loose, "--clips", "--rate", 15)
    (session,) = motions_alone_project.glob("data/raw/*")
    clips = tool.json("replay", session)["clips"]
    assert [clip["label"] for clip in clips] == SWIPES
    assert clips[1] == {**clips[1], **tool.json("replay", clips[1]["file"])}
    for words in [session / "clips"], [loose, "--clips", "--rate", 15]:
        again = tool.json("replay", *words)["clips"]
        assert [clip["track"] for clip in again] == [clip["track"] for clip in clips] != [[], []]
    assert f"{clips[0]['file']}, labelled {SWIPES[0]}\n" in tool("replay", session).stdout


def test_a_moving_posture_fires_only_if_that_is_allowed(janken_fast, classic_project, tmp_path):
    tool, path = janken_fast.within(classic_project), save(tmp_path / "a.npy", swept("disc", 60))
    assert tool.json("replay", path, "--rate", 20)["events"] == []
    configure(classic_project, decision={"still_mm": 0})
    tool("build")
    assert "disc" in names(tool.json("replay", path, "--rate", 20)["events"])


def test_holds_repeats_and_arming_reach_the_model(janken_fast, classic_project, stream):
    tool = janken_fast.within(classic_project)
    configure(classic_project, decision={"hold_ms": {"disc": 1000}, "repeat_ms": {"bar": 500}})
    assert "train" not in tool.json("build")["ran"]
    events = tool.json("replay", stream)["events"]
    assert [(event["name"], event.get("repeat")) for event in events] == [
        ("disc", None),
        ("bar", None),
        *[("bar", True)] * 3,
    ]
    assert 19 <= events[0]["frame"] <= 21
    configure(classic_project, decision={"repeat_ms": 0, "arm": "bar"})
    tool("build")
    assert names(tool.json("replay", stream)["events"]) == ["bar"]


def label(stream, text):
    stream.with_suffix(".events.csv").write_text(text)


def counts(result):
    (row,) = result["events"]
    return row["gestures"], row["hits"], row["false_events"]


def test_eval_scores_a_stream_by_its_labels(tool, stream):
    label(stream, "label,first,last\ndisc,10,29\nbar,40,59\n")
    result = tool.json("eval", stream)
    assert counts(result) == counts(tool.json("eval", stream.parent)) == (2, 2, 0)
    assert 100 <= result["events"][0]["median_delay_ms"] <= 300
    said = tool("eval", stream).stdout
    assert "100.0% of 2 hit" in said
    assert "100.0%   20.7 to 100.0%  disc" in said  # Wilson's, for 1 of 1

    label(stream, "\ufeffEnd;Start;Gesture\r\n59;40;draw_x\r\n\r\n29;10;Circle\r\n")
    assert "does not know Circle, draw_x" in tool("eval", stream).stderr
    assert counts(tool.json("eval", stream)) == (0, 0, 2)
    options = "--map", "circle=disc", "--ignore", "draw_*"
    assert counts(tool.json("eval", stream, *options)) == (1, 1, 0)


def test_a_stream_without_gestures_needs_no_labels(tool, stream):
    assert "give --events --label none" in tool.fails("eval", stream, "--events")
    result = tool.json("eval", stream, "--events", "--label", "none", "--rate", 11.5)
    assert counts(result) == (0, 0, 2)
    assert result["events"][0]["false_events_per_10_minutes"] == pytest.approx(200)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("disc,10,29\n", 'has no column "label"'),
        ("label,first,start,last\n", "several columns"),
        ("label,first,last\ndisc,10,70\n", "line 2: the last frame must be a whole number from 0"),
        ("label,first,last\ndisc,1.5,3\n", "line 2: the first frame"),
        ("label,first,last\ndisc,29,10\n", "ends before it starts"),
        ("label,first,last\ndisc,10,29\nbar,20,40\n", "lines 2 and 3 overlap"),
    ],
)
def test_wrong_labels_are_refused(tool, stream, text, message):
    label(stream, text)
    said = tool.fails("eval", stream)
    assert "visit.events.csv" in said
    assert message in said


def test_a_model_that_would_not_fire_is_not_signed(janken_fast, classic_project, tmp_path):
    tool = janken_fast.within(classic_project)
    tool("keygen")
    configure(classic_project, decision={"enter": 1})
    said = tool.fails("package", "model", "--version", 1, "-o", tmp_path / "a.n6fw")
    assert "missed a gate" in said
    assert "decision.enter" in said
    assert not (tmp_path / "a.n6fw").exists()

    configure(classic_project, decision={"enter": 0.98, "smoothing": 0.94})
    assert "0.0% of the postures in held frames fire their event" in tool.fails("build")
    assert tool.json("status")["gates_passed"] is False
    configure(classic_project, gates={"min_recall": {"disc": 0}})
    assert 'For "bar" it is 0.0% (95% interval 0.0 to 79.3%). Lower' in tool.fails("build")
    configure(classic_project, gates={"event_hits": 0})
    tool("build")


def test_simulated_events_are_gated_as_eval_reports_them(janken_fast, motions_project):
    tool = janken_fast.within(motions_project)
    rows = tool.json("eval")["events"]
    contract = json.loads((motions_project / "build/model_contract.json").read_text())
    assert rows == contract["events"]
    assert [(row["kind"], row["source"]) for row in rows] == [
        ("postures", "simulated play"),
        ("motions", "simulated play"),
    ]
    assert rows[1]["hits"] > 0
    assert tool.json("synth", "--play", 10)["events"] == rows[1:]

    configure(motions_project, gates={"false_events": 5}, decision={"motion_enter": 0.02})
    said = tool.fails("build")
    assert "false events in 10 minutes of simulated play, over the gate of 5.0" in said
    assert "Raise decision.motion_enter" in said


def test_clips_are_scored_unless_they_were_trained_on(janken_fast, motions_alone_project, shared):
    tool, clips = janken_fast.within(motions_alone_project), shared / "data/motion/8x8/clips"
    options = "--clips", "--rate", 15
    swipes = [*clips.glob("p0[1-6]/swipe_left"), *clips.glob("p0[1-6]/swipe_right")]
    total = sum(len(list(folder.iterdir())) for folder in swipes)
    as_in_the_clips = {"near_mm": 400, "far_mm": 700}
    configure(motions_alone_project, motion={**as_in_the_clips, "minutes": 60, "epochs": 8})
    tool("build")
    (row,) = tool.json("eval", *swipes, *options)["events"]
    assert (row["source"], row["gestures"]) == ("clips", total)
    assert "--ignore is for" in tool("eval", *swipes, *options, "--ignore", "tap", status=2).stderr
    assert row["hits"] > total / 3
    assert "Add --clips" in tool("eval", *swipes, status=2).stderr

    tool("import", *swipes, *options)
    configure(motions_alone_project, motion={"minutes": 10, "epochs": 1})
    tool("build")
    tested = next(row for row in tool.json("eval")["events"] if row["source"] == "clips")
    assert 0 < tested["gestures"] < total
    assert "that the model was trained on" in tool("eval", *swipes, *options).stderr

    split = json.loads((motions_alone_project / "build/trained_clips.json").read_text())
    tool("split", "--test", split["people"][0])
    rescored = tool("eval")
    assert "that the model was trained on" in rescored.stderr
