"""The trained motion network: a standard file, reproducible, and right at any frame rate."""

import numpy as np
import pytest

from support.projects import SWIPES, configure, lower_gates
from support.tflite_files import EVERY_KERNEL_SET, Reference, assert_equals_reference
from support.tflite_micro import run_on_micro

HAND_MM = 400
RAYS = 6  # across a zone


def new_motion_project(janken, folder, **motion):
    janken("init", folder, "--classes", "none", "--motions", ",".join(SWIPES), "--sensor", "8x8")
    configure(folder, motion=motion)
    lower_gates(folder)
    return janken.within(folder)


def hand_frame(x_mm):
    """An upright hand on a forearm that recedes, drawn without janken's simulator."""
    across = np.tan(np.radians(22.5)) * HAND_MM * np.linspace(-1, 1, 8 * RAYS)
    x, y = np.meshgrid(across - x_mm, across)
    covered = (np.abs(x) < np.where(y < 80, 48, 32)) & (y > -90)
    depth = HAND_MM + 0.6 * np.maximum(y - 60, 0)
    zones = [image.reshape(8, RAYS, 8, RAYS).mean(axis=(1, 3)) for image in (covered, depth)]
    return np.where(zones[0] > 0.3, zones[1], 1800)


def stroke(time_ms, begin_ms, duration_ms):
    share = np.clip((time_ms - begin_ms) / duration_ms, 0, 1)
    return share * share * (3 - 2 * share)


def test_it_is_a_standard_streaming_model(janken, motions_project, tmp_path):
    model = (motions_project / "build/motion.tflite").read_bytes()
    features = np.random.default_rng(1).integers(-60, 60, (40, 1, 64), dtype=np.int8)
    steps = [np.repeat(features, 5, axis=0)]  # noise that changes at every step fires nothing
    assert_equals_reference(janken, tmp_path, model, 1, EVERY_KERNEL_SET, steps)
    [scores] = Reference(model).run(steps)
    assert len(np.unique(scores)) > 5
    np.testing.assert_array_equal(run_on_micro(model, steps)[0], scores)


def test_any_number_of_threads_gives_the_same_bytes(janken, tmp_path):
    models = set()
    for threads in ["1", "3"]:
        tool = new_motion_project(janken, tmp_path / threads, minutes=1, epochs=2, epoch_samples=40)
        tool("build", env={"OMP_NUM_THREADS": threads})
        models.add((tmp_path / threads / "build/model.jkm").read_bytes())
    assert len(models) == 1


def test_swipes_fire_once_at_any_rate_and_their_returns_and_slow_moves_never(janken_fast, tmp_path):
    tool = new_motion_project(janken_fast, tmp_path / "project", minutes=300, epochs=12)
    tool("build")
    random = np.random.default_rng(1)
    for rate_hz, kept_share in [(10, 1), (15, 1), (15, 0.85), (25, 1), (60, 1), (60, 0.5)]:
        time_ms = np.arange(0, 17000, 1000 / rate_hz).round()
        time_ms = time_ms[random.random(len(time_ms)) < kept_share]
        x_mm = 190 * (stroke(time_ms, 1500, 550) - stroke(time_ms, 2200, 750))
        x_mm -= 190 * (stroke(time_ms, 5500, 550) - stroke(time_ms, 6200, 750))
        x_mm += 100 * (stroke(time_ms, 9500, 2000) - stroke(time_ms, 13000, 2000))
        frames = [hand_frame(x) + random.normal(0, 3, (8, 8)) for x in x_mm]
        np.savez(tmp_path / "take.npz", depth_mm=np.uint16(frames), time_ms=np.uint32(time_ms))
        events = tool.json("replay", tmp_path / "take.npz")["events"]
        assert [event["name"] for event in events] == ["swipe_left", "swipe_right"], rate_hz
        assert [event["time_ms"] for event in events] == pytest.approx([2350, 6350], abs=600)

    np.savez(tmp_path / "counted.npz", depth_mm=np.uint16(frames), time=np.arange(len(frames)))
    assert "too few to show a motion" in tool("replay", tmp_path / "counted.npz").stderr
    assert tool("replay", tmp_path / "counted.npz", "--rate", 30).stderr == ""
