"""Motions in the studio: the slider, events, clips, and the timeline of a replay."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from support.clips import stored_clips
from support.projects import SWIPES
from support.studio import go_to, open_page, open_studio


@pytest.fixture(scope="module")
def two_swipes(janken_fast, tmp_path_factory):
    """A file without times, of the simulated hand swiping left and then right."""
    folder = tmp_path_factory.mktemp("swipes")
    janken_fast(
        "init", folder, "--classes", "none", "--motions", ",".join(SWIPES), "--sensor", "8x8"
    )
    janken_fast.within(folder)(
        "capture", "--port", "host", "--script", "swipe_left:1,swipe_right:1"
    )
    left, right = (clip["depth_mm"] for clip in stored_clips(folder))
    rest = left[[-1] * 40]  # too long for the second stroke to be a return
    np.save(folder / "swipes.npy", np.concatenate([left, rest, right]))
    return folder / "swipes.npy"


def test_a_swipe_and_the_slider_work(janken_fast, browser, motions_project):
    with (
        open_studio(janken_fast.within(motions_project), "--port", "emu") as studio,
        open_page(browser, studio.url) as page,
    ):
        expect(page.locator("#place")).to_contain_text("mm")
        for name in SWIPES:
            page.get_by_role("button", name=name).click()
            expect(page.locator("#events li", has_text=name)).to_have_count(1)
            page.wait_for_timeout(1500)

        level = page.get_by_role("meter", name="Slider")
        for x_mm, wanted in [("-50", r"^[0-2]?\d$"), ("50", r"^([7-9]\d|100)$")]:
            page.get_by_role("slider", name="Right").fill(x_mm)
            expect(level).to_have_attribute("aria-valuenow", re.compile(wanted))


def test_a_clip_is_recorded_replayed_and_excluded(janken, browser, motions_alone_project):
    with (
        open_studio(janken.within(motions_alone_project), "--port", "host") as studio,
        open_page(browser, studio.url + "#capture") as page,
    ):
        page.get_by_label("Person").fill("kim")
        page.get_by_role("button", name="swipe_right").click()
        page.locator("#record").click()
        expect(page.locator(".countdown")).to_contain_text("Perform swipe_right in")
        studio.live(lambda live: live["capture"]["samples"] == 1)
        studio.post("board", command="stop")
        expect(page.get_by_role("rowheader", name="kim")).to_be_visible()
        assert [clip["label"] for clip in stored_clips(motions_alone_project)] == ["swipe_right"]

        go_to(page, "Replay")
        page.get_by_label("Clip").select_option(index=1)
        expect(page.locator(".lanes")).to_contain_text("swipe_right")
        expect(page.locator("#decision")).to_have_text("swipe_right")
        page.get_by_role("button", name="Exclude this clip").click()
        expect(page.get_by_text("Nothing is open")).to_be_visible()
        assert studio.summary()["clips"] == []


def test_a_files_timeline_has_the_events_of_replay(janken, browser, motions_project, two_swipes):
    tool = janken.within(motions_project)
    expected = tool.json("replay", two_swipes, "--rate", 10)
    assert [event["name"] for event in expected["events"] if event["name"] in SWIPES] == SWIPES
    with open_studio(tool) as studio, open_page(browser, studio.url + "#replay") as page:
        status, timeline = studio.upload("replay", two_swipes.read_bytes(), rate=10)
        assert status == 200 and {key: timeline[key] for key in expected} == expected

        page.locator("#file").set_input_files(two_swipes)
        expect(page.get_by_text("has no times")).to_be_visible()
        expect(page.locator(".timeline .event")).to_have_count(len(expected["events"]))
        last = expected["events"][-1]
        page.locator(".timeline .event").last.click()
        expect(page.locator("#moment")).to_contain_text(f"frame {last['frame']} ")
        expect(page.locator("#decision")).to_have_text(last["name"])

        page.locator("#file").set_input_files(motions_project / "janken.json")
        expect(page.locator(".note.bad")).to_contain_text("This file")


def test_replay_refuses_what_it_cannot_play(janken, motions_project, two_swipes, tmp_path):
    tool = janken.within(motions_project)
    good = two_swipes.read_bytes()
    np.save(tmp_path / "long.npy", np.resize(np.load(two_swipes), (50_001, 8, 8)))
    with open_studio(tool) as studio:
        for contents, query, status, cause in [
            (b"", {}, 409, "This file"),
            (good[:-9], {}, 409, "This file"),
            (good, {"rate": "fast"}, 400, "rate"),
            (good, {"rate": "nan"}, 400, "rate"),
            ((tmp_path / "long.npy").read_bytes(), {}, 409, "janken replay"),
        ]:
            actual, answer = studio.upload("replay", contents, **query)
            assert actual == status and cause in answer["error"]
        assert "no such clip" in studio.post("replay", 409, clip="janken.json")

        as_bytes = {"Content-Type": "application/octet-stream"}
        too_long = {**as_bytes, "Content-Length": str((64 << 20) + 1)}
        assert studio.request("POST", "/api/upload/replay", None, too_long)[0] == 413
        assert (
            studio.request("POST", "/api/upload/replay", "", {"Content-Type": "text/plain"})[0]
            == 415
        )
        assert studio.request("POST", "/api/edit", json.dumps({}), as_bytes)[0] == 415

        first, second = (studio.upload("replay", good)[1] for _ in range(2))
        assert studio.get("replay", number=second["number"], frame=0)["depth"]["width"] == 8
        for number, frame in [(first["number"], 0), (second["number"], second["frames"])]:
            assert studio.request("GET", f"/api/replay?number={number}&frame={frame}")[0] == 409


@pytest.mark.parametrize("name", ["motions_project", "motions_alone_project"])
def test_every_view_and_the_report_cover_motions(janken, browser, request, name):
    project = request.getfixturevalue(name)
    janken.within(project)("report")
    has_postures = name == "motions_project"
    with open_page(browser, (project / "build/report.html").as_uri()) as page:
        expect(page.get_by_text("Cost by layer")).to_have_count(2 if has_postures else 1)
        expect(page.get_by_text("Confusion, int8")).to_have_count(int(has_postures))
        assert not re.search("NaN|undefined", page.locator("main").inner_text())
    with open_studio(janken.within(project)) as studio, open_page(browser, studio.url) as page:
        for view in [
            "Setup",
            "Capture",
            "Import",
            "Data",
            "Train",
            "Tune",
            "History",
            "Deploy",
            "Replay",
        ]:
            go_to(page, view)
            assert not re.search("NaN|undefined", page.locator("main").inner_text())
