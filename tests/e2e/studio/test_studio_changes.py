"""The routes that change a project or hand something out: their guards, and that they agree with
the commands."""

import base64
import fcntl
import io
import json
import re
import shutil
import struct
import zipfile
from unittest.mock import ANY

import numpy as np
import pytest
from playwright.sync_api import expect

from support.projects import configure, gesture_frame
from support.studio import go_to, open_page, open_studio


def settings_of(project):
    return json.loads((project / "janken.json").read_text())


def test_a_project_is_made_once_and_only_of_good_choices(janken, tmp_path):
    good = {
        "classes": ["none", "a,b"],
        "motions": ["tap"],
        "sensor": "vl53l8cx",
        "cpu": "cortex-m4",
    }
    with open_studio(janken.within(tmp_path)) as studio:
        assert not studio.get("status")["has_project"]
        for bad in [{"classes": ["none", "../a"]}, {"classes": [1]}, {"sensor": "1x1"}]:
            studio.post("init", 400, **{**good, **bad})
        assert list(tmp_path.iterdir()) == []
        studio.post("init", **good)
        made = settings_of(tmp_path)
        assert (made["classes"], made["sensor"]["width"], made["cpu"]) == (
            good["classes"],
            8,
            "cortex-m4",
        )
        assert "already exists" in studio.post("init", 409, **{**good, "sensor": "54x42"})
        assert studio.summary()["project"]["sensor"] == [8, 8]


def test_saving_keeps_the_rest_of_the_file_and_a_refusal_all_of_it(janken, tmp_path):
    own = {
        "product": "hood",
        "decision": {"hold_ms": {"rock": 777}, "enter": 0.8125, "arm": "rock"},
        "classes": ["none", "rock", "call"],
        "board": {"clock_mhz": 12.5},
    }
    file = tmp_path / "janken.json"
    file.write_text(json.dumps(own))
    with open_studio(janken.within(tmp_path)) as studio:
        for changes, cause in [
            ({"model": "../other.tflite"}, "does not change"),
            ({"decision": {}, "board": {"port": "/dev/null"}}, "does not change"),
            ({"decision": {"enter": 2}}, "decision.enter"),
            ({"decision": {"smoothing": 0.999}}, "decision.smoothing"),
            ({"postures": {"call": "rock"}}, "same posture"),
            ({"classes": ["none", "rock", "../call"]}, "no slash"),
        ]:
            assert cause in studio.post("settings", 400, **changes)
        with open(tmp_path / ".lock") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            assert "another janken" in studio.post("settings", 409, cpu="cortex-m4")
        assert file.read_text() == json.dumps(own)

        studio.post("settings", decision={"still_mm": 30, "arm": None}, postures={"call": "point"})
        assert studio.get("setup")["decision"]["hold_ms"] == {"rock": 777, "call": 200}
        studio.post("edit", action="rename", label="aim", **{"from": "call"})
    own["decision"] = {"hold_ms": {"rock": 777}, "enter": 0.8125, "still_mm": 30}
    own |= {"classes": ["none", "rock", "aim"], "postures": {"aim": "point"}}
    assert json.dumps(settings_of(tmp_path)) == json.dumps(own)


def test_a_removed_gesture_takes_only_its_own_settings_along(janken, tmp_path):
    janken("init", tmp_path, "--motions", "tap,wave")
    decision = {"hold_ms": {"Rock": 500, "paper": 600}, "motion_enter": {"tap": 0.5}}
    configure(
        tmp_path, decision=decision, gates={"min_recall": {"rock": 0.5}}, postures={"rock": "point"}
    )
    with open_studio(janken.within(tmp_path)) as studio:
        studio.post("settings", classes=["none", "paper"], motions=["wave"])
    left = settings_of(tmp_path)
    assert left["decision"]["hold_ms"] == {"paper": 600}
    assert left["decision"]["motion_enter"] == left["gates"]["min_recall"] == left["postures"] == {}


def test_a_saved_pose_is_the_hand_that_is_then_simulated(janken, tmp_path):
    janken("init", tmp_path, "--classes", "none,mine")
    fingers = ["thumb", "index", "middle", "ring", "little"]
    with open_studio(janken.within(tmp_path)) as studio:
        for bends, roll_deg in [([0, 1, 1, 1, 1], 20), ([1, 0, 0.5, 1, 1], 90), ([0] * 5, -100)]:
            pose = {**dict(zip(fingers, bends, strict=True)), "spread": 0.4, "roll_deg": roll_deg}
            posed = studio.ask("posture", pose=pose, keeps_direction=True)["description"]
            studio.post("settings", postures={"mine": posed})
            typical = studio.summary()["project"]["classes"][1]["pose"]
            assert [typical[finger] for finger in fingers] == pytest.approx(bends, abs=0.11)
            assert abs((typical["roll_deg"] - roll_deg + 180) % 360 - 180) <= 45


def test_uploads_stay_in_their_folder_and_are_removed(janken, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    janken("init", project := tmp_path / "project")
    with open_studio(janken.within(project)) as studio:
        old, batch = (studio.ask("batch?for=import")["batch"] for _ in range(2))
        outside = ["../a", "a/../../a", str(tmp_path / "a"), "", ".", "a//b", "a/", "a\nb"]
        for name in [*outside, "a/" * 16 + "a", "a" * 1025]:
            assert studio.upload("file", b"1", batch=batch, name=name)[0] == 400
        assert studio.upload("file", b"1", batch=old, name="a")[0] == 409
        too_long = {"Content-Type": "application/octet-stream", "Content-Length": str(65 << 20)}
        assert studio.request("POST", "/api/upload/file", None, too_long)[0] == 413
        assert "no files" in studio.post(f"import?batch={batch}", 409)

        assert studio.upload("file", b"", batch=batch, name="--help")[0] == 200
        assert "twice" in studio.upload("file", b"1", batch=batch, name="--help")[1]["error"]
        assert studio.upload("file", b"1", batch=batch, name="--help/a")[0] == 409
        assert [path.name for path in scratch.glob("*/*")] == ["--help"]
        refusal = studio.ask(f"import?batch={batch}")
        assert refusal["result"]["error"].startswith("--help: ")
        assert str(scratch) not in json.dumps(refusal)
        for options in [
            {"C": "/"},
            {"person": True},
            {"person": [True]},
            {"person": 1},
            {"clips": "a"},
        ]:
            studio.post(f"import?batch={batch}", 400, options=options)
    assert list(scratch.iterdir()) == [] and not (tmp_path / "a").exists()


def test_clips_are_read_as_by_import(janken, tmp_path):
    janken("init", project := tmp_path / "project", "--motions", "shake")
    (place := tmp_path / "clips/shake").mkdir(parents=True)
    random = np.random.default_rng(0)
    for number in range(2):
        np.save(place / f"{number}.npy", [gesture_frame("rock", random) for _ in range(12)])
    tool, person = janken.within(project), "-C /tmp"
    expected = tool.json(
        "import", place.parent, "--dry-run", "--clips", "--rate=15", f"--person={person}"
    )
    with open_studio(tool) as studio:
        batch = studio.drop("import", place.parent)
        assert "--clips" in studio.ask(f"import?batch={batch}")["result"]["error"]
        options = {"clips": True, "rate": "15", "person": person}
        preview = studio.ask(f"import?batch={batch}", options={**options, "dry-run": True})
        assert preview["result"] == expected and preview["picture"]["width"] == 54
        assert studio.summary()["clips"] == []
        assert studio.ask(f"import?batch={batch}", options=options)["result"]["added"] == 2
        assert [clip["person"] for clip in studio.summary()["clips"]] == [person] * 2


def test_frames_are_filtered_by_their_part_and_crop(gesture_tool, gesture_project, tmp_path):
    split = gesture_tool.json("split")
    np.save(tmp_path / "rock.npy", gesture_frame("rock", np.random.default_rng(9)))
    gesture_tool("import", tmp_path / "rock.npy")
    with open_studio(gesture_tool) as studio:
        studio.summary()
        for part in ["train", "validation", "test"]:
            assert studio.get("frames", part=part)["total"] == split[part]["frames"] > 0
        assert studio.get("frames", part="withheld")["total"] == split["withheld"]
        assert studio.get("frames", part="new")["total"] == 1
        empty = studio.get("frames", crop="empty", limit=99)["frames"]
        assert [frame["label"] for frame in empty] == [0] * 60


def counts_of(rows):
    keys = "gestures", "hits", "false_events"
    return [
        {name: [it[key] for key in keys] for name, it in row["classes"].items()} for row in rows
    ]


def test_tuning_gives_the_figures_of_a_build(janken_fast, motions_project, tmp_path):
    tool = janken_fast.within(motions_project)
    decision = {"enter": {"rock": 0.4}, "hold_ms": 100, "motion_enter": 0.3}
    (streams := tmp_path / "streams").mkdir()
    frames = np.full((60, 8, 8), 1500, np.uint16)
    frames[10:40, 2:6, 2:6] = 200
    np.save(streams / "a.npy", frames + np.random.default_rng(0).integers(0, 9, frames.shape))
    (streams / "a.events.csv").write_text("label,first,last\nrock,10,39\nlizard,45,50\n")
    with open_studio(tool) as studio:
        saved, tried = (
            [
                row
                for on in ["postures", "motions"]
                for row in studio.ask("tune", on=on, decision=changes)["rows"]
            ]
            for changes in [{}, decision]
        )
        batch = studio.drop("streams", streams)
        recorded = studio.ask(f"tune?rate=15&batch={batch}", on="streams", decision=decision)
        assert "lizard" in recorded["notes"][0]
        for known in [{"map": ["lizard=paper"]}, {"ignore": ["liz*"]}]:
            assert studio.ask(f"tune?rate=15&batch={batch}", on="streams", **known)["notes"] == []
        assert "decision.leave" in studio.post("tune", 400, on="motions", decision={"leave": 1})
        studio.post("settings", decision=decision)
        assert studio.ask("tune", on="gates")["rows"] == []
        configure(motions_project, gates={"recordings": [str(streams)]})
        gated = studio.ask("tune", on="gates")["rows"]
        configure(motions_project, gates={"recordings": []})
    assert saved[0] != tried[0] and saved[-1] != tried[-1]
    assert tool.json("build")["ran"] == ["quantize", "compile"]
    for rows, arguments in [
        (tried, []),
        (recorded["rows"], [streams, "--rate", 15]),
        (gated, [streams]),
    ]:
        scored = tool.json("eval", *arguments)["events"]
        assert counts_of(rows) == counts_of(scored)


def test_only_a_finished_model_is_handed_out_and_no_key(gesture_tool, gesture_project, tmp_path):
    gesture_tool("keygen")
    gesture_tool("compile", "--library", "arduino", "-o", folder := tmp_path / "gestures")
    (gesture_project / "packages").mkdir()
    (gesture_project / "packages/model-7.n6fw").symlink_to("../keys/signing.pem")
    with open_studio(gesture_tool) as studio:

        def download(query):
            status, body = studio.request("GET", f"/api/download?{query}")
            assert b"PRIVATE KEY" not in body
            return status, body

        archive = zipfile.ZipFile(io.BytesIO(download("kind=arduino")[1]))
        assert {name: archive.read(name) for name in archive.namelist()} == {
            str(path.relative_to(tmp_path)): path.read_bytes()
            for path in folder.rglob("*")
            if path.is_file()
        }
        for kind in ["", "motion_tflite", "../keys/signing.pem"]:
            assert download(f"kind={kind}")[0] == 400
        for version in ["7", "../../keys/signing.pem"]:
            assert download(f"kind=package&version={version}")[0] == 409
        assert studio.get("releases") == {
            "packages": [],
            "targets": ANY,
            "next_version": 1,
            "has_private_key": True,
            "has_public_key": True,
        }
        for version in ["", "0", "1.5", "-1", str(1 << 32)]:
            assert "version" in studio.post(f"job?version={version}", 400, name="package")
        studio.post("job?version=1", name="package")
        assert "has not passed `hil`" in studio.finish()["log"]

        configure(gesture_project, gates={"quantization_loss": -1})
        status, body = download("kind=tflite")
        assert status == 409 and b"quantization_loss" in body
        configure(gesture_project, gates={"quantization_loss": 1}, decision={"enter": 0.5})
        status, body = download("kind=tflite")
        assert status == 409 and b"not up to date" in body


def test_the_next_version_follows_packages_that_are_not_on_record(gesture_tool, gesture_project):
    """Release 0.1 kept no record."""
    gesture_tool("keygen")
    gesture_tool("package", "model", "--version", 3, "--unchecked", "-o", "field.n6fw")
    shutil.rmtree(gesture_project / "keys/signed")
    with open_studio(gesture_tool) as studio:
        assert studio.get("releases")["next_version"] == 4


def test_a_worse_model_is_packaged_only_on_request(janken_fast, browser, gesture_project):
    tool = janken_fast.within(gesture_project)
    tool("keygen")
    tool("package", "model", "--version", 1, "--unchecked", "--target", "host", "-o", "1.n6fw")
    shutil.copy(gesture_project / "build/model.tflite", gesture_project / "own.tflite")
    configure(gesture_project, model="own.tflite", classes=["none", "paper", "scissors", "rock"])
    tool("build")
    tool("hil", "--port", "host", "--frames", 12)
    with open_studio(tool) as studio, open_page(browser, studio.url + "#deploy") as page:
        latest = studio.get("runs")[-1]["id"]
        for other in ["1.n6fw", "previous", latest[:6]]:
            assert studio.request("GET", f"/api/compare?a={other}&b={latest}")[0] == 409
            assert "no such run" in studio.post("name", 409, id=other, name="a")

        page.get_by_role("button", name="Package", exact=True).click()
        page.get_by_role("button", name="See the comparison").click()
        expect(page.locator("#broken .thumb").first).to_be_visible()
        go_to(page, "Deploy")
        page.get_by_role("button", name="Package it all the same").click()
        expect(page.get_by_role("row", name="Version 2")).to_contain_text("this one")


def test_a_dropped_file_opens_import_with_every_option(janken, browser, tmp_path):
    janken("init", tmp_path)
    options = set(re.findall(r"^ +--([\w-]+)", janken("import", "--help").stdout, re.MULTILINE))
    (file := tmp_path / "a.csv").write_text("1")
    with open_studio(janken.within(tmp_path)) as studio, open_page(browser, studio.url) as page:
        expect(page.get_by_role("heading", level=1)).to_have_text("Live")
        drop = {
            "x": 600,
            "y": 300,
            "data": {"items": [], "files": [str(file)], "dragOperationsMask": 1},
        }
        session = page.context.new_cdp_session(page)
        for step in ["dragEnter", "dragOver", "drop"]:
            session.send("Input.dispatchDragEvent", {"type": step, **drop})
        expect(page.locator(".note.bad")).to_contain_text("a.csv")
        offered = {text[2:] for text in page.locator(".option small").all_inner_texts()}
    assert offered == options - {"dry-run", "json", "help"}


def test_runs_are_drawn_at_their_own_size_after_the_sensor_changed(janken_fast, panel_project):
    configure(panel_project, sensor={"width": 54, "height": 42})
    with open_studio(janken_fast.within(panel_project)) as studio:
        a, b = studio.get("runs")
        frames = studio.get("compare", a=a["id"], b=b["id"])["measures"][0]
    assert frames["source"] == "simulated frames"
    picture = (frames["fixed"]["shown"] + frames["broken"]["shown"])[0]["picture"]
    png = base64.b64decode(picture.split(",")[1])
    assert struct.unpack_from(">II", png, 16) == (8, 8)
