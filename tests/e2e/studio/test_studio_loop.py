"""From an empty folder to an updated board, in headless Chromium alone."""

import json
import re
import zipfile

import numpy as np
from playwright.sync_api import expect

from support.projects import configure, gesture_frame, lower_gates
from support.studio import go_to, open_page, open_studio
from support.waiting import until


def settings_of(project):
    return json.loads((project / "janken.json").read_text())


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def make_project(page, project):
    expect(page.get_by_role("heading", level=1)).to_have_text("New project")
    for name in ["scissors", "tap"]:
        press(page, name)
    page.get_by_label("A posture of your own").fill("call")
    press(page, "Make the project")
    expect(page.locator("#next")).to_contain_text("Pose or record “call”")
    made = settings_of(project)
    assert (made["classes"], made["motions"]) == (["none", "rock", "paper", "call"], ["tap"])


def pose_a_class(page, project):
    for finger in ["Index", "Middle", "Ring"]:
        page.get_by_role("slider", name=finger).press("End")
    expect(page.locator("#description")).to_contain_text("ring folded")
    press(page, "Save the posture")
    expect(page.locator("#next")).to_contain_text("Build a model")
    assert settings_of(project)["postures"]["call"] == {
        **dict.fromkeys(["thumb", "little"], "straight"),
        **dict.fromkeys(["index", "middle", "ring"], "folded"),
    }
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="tap").click()
    press(page, "Remove")
    expect(page.get_by_role("button", name="tap")).to_have_count(0)


def import_a_folder(page, project, folder):
    random = np.random.default_rng(0)
    for person in ["kim", "lee", "max", "noor"]:
        for theirs, ours in {"stone": "rock", "none": "none"}.items():
            (place := folder / person / theirs).mkdir(parents=True)
            np.save(place / "frames.npy", [gesture_frame(ours, random) for _ in range(12)])
    go_to(page, "Import")
    page.locator("#folder").set_input_files(folder)
    expect(page.locator(".note.bad")).to_contain_text(re.compile("^old/kim/stone/frames.npy"))
    page.locator(".option.named", has_text="--map").get_by_role("textbox").fill("stone=rock")
    page.keyboard.press("Enter")
    expect(page.get_by_role("row", name="lee")).to_have_text("lee1212··")
    assert not (project / "data/raw").exists()
    press(page, "Store 96 frames")
    expect(page.get_by_text("Added 96 frames")).to_be_visible()


def build(page):
    go_to(page, "Train")
    press(page, "Build")
    expect(page.get_by_text("The model has passed its gates")).to_be_visible()


def filter_frames(page):
    go_to(page, "Data")
    page.get_by_label("part").select_option("test")
    expect(page.locator(".thumb .part")).to_have_text(["test"] * 24)
    page.get_by_label("crop").select_option("empty")
    expect(page.locator(".thumb .tag")).to_have_text(["none"] * 12)
    expect(page.locator(".thumb img").nth(1)).to_have_js_property("naturalWidth", 32)


def tune(page, project):
    go_to(page, "Tune")
    hits = page.locator(".figures b").first
    expect(hits).to_have_text(re.compile(r"^[\d.]+%$"))
    before = settings_of(project)
    page.get_by_role("slider", name="enter", exact=True).fill("0.4")
    expect(hits).to_contain_text("was")
    tried = hits.inner_text().split("%")[0]
    press(page, "Save")
    expect(page.locator("#next")).to_contain_text("out of date")
    assert settings_of(project) == {**before, "decision": {**before["decision"], "enter": 0.4}}
    build(page)
    expect(page.get_by_text(f"{tried}% hit").first).to_be_visible()


def compare(page, tool):
    go_to(page, "History")
    expected = tool.json("compare")
    expect(page.locator("#comparison .note")).to_have_text(expected["conclusion"])
    held = next(
        i
        for i, each in enumerate(expected["measures"])
        if each["fixed"] and "held" in each["source"]
    )
    page.locator(f"#measure-{held}").click()
    fixed = expected["measures"][held]["fixed"]
    count = min(len(fixed), 48)
    fixed = [fixed[i * len(fixed) // count] for i in range(count)]
    expect(page.locator("#fixed .tag")).to_have_text([each["label"] for each in fixed])
    expect(page.locator("#fixed img").first).to_have_js_property("naturalWidth", 54)
    page.get_by_label(f"Name of {expected['b']['id']}").fill("<b>eager")
    page.keyboard.press("Enter")
    until(lambda: tool.json("runs")["runs"][-1]["name"] == "<b>eager")


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path()


def ship(page, project):
    go_to(page, "Deploy")
    tflite = downloaded(page, "model.tflite")
    assert tflite.read_bytes() == (project / "build/model.tflite").read_bytes()
    library = zipfile.ZipFile(downloaded(page, "Download the library"))
    assert "gestures/CMakeLists.txt" in library.namelist()
    for done, name in enumerate(["Check the board", "Make a key", "Package", "Update the board"]):
        expect(page.locator(".procedure .done")).to_have_count(done)
        press(page, name)
    expect(page.get_by_text("on the board", exact=True)).to_be_visible()
    package = downloaded(page, "Download")
    assert package.read_bytes() == (project / "packages/model-1.n6fw").read_bytes()


def ship_the_first_run(page, tool):
    first = tool.json("runs")["runs"][0]
    page.get_by_label("Model to ship").select_option(first["id"])
    expect(page.locator(".procedure .done")).to_have_count(1)  # the key
    press(page, "Check the board")
    expect(page.get_by_text("This run passed on host")).to_be_visible()
    press(page, "Package")
    anyway = page.get_by_role("button", name="Package it all the same")
    expect(anyway.or_(page.locator("#download-2"))).to_be_visible()
    if anyway.is_visible():
        anyway.click()
    expect(page.locator("#download-2")).to_be_visible()
    assert tool.json("runs", "show", "packages/model-2.n6fw")["runs"][0]["id"] == first["id"]


def test_from_an_empty_folder_to_an_updated_board(janken_fast, browser, tmp_path):
    (project := tmp_path / "panel").mkdir()
    tool = janken_fast.within(project)
    with (
        open_studio(tool, "--port", "host") as studio,
        open_page(browser, studio.url, viewport={"width": 1366, "height": 768}) as page,
    ):
        make_project(page, project)
        configure(project, train={"epochs": 3})
        configure(project, synth={"frames": 1500}, augment={"epoch_samples": 3000})
        lower_gates(project)
        pose_a_class(page, project)
        import_a_folder(page, project, tmp_path / "old")
        build(page)
        filter_frames(page)
        tune(page, project)
        compare(page, tool)
        ship(page, project)
        ship_the_first_run(page, tool)
        assert "no such run" in studio.post("job", 409, name="hil", run="packages/model-1.n6fw")
        built = studio.summary()["model"]["sha256"]
    slot = tool.json("update", "--port", "host")["slots"]["model"]
    assert (slot["version"], slot["model_sha256"]) == (1, built)
