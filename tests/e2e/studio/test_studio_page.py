"""The studio's page and the report, in headless Chromium."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from support.projects import TINY_NETWORK, configure, draw, lower_gates
from support.studio import go_to, open_page, open_studio

MARKUP = "<img src=x onerror=alert(1)>"
PERSON = "<!--<script>\"'&amp;"


def test_from_an_empty_project_to_a_recognised_gesture(janken_fast, browser, tmp_path):
    janken_fast("init", tmp_path)
    configure(
        tmp_path, synth={"frames": 4000}, augment={"epoch_samples": 4000}, train={"epochs": 5}
    )
    lower_gates(tmp_path)
    with (
        open_studio(janken_fast.within(tmp_path)) as studio,
        open_page(browser, studio.url) as page,
    ):
        press = page.keyboard.press
        page.get_by_role("button", name="Use the emulated board").click()
        expect(page.get_by_text("The board has no model yet")).to_be_visible()
        press("5")
        expect(page.get_by_text("No recordings yet")).to_be_visible()

        press("3")
        page.get_by_label("Person").fill("kim")
        press("Enter")
        press("p")
        press("Space")
        expect(page.locator(".recording")).to_contain_text(re.compile(r"paper([3-9]|\d\d) of 25"))
        press("Space")
        expect(page.locator("#record")).to_contain_text("Record")
        frames = studio.summary()["data"]["frames"]
        recorded = studio.get("frames", limit=25)["frames"]
        assert [(each["person"], each["label"]) for each in recorded] == [("kim", 2)] * frames
        # An emulated board's frames are simulated, so they cover nothing.
        assert studio.summary()["data"]["coverage"]["all"]["frames"] == [0, 0, 0, 0]

        press("5")
        thumbs = page.locator(".thumb")
        expect(thumbs).to_have_count(frames)
        press("Shift+ArrowRight")
        press("x")
        expect(page.locator(".thumb.excluded")).to_have_count(2)
        press("u")
        expect(page.locator(".thumb.excluded")).to_have_count(0)

        press("6")
        page.get_by_role("button", name="Build").click()
        expect(page.get_by_role("img", name="loss by epoch")).to_be_visible()
        page.get_by_role("button", name="of rock taken for rock").first.click()
        expect(page.locator("#cell .thumb").first).to_be_visible()
        page.get_by_role("button", name="Show float").click()
        expect(page.get_by_text("Confusion, float")).to_be_visible()

        assert page.evaluate("scrollY") > 0
        press("2")
        expect(page.get_by_role("button", name="Play a round")).to_be_visible()
        assert page.evaluate("scrollY") == 0
        press("p")
        expect(page.locator("#decision")).to_have_text("paper")
        for finger in ["Thumb", "Index", "Middle", "Ring", "Little"]:
            page.get_by_role("slider", name=finger).press("End")
        expect(page.locator("#decision")).to_have_text("rock")
        press("Space")
        expect(page.get_by_text("Your rock against its")).to_be_visible()

        press("9")
        page.get_by_role("button", name="Count instructions").click()
        expect(page.get_by_role("columnheader", name="Instructions")).to_be_visible()
        page.get_by_role("button", name="Check the board").click()
        expect(page.get_by_text("equals the host on 100 frames")).to_be_visible()
        expect(page.get_by_role("columnheader", name="Slot A")).to_be_visible()


@pytest.fixture(scope="module")
def oddly_named_project(janken_fast, tmp_path_factory):
    """A built project whose class and person would be markup, if they were let."""
    place, random = tmp_path_factory.mktemp("names"), np.random.default_rng(0)
    shapes = {"none": "none", MARKUP: "disc", "__proto__": "bar"}
    janken_fast("init", place / "project", "--classes", ",".join(shapes), "--recipe", "classic")
    configure(place / "project", network=TINY_NETWORK)
    lower_gates(place / "project")
    project = janken_fast.within(place / "project")
    for number, person in enumerate([PERSON, "b", "c"]):
        for label, shape in shapes.items():
            (folder := place / str(number) / label).mkdir(parents=True)
            np.save(folder / "frames.npy", [draw(shape, random) for _ in range(20)])
        project("import", place / str(number), "--person", person)
    project("build")
    return place / "project"


def assert_names_are_text(page):
    expect(page.locator(".tag:visible, .scores span", has_text=MARKUP).first).to_be_visible()
    assert page.locator("img[src=x]").count() == 0


def test_names_stay_text_and_the_theme_follows_the_system(janken, browser, oddly_named_project):
    with (
        open_studio(janken.within(oddly_named_project), "--port", "host") as studio,
        open_page(browser, studio.url, color_scheme="dark") as page,
    ):
        for view in ["Setup", "Live", "Train", "Tune", "Data", "Capture"]:
            go_to(page, view)
            assert_names_are_text(page)
        expect(page.get_by_role("rowheader", name=PERSON)).to_be_visible()
        expect(page.locator("body")).to_have_css("background-color", "rgb(15, 17, 23)")
        page.get_by_role("button", name="Light").click()
        expect(page.locator("body")).to_have_css("background-color", "rgb(244, 245, 248)")


def test_the_report_stands_alone(janken, browser, oddly_named_project, tmp_path):
    project, file = janken.within(oddly_named_project), tmp_path / "review.html"
    project("report", "-o", file)
    assert MARKUP not in file.read_text() and PERSON not in file.read_text()
    accuracy = project.json("eval")["balanced_accuracy"]
    with open_page(browser, file.as_uri()) as page:
        assert_names_are_text(page)
        expect(page.locator(".tile b").first).to_have_text(f"{100 * accuracy:.1f}%")
        expect(page.get_by_role("rowheader", name=PERSON).first).to_be_visible()
        expect(page.get_by_text("The arena over time")).to_be_visible()
        page.locator(".matrix button").first.click()
        expect(page.locator("#cell img").first).to_have_js_property("naturalWidth", 54)


def test_the_report_of_an_empty_project_says_what_to_do(janken, browser, tmp_path):
    janken("init", tmp_path)
    janken.within(tmp_path)("report")
    with open_page(browser, (tmp_path / "build/report.html").as_uri()) as page:
        expect(page.get_by_text("janken build")).to_be_visible()
