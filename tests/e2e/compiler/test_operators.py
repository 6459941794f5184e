"""Every operator equals TensorFlow's reference kernels to the bit, on every kernel set."""

import itertools

import numpy as np
import pytest
import tensorflow as tf
from tensorflow.lite.python import schema_py_generated as schema

from support import keras_models
from support import random_layers as layers
from support import random_networks as networks
from support.tflite_files import EVERY_KERNEL_SET, Graph, assert_equals_reference, on_core, to_bytes

SHARED_MODELS = """ad01_int8 catdog_float_io hello_world_int8 hobby_har_conv1d hobby_pad_conv_tf221
    kws_cnn_s kws_ref_model mcunet_detection mcunet_vww micro_speech person_detect
    pretrainedResnet_quant rnnoise rps_classic tinymaix_mbnet96 tinymaix_mnist_dw vww_96_int8"""


@pytest.mark.parametrize("name", SHARED_MODELS.split())
def test_outside_model(janken_fast, shared, tmp_path, name):
    folder = shared / "models"
    expected = sorted(folder.glob(f"{name}.out*.npy"))
    arguments = [f"--input={path}" for path in sorted(folder.glob(f"{name}.in*.npy"))]
    assert expected
    for place in "host", "cortex-m55", "cortex-m4":
        port = on_core(place.removeprefix("host"))
        outputs = [f"--output={tmp_path / place / path.name}" for path in expected]
        janken_fast("run", folder / f"{name}.tflite", *arguments, *outputs, *port)
        for path in expected:
            got = np.load(tmp_path / place / path.name)
            np.testing.assert_array_equal(got, np.load(path), strict=True)


@pytest.mark.parametrize("name", layers.LAYERS)
def test_random_layers(janken, tmp_path, name):
    assert_equals_reference(
        janken, tmp_path, networks.side_by_side(Graph(1), name, 30), 1, EVERY_KERNEL_SET
    )


@pytest.mark.parametrize("seed", range(10))
def test_random_network(janken, tmp_path, seed):
    assert_equals_reference(
        janken, tmp_path, networks.network(Graph(seed), 20), seed, EVERY_KERNEL_SET
    )


@pytest.mark.parametrize("name", ["conv", "depthwise", "depthwise_1d", "dense", "pooled_conv"])
def test_weights_and_scales_at_their_extremes(janken, tmp_path, name):
    g = Graph(7)
    g.has_extremes = True
    model = networks.side_by_side(g, name, 40)
    assert_equals_reference(janken, tmp_path, model, 7, EVERY_KERNEL_SET)


def test_sums_at_the_limit_of_24_bits(janken, tmp_path):
    """The word packing's fast path needs sums that span less. These are on both sides of it."""
    g, inputs = Graph(8), []
    for rows, length in itertools.product([1, 4], [256, 260, 516, 520, 1000]):
        x = g.input([rows, length], (0.5, -128))
        weights = g.constant(np.full((2, length), [[127], [-127]]), (2**-10, 0), "int8")
        y = g.tensor((rows, 2), (length / 8, 0))
        g.output(g.op("FULLY_CONNECTED", [x, weights, None], y, "FullyConnected"))
        inputs.append(np.int8([np.full(x.shape, value) for value in (-128, 126, 127)]))
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 8, EVERY_KERNEL_SET, inputs)


@pytest.mark.parametrize("names", [["ADD", "SUB"] * 6, ["MUL"] * 12])
def test_each_core_s_arithmetic_on_every_pair_of_values(janken, tmp_path, names):
    g, values = Graph(9), np.arange(-128, 128, dtype=np.int8)
    for name in names:
        a, b = (g.input(shape, layers.any_quant(g)) for shape in [(256, 256), (256,)])
        g.output(layers.combine(g, name, *[a, b][:: layers.pick(g, 1, -1)]))
    inputs = [values.repeat(256).reshape(1, 256, 256), values.reshape(1, 256)] * 12
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 9, EVERY_KERNEL_SET, inputs)


@pytest.mark.parametrize("name", ["PRELU", "SQUARED_DIFFERENCE"])
def test_prelu_and_squares_on_every_pair_of_values(janken, tmp_path, name):
    """The ratios reach past both ends of each fast path."""
    g, values = Graph(9), np.arange(-128, 128, dtype=np.int8)
    for ratio in 2**-14, 2**-7, 0.3, 1, 1, 3, 2**5, 2**10:
        a, b = (g.input(shape, layers.any_quant(g)) for shape in [(256, 256), (256,)])
        scale = a.scale if name == "PRELU" else max(a.scale, b.scale) ** 2 * 200
        y = g.tensor(a.shape, layers.quant_near(g, scale * max(ratio, 2**-9 * (name != "PRELU"))))
        g.output(g.op(name, [a, b], y))
    inputs = [values.repeat(256).reshape(1, 256, 256), values.reshape(1, 256)] * 8
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 9, EVERY_KERNEL_SET, inputs)


def test_an_average_of_any_count_at_every_sum(janken, tmp_path):
    """Up to 128 cells are averaged with a multiplier. Each row here has another sum."""
    g, inputs = Graph(), []
    for cells in 1, 2, 3, 6, 9, 49, 100, 127, 128, 129:
        sums = np.arange(-128 * cells, 127 * cells + 1)
        sums = np.resize(sums[np.abs(sums % cells - cells / 2) <= 1], (770, 1))
        rows = (sums + np.arange(cells)) // cells
        inputs.append(np.int8(rows.reshape(154, 5, cells).transpose(0, 2, 1)[None, None]))
        x = g.input((1, 154, cells, 5), (0.1, 0))
        fields = {"filterHeight": 1, "filterWidth": cells, "strideH": 1, "strideW": 1, "padding": 1}
        g.output(layers.moved(g, "AVERAGE_POOL_2D", x, (1, 154, 1, 5), (), "Pool2D", **fields))
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 0, EVERY_KERNEL_SET, inputs)


def test_moves_and_products_that_take_several_pieces(janken, tmp_path):
    g = Graph(10)
    for shape in (1, 15, 10, 2, 24), (1, 3, 70, 5), (130, 3, 67), (2, 70, 300), (300, 9):
        for function in layers.transpose, layers.matmul, layers.arithmetic:
            g.output(function(g, g.input(shape, layers.any_quant(g))))
        for function in [layers.pad, layers.join, layers.other_binary] * (len(shape) < 5):
            g.output(function(g, g.input(shape, layers.any_quant(g))))
        x = g.input(shape, layers.any_quant(g))
        means = g.tensor(shape[:-1], layers.quant_near(g, x.scale / 4))
        g.output(g.op("MEAN", [x, g.constant([-1])], means, "Reducer"))
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 10, EVERY_KERNEL_SET)


def test_functions_of_one_element_at_every_value(janken, tmp_path):
    g = Graph(2)
    for function, names in (layers.unary, layers.UNARY), (layers.float_island, layers.IN_FLOAT):
        for name in names * 4:
            g.output(function(g, g.input([2048], layers.any_quant(g)), name))
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 2)


def test_floats_at_and_beside_every_tie(janken, tmp_path):
    """Each among plain values, so that Helium's short cut has to notice it."""
    g, inputs = Graph(5), []
    for dtype, offset in [("int8", 0), ("uint8", 128)] * 4:
        scale, zero_point = layers.any_quant(g)
        ties = np.float32((np.arange(-260, 260) + 0.5) * scale)
        values = np.float32(g.random.uniform(-200, 200, (3, len(ties), 21)) * scale)
        values[..., 20] = np.nextafter(ties, -np.inf), ties, np.nextafter(ties, np.inf)
        inputs.append(values)
        x = g.input(values.shape[1:], dtype="float32")
        g.output(g.op("QUANTIZE", [x], g.tensor(x.shape, (scale, zero_point + offset), dtype)))
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 5, EVERY_KERNEL_SET, inputs)


def test_arithmetic_on_every_pair_of_values(janken, tmp_path):
    g = Graph(6)
    for name in ["ADD", "SUB", "MUL"] * 12:
        a, b = (g.input(shape, layers.any_quant(g)) for shape in [(256, 1), (1, 256)])
        g.output(layers.combine(g, name, a, b))
    inputs = [np.arange(-128, 128, dtype=np.int8).reshape(1, *x.shape) for x in g.inputs]
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 6, inputs=inputs)


def test_elu_equals_the_standard_kernel_since_there_is_no_reference(janken, tmp_path):
    g = Graph(3)
    for _ in range(15):
        g.output(layers.unary(g, g.input([2048], layers.any_quant(g)), "ELU"))
    kernels = "BUILTIN_WITHOUT_DEFAULT_DELEGATES"
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 3, kernels=kernels)


def test_sum_of_bytes_that_are_not_negative(janken, tmp_path):
    """The reference kernel takes int8 for uint8, so it is right for these alone."""
    g = Graph(3)
    for axis in [0, 1, 2, 3] * 4:
        x = g.input(layers.any_shape(g, 4), (0.1, 20))
        x = g.op("RELU", [x], g.tensor(x.shape, x.quant))
        y = g.tensor(np.delete(x.shape, axis), (x.shape[axis] * g.random.uniform(0.1, 0.2), 9))
        g.output(g.op("SUM", [x, g.constant([axis])], y, "Reducer"))
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 3, EVERY_KERNEL_SET)


def test_outputs_that_are_inputs_constants_or_listed_twice(janken, tmp_path):
    g = Graph(4)
    x = g.input([1, 6], (0.1, 3))
    y = layers.dense(g, layers.random_constant(g, (1, 6), x.quant))
    for tensor in x, y, y, layers.random_constant(g, (5,), x.quant), layers.dense(g, x):
        g.output(tensor)
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 4, EVERY_KERNEL_SET)


def at_first_versions(model):
    """The reference kernels run int8 TILE, but are not listed under the version that says so."""
    tree = schema.ModelT.InitFromPackedBuf(model, 0)
    for code in tree.operatorCodes:
        code.version = 1 if code.builtinCode == schema.BuiltinOperator.TILE else code.version
    return to_bytes(tree)


@pytest.mark.parametrize(
    ("network", "edge"),
    [(keras_models.image_network, tf.uint8), (keras_models.sequence_network, tf.float32)],
)
def test_keras_conversion(janken, tmp_path, network, edge):
    tf.keras.utils.set_random_seed(0)
    model = at_first_versions(keras_models.convert(network(), edge))
    assert_equals_reference(janken, tmp_path, model, 0, EVERY_KERNEL_SET)

    names = " ".join(k["name"] for k in janken.json("inspect", tmp_path / "model.tflite")["layers"])
    assert "CONV_2D" in names
    for folded in "SPACE_TO_BATCH_ND", "BATCH_TO_SPACE_ND", "PAD", "SHAPE":
        assert folded not in names
