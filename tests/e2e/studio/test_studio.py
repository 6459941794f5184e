"""The studio's server: its guards, its summary, and sharing a project with other commands."""

import base64
import fcntl
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support.projects import GESTURES, configure, gesture_frame
from support.studio import open_studio, serving
from support.waiting import until


@pytest.fixture(scope="module")
def unchanged_project(built_gestures, tmp_path_factory):
    """The project of the `studio` fixture."""
    return shutil.copytree(built_gestures, tmp_path_factory.mktemp("studio") / "project")


@pytest.fixture(scope="module")
def studio(janken, unchanged_project):
    """For tests that change nothing."""
    with open_studio(janken.within(unchanged_project)) as running:
        yield running


def recorded_files(folder):
    return {path: path.read_bytes() for path in (folder / "data/raw").rglob("*") if path.is_file()}


def test_it_listens_on_loopback_alone(studio):
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    listening = [
        row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{studio.port:04X}")
    ]
    assert listening == [f"0100007F:{studio.port:04X}"]


def test_a_port_that_is_taken_is_reported(janken, unchanged_project, studio):
    assert "--listen" in janken.within(unchanged_project).fails(
        "studio", "--listen", studio.port, "--port", unchanged_project / "none"
    )


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Host": "localhost.example.test"},
        {"Host": "127.0.0.1:80.example.test"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_sites_are_refused(studio, headers):
    assert studio.request("GET", "/api/status", headers=headers)[0] == 403
    headers = {"Content-Type": "application/json", **headers}
    assert studio.request("POST", "/api/cancel", "{}", headers)[0] == 403


def test_its_own_page_is_answered_under_either_name(studio):
    for host in [f"127.0.0.1:{studio.port}", "localhost:9000", "LOCALHOST:9000"]:
        assert (
            studio.request("GET", "/", headers={"Host": host, "Origin": f"http://{host}"})[0] == 200
        )


ROUTES = [
    *[("GET", f"/{name}") for name in ["", "index.html", "app.js", "style.css", "icon.svg", "x"]],
    *[
        ("GET", f"/api/{name}")
        for name in ["status", "live", "history", "summary", "frames", "cell", "report", "replay"]
    ],
    *[
        ("POST", f"/api/{name}")
        for name in ["board", "job", "cancel", "edit", "replay", "upload/replay"]
    ],
    *[("GET", f"/api/{name}") for name in ["setup", "releases", "download", "runs", "compare"]],
    *[
        ("POST", f"/api/{name}")
        for name in [
            "init",
            "settings",
            "posture",
            "batch",
            "upload/file",
            "import",
            "tune",
            "name",
        ]
    ],
    ("HEAD", "/"),
    ("DELETE", "/"),
]


def test_every_route_needs_the_whole_secret(studio):
    secret, as_json = studio.secret, {"Content-Type": "application/json"}
    last_wrong = secret[:-1] + ("1" if secret[-1] == "0" else "0")
    for prefix in ["", "/", f"/{secret[:-1]}", f"/{secret}0", f"/{last_wrong}", f"/x/{secret}"]:
        for method, path in ROUTES:
            response, body = studio.send(method, prefix + path, None, as_json)
            assert response.status == 403 and secret.encode() not in body


def test_the_secret_is_new_each_run_and_stays_in_the_address(janken, unchanged_project, studio):
    with open_studio(janken.within(unchanged_project)) as other:
        assert len(other.secret) == 32 and other.secret != studio.secret
        assert other.send("GET", f"/{studio.secret}/")[0].status == 403
    studio.summary()
    for path in ["/", "/app.js", "/api/status", "/api/report"]:
        response, body = studio.send("GET", f"/{studio.secret}{path}")
        assert (response.status, response.getheader("Referrer-Policy")) == (200, "no-referrer")
        assert response.getheader("Set-Cookie") is None and studio.secret.encode() not in body


def test_no_file_is_served(gesture_tool):
    gesture_tool("keygen")
    with open_studio(gesture_tool) as studio:
        for path in ["keys/signing.pem", "janken.json", "../project/janken.json", "%2e%2e/x", "/"]:
            assert studio.request("GET", f"/{path}")[0] == 404


def test_bad_requests_are_refused(studio):
    as_json = {"Content-Type": "application/json"}
    assert studio.request("POST", "/api/cancel", "{}", {"Content-Type": "text/plain"})[0] == 415
    assert (
        studio.request("POST", "/api/edit", None, {**as_json, "Content-Length": "999999"})[0] == 413
    )
    assert studio.request("DELETE", "/api/edit")[0] == 405
    assert studio.request("GET", "/api/cancel")[0] == 404
    for body in ["", "[]", "{", b'{"a": "\xff"}']:
        assert studio.request("POST", "/api/edit", body, as_json)[0] == 400
    assert studio.request("POST", "/api/cancel", '{"a":' * 65 + "0" + "}" * 65, as_json)[0] == 400
    studio.post("edit", 400, action="relabel", label="lizard", targets=["a"])
    studio.post("edit", 400, action="exclude", targets=[1])
    studio.post("job", 400, name="bootstrap")
    studio.post("board", 400, command="connect", to="elsewhere")
    studio.post("board", 400, command="pose", pose={"thumb": "up"})
    assert "no board" in studio.post("board", 409, command="start")
    studio.summary()
    assert studio.get("frames", offset=-1, limit=5)["frames"] == []
    assert studio.get("cell", label=99, predicted=-1)["total"] == 0


def test_its_figures_are_the_commands(janken_fast, unchanged_project, studio):
    summary, score = studio.summary(), janken_fast.within(unchanged_project).json("eval")
    assert summary["test"]["int8"]["confusion"] == score["confusion"]
    as_float = summary["contract"]["float_test_macro_accuracy"]
    assert summary["test"]["float"]["balanced_accuracy"] == pytest.approx(as_float)
    for label, row in enumerate(score["confusion"]):
        assert [studio.get("cell", label=label, predicted=i)["total"] for i in range(4)] == row
    layers = janken_fast.json("inspect", unchanged_project / "build/model.jkm")["layers"]
    for key in ["macs", "live_bytes"]:
        assert [each[key] for each in summary["model"]["layers"]] == [each[key] for each in layers]


def test_coverage_says_what_is_missing(janken, tmp_path):
    janken("init", folder := tmp_path / "project")
    project, random = janken.within(folder), np.random.default_rng(0)
    with open_studio(project) as studio:
        assert [step["label"] for step in studio.summary()["data"]["coverage"]["next"]] == [
            0,
            1,
            2,
            3,
        ]
        for label in GESTURES[:3]:
            (place := tmp_path / "new/kim" / label).mkdir(parents=True)
            np.save(place / "frames.npy", [gesture_frame(label, random) for _ in range(4)])
        project("import", tmp_path / "new")
        coverage = studio.summary()["data"]["coverage"]
    assert [(row["name"], row["frames"]) for row in coverage["people"]] == [("kim", [4, 4, 4, 0])]
    near = [row["frames"] for row in coverage["distances"] if row["name"][:3] in ("300", "400")]
    assert np.sum(near, axis=0).tolist() == [0, 4, 4, 0]
    assert '"scissors"' in coverage["next"][0]["text"]
    assert "another person" in coverage["next"][1]["text"]


def test_a_mislabel_comes_first_and_edits_can_be_undone(gesture_tool, gesture_project):
    before = recorded_files(gesture_project)
    with open_studio(gesture_tool) as studio:
        studio.summary()
        query = {"class": "rock", "person": "c", "show": "recorded"}
        rocks = studio.get("frames", limit=99, **query)
        assert rocks["total"] == 12 and {frame["person"] for frame in rocks["frames"]} == {"c"}
        victim = max(rocks["frames"], key=lambda frame: frame["scores"][1])
        picture = Image.open(io.BytesIO(base64.b64decode(victim["picture"].split(",")[1])))
        assert picture.size == (54, 42)

        studio.post("edit", action="relabel", label="none", targets=[victim["id"]])
        studio.summary()
        first = studio.get("frames", limit=1)["frames"][0]
        assert (first["id"], first["label"], first["predicted"]) == (victim["id"], 0, 1)

        studio.post("edit", action="exclude", targets=[victim["burst"]])
        excluded = studio.summary()["data"]["excluded"]
        assert excluded == studio.get("frames", burst=victim["burst"])["total"] > 0
        assert gesture_tool.json("check")["frames"] == 240 - excluded

        studio.post("edit", action="undo")
        studio.post("edit", action="undo")
        assert "no edit" in studio.post("edit", 409, action="undo")
        studio.summary()
        assert studio.get("frames", limit=99, **query) == rocks
    assert recorded_files(gesture_project) == before


def test_it_shares_the_project_with_commands(gesture_tool, gesture_project):
    with (
        open_studio(gesture_tool, "--port", "host") as studio,
        open(gesture_project / ".lock") as lock,
    ):
        studio.live()
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        assert "another janken" in studio.post("edit", 409, action="exclude", targets=["a"])
        assert "another janken" in studio.post("board", 409, command="start")
        fcntl.flock(lock, fcntl.LOCK_UN)

        studio.post("board", command="select", label=1)
        studio.post("board", command="start", person="kim")
        with pytest.raises(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        studio.live(lambda live: live["capture"]["samples"] >= 2)
        studio.post("board", command="stop")
        samples = studio.get("live")["capture"]["samples"]
        assert gesture_tool.json("check")["frames"] == 240 + samples
        studio.post("board", command="undo")
        data = studio.summary()["data"]
        assert data["excluded"] == data["simulated"] == samples


def test_a_build_can_be_cancelled_and_a_failure_is_told(gesture_tool, gesture_project):
    configure(gesture_project, train={"epochs": 5000, "patience": 0})
    (gesture_project / "build/history.json").unlink()
    with open_studio(gesture_tool) as studio:
        studio.post("job", name="build")
        assert "still running" in studio.post("job", 409, name="hil")
        until(lambda: studio.get("history"))
        studio.post("cancel")
        assert studio.finish()["state"] == "cancelled"

        settings = (gesture_project / "janken.json").read_text()
        (gesture_project / "janken.json").write_text("{")
        studio.post("job", name="build")
        job = studio.finish()
        assert job["state"] == "failed" and "janken.json" in job["log"]
        until(lambda: "janken.json" in studio.get("status")["fault"])
        (gesture_project / "janken.json").write_text(settings)
        assert studio.summary()["data"]["frames"] == 240 and not studio.get("status")["fault"]


def test_it_lends_the_board_to_hil(gesture_tool, gesture_project):
    with open_studio(gesture_tool, "--port", "host") as studio:
        assert studio.live()["board"]["runs_our_model"]
        studio.post("job", name="hil")
        assert studio.finish()["state"] == "done"
        assert (
            studio.summary()["hil"]
            == json.loads((gesture_project / "build/hil.json").read_text())["passed"]
        )
        studio.live(lambda live: live["state"] == "connected")


def test_it_recovers_when_the_board_returns(janken_fast, gesture_tool, gesture_project, tmp_path):
    socket = tmp_path / "usb"
    with open_studio(gesture_tool, "--port", socket) as studio:
        for _ in range(2):
            assert "usb" in studio.live(lambda live: live["state"] == "waiting")["fault"]
            with serving(janken_fast.within(gesture_project), "emu", "--board", "host") as (
                _,
                device,
            ):
                socket.symlink_to(device)
                studio.live(lambda live: live["frame"] and "result" in live["frame"])
                studio.post("board", command="start")
                socket.unlink()
        studio.live(lambda live: live["state"] == "waiting")
        gesture_tool("check")  # the burst that broke off left no lock and no damage


def test_a_report_holds_no_paths_of_this_machine(janken_fast, gesture_project, tmp_path):
    settings = json.loads((gesture_project / "janken.json").read_text())
    settings["gates"] = {"accuracy": 1.0, "simulated_allowance": 0}
    (gesture_project / "janken.json").write_text(json.dumps(settings))
    janken_fast.fails("-C", gesture_project, "build")
    (gesture_project / "data/edits.jsonl").write_text("not an edit\n")
    janken_fast("-C", gesture_project, "report", "-o", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text()
    assert "data/edits.jsonl" in report
    assert tmp_path.name not in report
