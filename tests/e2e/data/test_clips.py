"""Clips: `import --clips`, and then `check`, `split` and `edit`."""

import hashlib
import json
import shutil

import numpy as np
import pytest

from support.clips import motion_project, performance, save_clips, stored_clips
from support.projects import configure
from support.recordings import frames, save, stored_rows
from support.tool import SAMPLES

AT_15_HZ = ("--clips", "--rate", 15)
PARTS = ("train", "validation", "test")


@pytest.fixture
def project(tmp_path):
    return motion_project(tmp_path / "project", ["none", "rock"])


@pytest.fixture
def tool(janken, project):
    return janken.within(project)


def as_table(clip, times):
    header = ",".join(["time_ms", *(f"z{zone}" for zone in range(64))])
    rows = (",".join(map(str, [time, *f.ravel()])) for time, f in zip(times, clip, strict=True))
    return "\n".join([header, *rows]) + "\n"


def import_frames(tool, folder, people):
    for number, person in enumerate(people):
        for label in ("none", "rock"):
            noise = frames(30, [number, len(label), ord(label[0])], (8, 8))
            save(folder / person / label / "frames.npy", noise)
    tool("import", folder, "--unchecked")


def people_by_part(split):
    return {part: set(split[part]["people"]) for part in PARTS}


def test_a_clip_is_stored_whole_with_its_repeats_and_never_as_frames(tool, project, tmp_path):
    clip = performance(1)
    save(tmp_path / "in/ana/Flick/1.npz", clip)
    assert tool.json("import", tmp_path / "in", *AT_15_HZ)["added"] == 1
    (row,) = stored_clips(project)
    assert (row["label"], row["person"], row["frames"]) == ("flick", "ana", 12)
    assert np.array_equal(row["depth_mm"], clip)
    assert row["time_ms"].tolist() == [round(i * 1000 / 15) for i in range(12)]
    contents = clip.tobytes() + row["time_ms"].astype("<u4").tobytes()
    assert row["clip_sha256"] == hashlib.sha256(contents).hexdigest()
    assert stored_rows(project) == []


def test_clips_of_none_leave_the_inputs_of_posture_training_alone(tool, project, tmp_path):
    import_frames(tool, tmp_path / "frames", "abcde")
    tool("split")
    inputs = [project / "build/frames.txt", project / "build/split.json"]
    before = [path.read_bytes() for path in inputs]
    tool("import", save_clips(tmp_path / "in", "abcde", ["none", "poke"]), *AT_15_HZ)
    report = tool.json("split")["stages"]["check"]
    assert (report["frames"], report["clips"]["classes"]["none"]) == (300, 15)
    assert [path.read_bytes() for path in inputs] == before


def test_a_files_own_times_outrank_the_rate(tool, project, tmp_path):
    times = np.cumsum([5000, 60, 70, 130, 66, 67, 65, 70, 60, 66, 68, 64])
    save(tmp_path / "flick/1.csv", as_table(performance(1), times))
    tool("import", tmp_path / "flick", "--clips", "--rate", 30)
    assert stored_clips(project)[0]["time_ms"].tolist() == (times - times[0]).tolist()


def test_the_rate_outranks_a_counter_that_is_called_time(tool, project, tmp_path):
    counted = as_table(performance(1), range(12)).replace("time_ms", "time")
    save(tmp_path / "flick/1.csv", counted)
    assert "--rate HZ" in tool.fails("import", tmp_path / "flick", "--clips")
    assert "It lasts 0.7 s." in tool("import", tmp_path / "flick", *AT_15_HZ).stdout
    assert stored_clips(project)[0]["time_ms"][-1] == 733


def test_import_says_how_long_the_clips_last(tool, tmp_path):
    for count in (16, 31):
        save(tmp_path / f"flick/{count}.npy", performance(1, count))
    assert "Each lasts 1.0 to 2.0 s." in tool("import", tmp_path / "flick", *AT_15_HZ).stdout


def test_a_clip_is_added_once_and_importing_again_corrects_it(tool, tmp_path):
    folder = save_clips(tmp_path / "in", ["ana"], ["flick"])
    shutil.copy(folder / "ana/flick/0.npy", folder / "ana/flick/copy.npy")
    assert tool.json("import", folder, *AT_15_HZ)["added"] == 3
    assert tool.json("import", folder, *AT_15_HZ, "--label", "poke")["added"] == 0
    assert tool.json("check")["clips"]["classes"] == {"none": 0, "flick": 0, "poke": 3}
    assert tool.json("import", folder, "--clips", "--rate", 30)["replaced"] == 3
    report = tool.json("check")
    assert (report["clips"]["clips"], report["clips"]["excluded"], report["warnings"]) == (3, 3, [])


@pytest.mark.parametrize(
    ("name", "contents", "options", "message"),
    [
        ("1.npy", performance(1), ["--clips"], "has no times"),
        ("1.csv", as_table(performance(1), [0, 70] * 6), ["--clips"], "--rate HZ"),
        ("1.npy", performance(1)[5], AT_15_HZ, "only one frame"),
        ("1.npy", performance(1, 200), AT_15_HZ, "a file of its own"),
        ("1.npy", np.stack([performance(1), performance(2)]), AT_15_HZ, "several clips"),
        ("1.npy", performance(1) // 10, AT_15_HZ, "--unit cm"),
        ("1.npy", performance(1), [], "add --clips"),
    ],
    ids=["no times", "bad times", "one frame", "long", "stacked", "centimetres", "not asked"],
)
def test_what_is_no_clip_is_refused(tool, project, tmp_path, name, contents, options, message):
    save(tmp_path / "in/flick" / name, contents)
    error = tool.fails("import", tmp_path / "in", *options)
    assert name in error and message in error
    assert not (project / "data").exists()


def test_an_unknown_motion_is_to_be_added_to_the_settings(tool, project, tmp_path):
    folder = save_clips(tmp_path / "in", "a", ["twirl"])
    assert 'Add it to "motions"' in tool.fails("import", folder, *AT_15_HZ)
    configure(project, motions=["twirl"])
    assert tool.json("import", folder, *AT_15_HZ)["added"] == 3


def test_a_hand_may_be_in_view_for_only_a_moment(tool, tmp_path):
    clip = np.full((60, 8, 8), 1500, np.uint16)
    clip[31:34] = performance(1)[4:7]
    save(tmp_path / "flick/1.npy", clip)
    assert tool.json("import", tmp_path / "flick", *AT_15_HZ)["added"] == 1


def test_another_projects_clips_come_with_their_times_and_edits(janken, tool, project, tmp_path):
    tool("import", save_clips(tmp_path / "in", "ab"), *AT_15_HZ)
    tool("edit", "exclude", "--person", "a", "--labelled", "poke")
    tool("edit", "rename-person", "b", "bea")
    other = janken.within(motion_project(tmp_path / "other"))
    assert "--clips" in other.fails("import", project / "data/raw")
    assert other.json("import", project / "data/raw", "--clips")["added"] == 9
    assert other.json("check")["clips"]["people"] == tool.json("check")["clips"]["people"]


@pytest.mark.parametrize("kind", ["file", "shape", "time", "hash"])
def test_check_finds_a_damaged_clip_and_can_exclude_it(tool, project, tmp_path, kind):
    tool("import", save_clips(tmp_path / "in", "a"), *AT_15_HZ)
    row = stored_clips(project)[0]
    depth, times = row["depth_mm"], row["time_ms"]
    damaged = {
        "file": {"depth_mm": depth},
        "shape": {"depth_mm": depth[0], "time_ms": times},
        "time": {"depth_mm": depth, "time_ms": times[:-1]},
        "hash": {"depth_mm": depth, "time_ms": times * np.uint32(2)},
    }
    np.savez(project / row["npz"], **damaged[kind])
    assert [fault["kind"] for fault in tool.json("check", status=1)["faults"]] == [kind]
    assert "1 faulty clip" in tool("check", "--exclude-faulty").stdout
    assert tool.json("check")["clips"]["clips"] == 5


def test_check_tells_of_still_clips_copies_and_lost_motions(tool, project, tmp_path):
    for label in ("flick", "none"):
        save(tmp_path / "in" / label / "still.npy", performance(len(label))[[5] * 9])
    save(tmp_path / "in/poke/1.npy", performance(1))
    save(tmp_path / "in/poke/1.csv", as_table(performance(1), range(0, 1200, 100)))
    tool("import", tmp_path / "in", *AT_15_HZ)
    assert sorted(found["kind"] for found in tool.json("check")["warnings"]) == [
        "duplicate",
        "still",
    ]
    configure(project, motions=["flick"])
    assert '"poke" is not among "motions"' in tool("check").stdout


def test_one_person_with_ten_clips_has_some_in_each_part(tool, tmp_path):
    tool("import", save_clips(tmp_path / "in", ["me"], ["flick"], each=10), *AT_15_HZ)
    split = tool.json("split")["clips"]
    assert (
        split["train"]["clips"] == 7 and split["validation"]["clips"] * split["test"]["clips"] == 2
    )
    assert any("flatter" in note for note in split["notes"])


def test_too_few_clips_all_train(tool, tmp_path):
    tool("import", save_clips(tmp_path / "in", ["me"], ["flick"], each=2), *AT_15_HZ)
    split = tool.json("split")["clips"]
    assert split["train"]["clips"] == 2 and "Record more" in split["notes"][0]


@pytest.mark.parametrize(
    ("posers", "movers"), [("abcdefg",) * 2, ("abcdefg", "cdef"), ("abcd", "abcdefgh")]
)
@pytest.mark.parametrize("seed", [1, 2])
def test_a_person_is_in_one_part_for_frames_and_clips(
    tool, project, tmp_path, posers, movers, seed
):
    configure(project, seed=seed)
    import_frames(tool, tmp_path / "frames", posers)
    tool("import", save_clips(tmp_path / "in", movers), *AT_15_HZ)
    split = tool.json("split")
    of_frames, of_clips = people_by_part(split), people_by_part(split["clips"])
    assert all(of_frames.values()) and all(of_clips.values())
    assert sorted(name for p in PARTS for name in of_frames[p] | of_clips[p]) == sorted(
        {*posers, *movers}
    )


def test_a_name_given_by_hand_may_have_only_clips(tool, tmp_path):
    import_frames(tool, tmp_path / "frames", "abcd")
    tool("import", save_clips(tmp_path / "in", "wxyz"), *AT_15_HZ)
    split = tool.json("split", "--test", "a", "--test", "z")
    assert (split["test"]["people"], split["clips"]["test"]["people"]) == (["a"], ["z"])
    assert "a, b, c, d" in tool.fails("split", "--test", "q")


def test_a_relabel_reaches_only_the_kind_that_can_have_the_label(janken, tmp_path):
    project = shutil.copytree(SAMPLES / "clips", tmp_path / "sample")
    tool = janken.within(project)

    def counts():
        report = tool.json("check")
        return [*report["classes"].values()], [*report["clips"]["classes"].values()]

    assert counts() == ([0, 1], [1, 1, 0])
    clip = project / next(r["npz"] for r in stored_clips(project) if r["label"] != "none")
    session = clip.parents[1].name
    assert "only clips" in tool("edit", "relabel", "rock", clip, status=2).stderr
    said = tool("edit", "relabel", "rock", "--labelled", "flick", status=2).stderr
    assert '"flick" names only clips, but "rock" is a posture' in said
    assert tool.json("edit", "relabel", "poke", session)["frames"] == 0
    assert tool.json("edit", "relabel", "rock", session)["clips"] == 0
    assert counts() == ([0, 1], [0, 0, 2])
    tool("edit", "relabel", "none", session)
    tool("edit", "exclude", clip)
    assert counts() == ([1, 0], [1, 0, 0])


def test_the_sample_of_the_format_opens(janken, tmp_path):
    project = shutil.copytree(SAMPLES / "clips", tmp_path / "sample")
    split = janken.within(project).json("split")
    assert split["stages"]["check"]["clips"]["people"] == {
        "person2": {"none": 1, "flick": 1, "poke": 0}
    }
    kept = json.loads((project / "data/parts.jsonl").read_text())
    assert json.loads((project / "build/clip_split.json").read_text())["test"] == kept["test"] != []


def test_real_clips_import_whole_and_split_by_person(janken_fast, shared, tmp_path):
    source = shared / "data/motion/8x8/clips"
    project = motion_project(tmp_path / "project")
    configure(project, motions=sorted({path.name for path in source.glob("*/*")}))
    tool = janken_fast.within(project)
    assert tool.json("import", source, *AT_15_HZ)["added"] == 836
    assert sum(row["frames"] for row in stored_clips(project)) == 27820
    split = tool.json("split")["clips"]
    assert split["by"] == "person" and 0.1 < split["test"]["clips"] / 836 < 0.2
