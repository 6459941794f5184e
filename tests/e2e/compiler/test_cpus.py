"""--cpu, and the project's setting of the same name."""

import json

import numpy as np
import pytest

from support import random_networks as networks
from support.tflite_files import EVERY_KERNEL_SET, Graph, Reference, on_core

CORES = {
    "cortex-m4": "mps2-an386",
    "cortex-m7": "mps2-an500",
    "cortex-m33": "mps2-an505",
    "cortex-m0plus": "mps2-an385",
}


@pytest.fixture
def model(tmp_path):
    path = tmp_path / "model.tflite"
    path.write_bytes(networks.side_by_side(Graph(1), "conv", 3))
    return path


@pytest.mark.parametrize("compiler", ["clang", "gcc"])
@pytest.mark.parametrize("cpu", CORES)
def test_each_core_counts_every_layer(janken, model, cpu, compiler):
    run = ["run", model, "--cpu", cpu, "--port", "emu", "--profile"]
    result = janken.json(*run, env={"JANKEN_FIRMWARE": compiler})
    assert result["cpu"] == cpu
    assert all(layer["instructions"] > layer["macs"] / 2 for layer in result["layers"])
    assert 0 < result["stack_bytes"] < 2000


def test_a_compiled_model_runs_on_its_own_core_and_on_every_other(janken, model, tmp_path):
    reference = Reference(model.read_bytes())
    inputs = reference.random_inputs(np.random.default_rng(0), 2)
    files = [f"--output={tmp_path / 'y.npy'}"]
    for i, values in enumerate(inputs):
        np.save(tmp_path / f"x{i}.npy", values)
        files.append(f"--input={tmp_path / f'x{i}.npy'}")

    compiled = tmp_path / "model.jkm"
    for own in "cortex-m55", "cortex-m7":
        janken("compile", model, "--cpu", own, "-o", compiled)
        assert janken.json("inspect", compiled)["cpu"] == own
        assert janken.json("run", compiled, *files, "--port", "emu")["cpu"] == own
        for other in EVERY_KERNEL_SET:
            (tmp_path / "y.npy").unlink()
            janken("run", compiled, *files, *on_core(other))
            np.testing.assert_array_equal(np.load(tmp_path / "y.npy"), reference.run(inputs)[0])


@pytest.mark.parametrize("command", [["init"], ["inspect"], ["run"], ["compile", "-o", "x.jkm"]])
def test_an_unknown_core_is_refused_with_the_choices(janken, model, command):
    message = janken(*command, model, "--cpu", "m4", status=2).stderr
    assert '"m4"' in message
    assert all(cpu in message for cpu in CORES)


def test_init_writes_the_core(janken, tmp_path):
    janken("init", tmp_path / "p", "--cpu", "cortex-m33")
    assert json.loads((tmp_path / "p/janken.json").read_text())["cpu"] == "cortex-m33"


def test_a_project_is_built_and_checked_on_its_core(janken_fast, gesture_project):
    janken = janken_fast.within(gesture_project)
    janken("compile", "--cpu", "cortex-m4")
    assert json.loads((gesture_project / "janken.json").read_text())["cpu"] == "cortex-m4"
    result = janken.json("hil", "--port", "emu", "--frames", 20, "--profile")
    assert (result["passed"], result["board"]) == (True, CORES["cortex-m4"])
    assert result["stages"]["network"]["instructions"] > 0

    # Updates need the an547's flash, and it runs the same file.
    janken("keygen")
    janken("package", "model", "--version", 2, "-o", gesture_project / "model.n6fw")
    janken("update", gesture_project / "model.n6fw", "--port", "emu")
