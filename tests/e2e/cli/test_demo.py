"""`demo`: the whole chain, on simulated hands and on recordings."""

import json

from support.projects import configure, lower_gates, shapes_project


def test_without_data_it_ends_in_a_confirmed_update_and_says_simulated(janken_fast, tmp_path):
    # A demo folder that is there already is used as it is, which lets this test train briefly.
    project = tmp_path / "a demo"
    janken_fast("init", project, "--motions", "swipe_left,swipe_right")
    (project / ".demo").touch()
    configure(project, train={"epochs": 1}, motion={"minutes": 60, "epochs": 6})
    lower_gates(project)
    configure(project, gates={"accuracy": 0.5, "quantization_loss": 0.1})

    text = janken_fast("demo", project.name, cwd=tmp_path).stdout
    assert list(tmp_path.iterdir()) == [project] and (project / "build/model.n6fw").is_file()
    assert "frames of simulated hands" in text and "Press swipe_left" in text
    assert "board equals host on 200 frames" in text


def test_it_runs_again_without_building(janken_fast, motions_project):
    project = motions_project
    (project / ".demo").touch()
    configure(project, decision={"pause_ms": 100})
    assert janken_fast.json("demo", project)["steps"]["build"]["ran"] == ["quantize", "compile"]
    again = janken_fast.json("demo", project)
    assert again["steps"]["build"]["ran"] == []
    assert again["steps"]["update"]["slots"]["model"]["version"] == 2
    assert (again["simulated"], again["mismatches"]) == (True, 0)
    assert again["flash_bytes"] == (project / "build/model.jkm").stat().st_size
    assert again["instructions"] > again["steps"]["build"]["macs"] / 16


def test_with_recordings_it_scores_those(janken, janken_fast, tmp_path):
    project = shapes_project(janken_fast, tmp_path)
    assert "did not make" in janken.fails("demo", project)
    (project / ".demo").touch()
    # The project has a `data` of its own, which must not be mistaken for this one.
    (tmp_path / "recordings").rename(tmp_path / "data")
    run = janken("demo", project.name, "--data", "data", "--json", cwd=tmp_path)
    assert "current folder" not in run.stderr
    result = json.loads(run.stdout)
    assert (result["simulated"], result["frames"], result["mismatches"]) == (False, 36, 0)
    assert result["steps"]["import"]["added"] == 0


def test_a_recipe_is_never_ignored_and_a_wrong_one_marks_no_folder(janken, tmp_path):
    assert "hand" in janken("demo", tmp_path, "--recipe", "hands", status=2).stderr
    janken("init", tmp_path)
    assert "did not make" in janken.fails("demo", tmp_path)
    (tmp_path / ".demo").touch()
    assert "demo of the hand recipe" in janken.fails("demo", tmp_path, "--recipe", "classic")


def test_absent_recordings_stop_it_before_it_makes_anything(janken, tmp_path):
    assert "nowhere" in janken.fails("demo", "--data", "nowhere", cwd=tmp_path)
    assert list(tmp_path.iterdir()) == []
