"""The command line and janken.json."""

import json
import re
import shutil

import pytest
from projects import configure

from tool import SAMPLES


def test_every_command_has_help(janken):
    names = re.findall(r"^  (\w+) ", janken("--help").stdout, re.MULTILINE)
    assert {"init", "import", "check", "split", "train", "build", "eval", "demo"} <= set(names)
    for name in names:
        text = janken(name, "--help").stdout
        assert f"usage: janken {name}" in text
        assert max(map(len, text.splitlines())) <= 100, name


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["biuld"], 'Did you mean "build"?'),
        (["eval", "--cross-valdate"], 'Did you mean "--cross-validate"?'),
        (["init", "x", "--sensor", "8"], "WIDTHxHEIGHT"),
        (["init", "x", "--recipe", "clasic"], 'Did you mean "classic"?'),
        (["init", "x", "--classes", "a,../b"], "no slash"),
        (["init", "x", "--classes", "a,A"], "listed twice"),
        (["init", "x", "--classes", "Öffnen,öffnen"], "listed twice"),
        (["build", "extra"], 'unexpected argument "extra"'),
        (["eval", "--worst", "many"], "whole number"),
        (["eval", "--person", "ana"], "--person describes the files at a PATH"),
        (["compile", "model.tflite"], "--output is required"),
    ],
)
def test_wrong_usage_is_status_2_and_makes_nothing(janken, tmp_path, words, expected):
    assert expected in janken.json(*words, status=2, cwd=tmp_path)["error"]
    assert list(tmp_path.iterdir()) == []


def test_outside_a_project_it_says_how_to_get_one(janken, tmp_path):
    assert "janken init" in janken.within(tmp_path).fails("build")


def test_init_never_replaces_settings(janken, tmp_path):
    janken("init", tmp_path, "--classes", "グー,パー")
    before = (tmp_path / "janken.json").read_bytes()
    assert json.loads(before)["classes"] == ["グー", "パー"]
    assert "already exists" in janken.fails("init", tmp_path)
    assert (tmp_path / "janken.json").read_bytes() == before


@pytest.mark.parametrize(
    ("sections", "expected"),
    [
        ({"trian": {}}, 'Did you mean "train"?'),
        ({"train": {"epohcs": 3}}, 'Did you mean "epochs"?'),
        ({"gates": {"accuracy": 85}}, "gates.accuracy: must be a number from 0 to 1"),
        ({"sensor": {"rotate_deg": 45}}, "0, 90, 180 or 270"),
        ({"recipe": "classic"}, "janken init"),
        ({"format": 2}, "a newer janken"),
    ],
)
def test_a_wrong_setting_stops_the_build_before_any_work(janken, tmp_path, sections, expected):
    janken("init", tmp_path)
    configure(tmp_path, **sections)
    message = janken.within(tmp_path).fails("build")
    assert "janken.json" in message
    assert expected in message
    assert not (tmp_path / "build").exists()


def test_settings_saved_on_windows_read_alike(janken, tmp_path):
    janken("init", tmp_path)
    path = tmp_path / "janken.json"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert len(janken.within(tmp_path).json("status")["stale"]) == 5


def test_broken_json_is_located(janken, tmp_path):
    (tmp_path / "janken.json").write_text('{\n  "classes": ["a", "b"],\n}')
    assert re.search("janken.json:3:.* no comma before", janken.within(tmp_path).fails("status"))


def test_the_sample_project_of_format_1_opens(janken, tmp_path):
    project = shutil.copytree(SAMPLES / "project-1", tmp_path / "project")
    assert janken.within(project).json("check")["ran"] == ["check"]
