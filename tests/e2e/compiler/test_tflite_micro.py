"""TFLite Micro is the second judge. docs/operators.md lists where it differs from the first."""

import platform

import numpy as np
import pytest

from support import random_layers as layers
from support import random_networks as networks
from support.tflite_files import EVERY_KERNEL_SET, Graph, Reference, on_core

if platform.machine() != "x86_64":
    pytest.skip("tflite-micro is published for x86-64 alone", allow_module_level=True)

from support.tflite_micro import run_on_micro

SAME_UNARY = "ABS HARD_SWISH LEAKY_RELU LOGISTIC QUANTIZE RELU RSQRT TANH"


def differences(janken, folder, model, seed):
    """The largest for each output, or None if TFLite Micro refuses the model."""
    inputs = Reference(model).random_inputs(np.random.default_rng(seed), 3)
    expected = run_on_micro(model, inputs)
    if expected is None:
        return None
    (folder / "model.tflite").write_bytes(model)
    for i, values in enumerate(inputs):
        np.save(folder / f"in{i}.npy", values)
    files = [f"--input=in{i}.npy" for i in range(len(inputs))]
    files += [f"--output=out{i}.npy" for i in range(len(expected))]
    janken("run", "model.tflite", *files, cwd=folder)
    ours = (np.load(folder / f"out{i}.npy").ravel() for i in range(len(expected)))
    return [np.abs(np.float64(a) - b.ravel()).max() for a, b in zip(ours, expected, strict=True)]


@pytest.mark.parametrize("name", sorted(set(layers.LAYERS) - {"atrous_conv", "unary"}))
def test_random_layers_equal_tflite_micro(janken_fast, tmp_path, name):
    models = [networks.side_by_side(Graph(seed), name, 1) for seed in range(12)]
    results = [differences(janken_fast, tmp_path, model, 0) for model in models]
    judged = [max(result) for result in results if result is not None]
    assert len(judged) >= 4 and max(judged) == 0


def test_division_which_tensorflow_lacks_in_int8(janken_fast, tmp_path):
    """Both judges fail on a divisor of 0, and shift by more than 31 for a quotient near 0."""
    g, values, inputs = Graph(4), np.arange(-128, 128, dtype=np.int8), []
    for _ in range(8):
        a, b = (g.input((256, 256), layers.any_quant(g)) for _ in range(2))
        y = g.tensor(a.shape, layers.quant_near(g, a.scale / b.scale / 300))
        g.output(g.op("DIV", [a, b], y, "Div", **layers.activation(g)))
        divisors = np.where(values == b.zero_point, ~values, values)
        inputs += [grid[None] for grid in np.meshgrid(values, divisors)]
    model = g.to_bytes()
    (tmp_path / "model.tflite").write_bytes(model)
    for i, grid in enumerate(inputs):
        np.save(tmp_path / f"in{i}.npy", grid)
    files = [f"--input=in{i}.npy" for i in range(16)] + [f"--output=out{i}.npy" for i in range(8)]
    for cpu in EVERY_KERNEL_SET:
        janken_fast("run", "model.tflite", *files, *on_core(cpu), cwd=tmp_path)
        for i, expected in enumerate(run_on_micro(model, inputs)):
            np.testing.assert_array_equal(
                np.load(tmp_path / f"out{i}.npy").ravel(), expected.ravel()
            )


def every_value(name):
    g = Graph(2)
    for _ in range(6):
        g.output(layers.unary(g, g.input([2048], layers.any_quant(g)), name))
    return g.to_bytes()


@pytest.mark.parametrize("name", SAME_UNARY.split())
def test_functions_of_one_element_equal_tflite_micro(janken_fast, tmp_path, name):
    assert differences(janken_fast, tmp_path, every_value(name), 2) == [0] * 6
