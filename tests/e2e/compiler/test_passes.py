"""The passes that rearrange a whole network leave every output equal to TensorFlow's."""

import json

import numpy as np
import pytest

from support import random_layers as layers
from support import random_networks as networks
from support.projects import configure, lower_gates, shapes_project
from support.tflite_files import EVERY_KERNEL_SET, Graph, assert_equals_reference


def test_idle_channels_go_without_a_trace(janken, tmp_path):
    """The full count of MACs comes from a copy in which every tensor is an output."""
    shares = []
    for seed in range(24):
        g = Graph(seed)
        model = networks.network_with_idle_channels(g, 3)
        assert_equals_reference(
            janken, tmp_path, model, seed, EVERY_KERNEL_SET if seed < 3 else [None]
        )
        thinned = janken.json("inspect", tmp_path / "model.tflite")["macs"]
        g.main.outputs = [op.outputs[0] for op in g.main.operators]
        (tmp_path / "whole.tflite").write_bytes(g.to_bytes())
        shares.append(thinned / janken.json("inspect", tmp_path / "whole.tflite")["macs"])
    assert max(shares) <= 1 and np.median(shares) < 0.85


@pytest.mark.parametrize(
    ("bias", "padding", "channels"),
    [
        (-255, layers.SAME, 4),  # the ReLU never fires
        (-254, layers.SAME, 8),  # it fires for the one greatest input
        (255, layers.VALID, 4),  # always saturated, which goes into the next bias
        (255, layers.SAME, 8),  # the same, but the padding differs from it
        (254, layers.VALID, 8),  # it leaves saturation for the one least input
    ],
)
def test_a_channel_goes_only_if_no_input_can_tell(janken, tmp_path, bias, padding, channels):
    g, unit = Graph(), (1.0, -128)
    x = g.input((1, 16, 16, 1), unit)
    weights = g.constant(np.ones((8, 1, 1, 1)), (1.0, 0), "int8")
    fields = {"strideH": 1, "strideW": 1, "fusedActivationFunction": 1}
    operands = [x, weights, g.constant([0, bias] * 4, (1.0, 0))]
    y = g.op("CONV_2D", operands, g.tensor((1, 16, 16, 8), unit), "Conv2D", **fields)

    side = 16 if padding == layers.SAME else 15
    weights = g.constant(np.tile([1, 9, -1, -8] * 2, (1, 2, 2, 1)), (0.25, 0), "int8")
    operands = [y, weights, g.constant([-2040 if bias > 0 else 0], (0.25, 0))]
    fields |= {"padding": padding, "fusedActivationFunction": 0}
    g.output(g.op("CONV_2D", operands, g.tensor((1, side, side, 1), (0.5, 0)), "Conv2D", **fields))

    inputs = [np.arange(-128, 128, dtype=np.int8).reshape(1, *x.shape)]
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 0, inputs=inputs)
    first = janken.json("inspect", tmp_path / "model.tflite")["layers"][0]
    assert first["output"]["shape"][3] == channels


@pytest.mark.parametrize("seed", range(6))
def test_large_tensors_never_exist_whole(janken, tmp_path, seed):
    assert_equals_reference(
        janken, tmp_path, networks.image_network(Graph(seed), 2), seed, EVERY_KERNEL_SET
    )

    facts = janken.json("inspect", tmp_path / "model.tflite")
    assert any(layer["output"].get("sliced") for layer in facts["layers"])
    assert facts["arena_bytes"] < max(np.prod(k["output"]["shape"]) for k in facts["layers"])
    assert [layer["steps"] for layer in facts["layers"]] == list(np.bincount(facts["step_layers"]))
    assert max(layer["live_bytes"] for layer in facts["layers"]) <= facts["arena_bytes"]


def test_a_profile_adds_the_slices_up_by_layer(janken, tmp_path):
    model = tmp_path / "model.tflite"
    model.write_bytes(networks.image_network(Graph(0), 2))
    facts, run = janken.json("inspect", model), janken.json("run", model, "--profile", "--port=emu")
    assert len(facts["step_layers"]) > len(facts["layers"])
    assert [k["name"] for k in run["layers"]] == [k["name"] for k in facts["layers"]]
    assert run["instructions"] == sum(layer["instructions"] for layer in run["layers"])
    assert all(layer["instructions"] > layer["macs"] / 16 for layer in run["layers"])


def test_hil_compares_a_gesture_model_that_runs_in_slices(janken_fast, tmp_path):
    project = shapes_project(janken_fast, tmp_path)
    settings = json.loads((project / "janken.json").read_text())
    del settings["network"]  # for the recipe's own, whose first tensors are large
    (project / "janken.json").write_text(json.dumps(settings))
    configure(project, train={"learning_rate": 0.003})
    lower_gates(project)
    tool = janken_fast.within(project)
    tool("build")
    facts = tool.json("inspect", project / "build" / "model.jkm")
    assert len(facts["step_layers"]) > len(facts["layers"])
    assert tool.json("hil", "--port", "emu")["mismatches"] == 0


@pytest.mark.parametrize("height", [1, 2, 6, 53, 54])
def test_a_whole_image_average_rounds_every_sum_as_a_pool_does(janken, tmp_path, height):
    """It runs as a mean up to 2,896 cells. Its sums here are those at and beside every tie."""
    g, cells = Graph(), height * 54
    ties = np.arange(-128, 127) * cells + cells // 2
    sums = np.concatenate([ties - 1, ties, ties + 1])
    image = (sums + np.arange(cells)[:, None]) // cells
    x = g.input((1, height, 54, len(sums)), (0.1, 5))
    fields = {"filterHeight": height, "filterWidth": 54, "strideH": 1, "strideW": 1, "padding": 1}
    g.output(layers.moved(g, "AVERAGE_POOL_2D", x, (1, 1, 1, len(sums)), (), "Pool2D", **fields))
    inputs = [np.int8(image).reshape(1, *x.shape)]
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 0, inputs=inputs)
