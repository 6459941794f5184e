"""What Keras and the PyTorch converters write for ordinary layers compiles, and is exact."""

import subprocess
import zipfile

import keras
import numpy as np
import pytest
import tensorflow as tf

from support import keras_models
from support import random_layers as layers
from support import random_networks as networks
from support.tflite_files import EVERY_KERNEL_SET, Graph, assert_equals_reference, on_core, schema

SHARED_MODELS = """l2_embedding leaky_prelu_aeq lenet_pt2e log_softmax_head lstm_unrolled
    min_max_scaling se_block_pt2e three_named_outputs two_signatures uint8_pixels"""
QUANT = 0.1, 0


@pytest.mark.parametrize("name", SHARED_MODELS.split())
def test_converted_model(janken, shared, tmp_path, name):
    folder = shared / "models" / "converters"
    expected = sorted(folder.glob(f"{name}.out*.npy"))
    arguments = [folder / f"{name}.tflite", "--input", folder / f"{name}.in0.npy"]
    arguments += [f"--output={tmp_path / path.name}" for path in expected]
    assert expected
    for cpu in EVERY_KERNEL_SET:
        janken("run", *arguments, *on_core(cpu))
        for path in expected:
            np.testing.assert_array_equal(np.load(tmp_path / path.name), np.load(path), strict=True)


# Float islands


def in_float(g, name, inputs, shape=None, options=None, **fields):
    shape = np.broadcast_shapes(*(x.shape for x in inputs)) if shape is None else shape
    return g.op(name, inputs, g.tensor(shape, dtype="float32"), options, **fields)


def floats(g, shape):
    return in_float(g, "DEQUANTIZE", [g.input(shape, layers.any_quant(g))])


def number(g, values):
    return g.constant(values, dtype="float32")


def quantized(g, x, scale=0.03):
    return g.op("QUANTIZE", [x], g.tensor(x.shape, layers.quant_near(g, scale)))


def arithmetic(g, name, a, b):
    if name in {"ADD", "SUB", "MUL", "DIV"}:
        return in_float(g, name, [a, b], None, name.title(), **layers.activation(g))
    return in_float(g, name, [a, b])


BINARY = ["ADD", "SUB", "MUL", "DIV", "MAXIMUM", "MINIMUM", "SQUARED_DIFFERENCE"]


def positive(g, x):
    return in_float(g, "ADD", [in_float(g, "ABS", [x]), number(g, 0.25)], None, "Add")


def test_float_functions_of_one_byte_become_one_table(janken, tmp_path):
    g = Graph(1)
    names = "HARD_SWISH LOGISTIC TANH RELU RELU6 RELU_N1_TO_1 ABS GELU"
    for name in names.split() * 2:
        x = floats(g, [2048])
        y = arithmetic(g, layers.pick(g, "ADD", "SUB", "MUL"), in_float(g, name, [x]), x)
        g.output(quantized(g, arithmetic(g, layers.pick(g, *BINARY), y, number(g, 1.7))))
    x = floats(g, [2048])
    g.output(quantized(g, in_float(g, "LEAKY_RELU", [x], None, "LeakyRelu", alpha=0.3)))
    g.output(quantized(g, in_float(g, "POW", [positive(g, x), number(g, 1.5)])))
    g.output(quantized(g, in_float(g, "RSQRT", [positive(g, x)])))
    for dtype in "uint8", "int8":
        pixels = in_float(g, "CAST", [g.input([2048], dtype=dtype)])
        g.output(quantized(g, in_float(g, "DIV", [pixels, number(g, 255)], None, "Div"), 0.006))
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 1)
    assert janken.json("inspect", tmp_path / "model.tflite")["kernels"] == ["table"]


def test_float_functions_that_have_only_a_standard_kernel(janken, tmp_path):
    g = Graph(1)
    for name in ["CEIL", "ROUND", "SIGN"] * 3:
        g.output(in_float(g, name, [floats(g, [2048])]))
    for _ in range(3):
        g.output(quantized(g, in_float(g, "ELU", [floats(g, [2048])])))
    kernels = "BUILTIN_WITHOUT_DEFAULT_DELEGATES"
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 1, kernels=kernels)


def test_float_arithmetic_on_two_tensors(janken, tmp_path):
    g = Graph(2)
    for name in [*BINARY, "PRELU"] * 4:
        shape = layers.any_shape(g, layers.between(g, 1, 4))
        other = tuple(layers.pick(g, size, 1) for size in shape)
        a = layers.pick(g, floats, lambda g, s: g.input(s, dtype="float32"))(g, shape)
        b = positive(g, floats(g, other))
        y = arithmetic(g, name, a, layers.pick(g, b, number(g, g.random.uniform(0.5, 2, other))))
        y = in_float(g, "RELU6", [y]) if layers.between(g, 0, 3) == 0 else y
        g.output(layers.pick(g, quantized, lambda _, t: t)(g, y))
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 2, EVERY_KERNEL_SET)


def test_float_sums_are_added_in_the_reference_s_order(janken, tmp_path):
    g = Graph(3)
    for name in ["MEAN", "SUM"] * 10:
        x = in_float(g, "HARD_SWISH", [floats(g, layers.any_shape(g, 4))])
        axes, keeps = layers.pick(g, (1, 2), (3,), (2, 3), (0, 2)), layers.pick(g, False, True)
        shape = np.zeros(x.shape).sum(axes, keepdims=keeps).shape
        y = in_float(g, name, [x, g.constant(axes)], shape, "Reducer", keepDims=keeps)
        g.output(y)
        g.output(quantized(g, y))
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 3, EVERY_KERNEL_SET)


def test_floats_are_moved_as_bytes(janken, tmp_path):
    g = Graph(4)
    x = in_float(g, "HARD_SWISH", [floats(g, (1, 5, 6, 3))])
    x = in_float(g, "TRANSPOSE", [x, g.constant([0, 3, 1, 2])], (1, 3, 5, 6))
    x = in_float(g, "PAD", [x, g.constant([[0, 0], [0, 0], [1, 1], [2, 0]])], (1, 3, 7, 8))
    g.output(quantized(g, in_float(g, "RESHAPE", [x, g.constant([1, -1])], (1, 168))))
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 4)
    assert janken.json("inspect", tmp_path / "model.tflite")["kernels"] == ["rearrange", "table"]


def test_floats_that_are_no_table_are_moved_whole(janken, tmp_path):
    g = Graph(4)
    parts = [g.input((2, 3, 4), dtype="float32"), floats(g, (2, 5, 4))]
    x = in_float(g, "CONCATENATION", parts, (2, 8, 4), "Concatenation", axis=1)
    x = in_float(g, "TRANSPOSE", [x, g.constant([2, 0, 1])], (4, 2, 8))
    g.output(in_float(g, "PAD", [x, g.constant([[0, 1], [1, 0], [2, 3]])], (5, 3, 13)))
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 4, EVERY_KERNEL_SET)


def test_a_float_layer_without_an_equivalent_is_named(janken, tmp_path):
    g = Graph()
    y = in_float(g, "FULLY_CONNECTED", [floats(g, (1, 4)), number(g, np.ones((2, 4)))], (1, 2))
    g.main.tensors[y.index].name = "model/head/MatMul"
    g.output(quantized(g, y))
    (tmp_path / "model.tflite").write_bytes(g.to_bytes())
    message = janken.fails("inspect", tmp_path / "model.tflite")
    assert "1 obstacle" in message and "model/head/MatMul" in message
    assert "1 FULLY_CONNECTED" in message and "TFLITE_BUILTINS_INT8" in message


# Comparisons and choices


@pytest.mark.parametrize("name", keras_models.CHOOSING_ACTIVATIONS)
def test_an_activation_of_several_operators_is_one_table(janken, tmp_path, name):
    x = keras.Input([4096], batch_size=1)
    model = keras_models.convert(keras.Model(x, keras_models.CHOOSING_ACTIVATIONS[name]()(x)))
    kernels = "BUILTIN_WITHOUT_DEFAULT_DELEGATES" if name == "elu" else "BUILTIN_REF"
    assert_equals_reference(janken, tmp_path, model, 0, kernels=kernels)
    assert len(janken.json("inspect", tmp_path / "model.tflite")["layers"]) == 1


def test_masks_are_combined_reduced_and_cast(janken, tmp_path):
    g = Graph(7)

    def logic(name, *masks, shape=(6, 40), **fields):
        return g.op(name, masks, g.tensor(shape, dtype="bool"), **fields)

    for join, reduce in ("LOGICAL_AND", "REDUCE_ANY"), ("LOGICAL_OR", "REDUCE_ALL"):
        x, y = (g.input((6, 40), QUANT) for _ in range(2))
        real = logic("GREATER", in_float(g, "DEQUANTIZE", [x]), number(g, 1.25))
        fixed = g.constant(g.random.integers(0, 2, 40), dtype="bool")
        mask = logic(join, logic("LOGICAL_NOT", logic(join, real, fixed)), logic("LESS", x, y))
        g.output(g.op("SELECT", [mask, x, y], g.tensor(x.shape, QUANT)))
        g.output(in_float(g, "CAST", [mask]))
        columns = logic(
            reduce, mask, g.constant([0]), shape=(1, 40), options="Reducer", keepDims=True
        )
        g.output(g.op("SELECT_V2", [columns, x, y], g.tensor(x.shape, QUANT)))
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 7, EVERY_KERNEL_SET)


def test_a_bool_output_is_refused_and_runs_once_it_is_cast(janken, tmp_path):
    x = keras.Input([64], batch_size=1)
    mask = keras.ops.greater(x, 0.3)
    (tmp_path / "bool.tflite").write_bytes(keras_models.convert(keras.Model(x, mask), tf.float32))
    assert "cast bool inputs and outputs" in janken.fails("inspect", tmp_path / "bool.tflite")
    cast = keras_models.convert(keras.Model(x, keras.ops.cast(mask, "float32")))
    assert_equals_reference(janken, tmp_path, cast, 0)


# Shared weights


def repeated_dense(g, times, inputs, outputs, gain=1):
    """Every other layer has its own tensor, with the same bytes."""
    values = g.random.integers(-127, 128, (outputs, inputs)) // min(gain, 100)
    quant = np.float32(g.random.uniform(1, 2, outputs) / 100 / inputs**0.5), 0
    weights = g.constant(values, quant, "int8")
    for i in range(times):
        x = g.input([1, inputs], layers.any_quant(g))
        biases = g.random.integers(-9000, 9000, outputs) * (i % 3) // gain
        bias = g.constant(biases, (quant[0] * x.scale, 0))
        operands = [x, g.constant(values, quant, "int8") if i % 2 else weights, bias]
        y = g.tensor([1, outputs], layers.quant_near(g, x.scale * 2 / gain))
        g.output(g.op("FULLY_CONNECTED", operands, y, "FullyConnected", **layers.activation(g)))


def test_shared_weights_are_exact(janken, tmp_path):
    g = Graph(5)
    for inputs, outputs in (1, 9), (6, 128), (33, 7), (64, 300), (17, 1):
        repeated_dense(g, 3, inputs, outputs)
    repeated_dense(g, 6, 2, 40, gain=300)  # so that some scales shift left
    networks.repeated_conv(g, 3, (1, 5, 9, 16), 3, 7)
    networks.repeated_conv(g, 3, (2, 6, 7, 5), 5, 12, pools=True)
    networks.repeated_conv(g, 2, (1, 3, 4, 70), 1, 33)
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 5, EVERY_KERNEL_SET)
    for cpu, conv in ("cortex-m55", "shared_conv"), ("cortex-m4", "shared_word_conv"):
        kernels = janken.json("inspect", tmp_path / "model.tflite", "--cpu", cpu)["kernels"]
        assert {conv, "shared_dense"} <= set(kernels)


@pytest.mark.parametrize("cpu", ["cortex-m55", "cortex-m4"])
def test_shared_weights_are_stored_once(janken, tmp_path, cpu):
    g = Graph(6)
    repeated_dense(g, 10, 512, 64)
    (tmp_path / "model.tflite").write_bytes(g.to_bytes())
    flash_bytes = janken.json("inspect", tmp_path / "model.tflite", "--cpu", cpu)["flash_bytes"]
    assert flash_bytes < 1.5 * 512 * 64

    g = Graph(6)
    networks.repeated_conv(g, 10, (1, 4, 4, 64), 3, 32)
    (tmp_path / "model.tflite").write_bytes(g.to_bytes())
    flash_bytes = janken.json("inspect", tmp_path / "model.tflite", "--cpu", cpu)["flash_bytes"]
    assert flash_bytes < 1.5 * 9 * 64 * 32


def test_shared_depthwise_weights_are_exact_and_stored_once(janken, tmp_path):
    g = Graph(7)
    networks.repeated_depthwise(g, 3, (1, 5, 7, 45), (3, 3))
    networks.repeated_depthwise(g, 3, (2, 4, 3, 22), (3, 3), multiplier=3)
    networks.repeated_depthwise(g, 3, (1, 6, 5, 27), (5, 5))
    networks.repeated_depthwise(g, 3, (1, 2, 19, 37), (1, 17))
    networks.repeated_depthwise(g, 3, (1, 19, 3, 50), (13, 1))
    assert_equals_reference(janken, tmp_path, g.to_bytes(), 7, EVERY_KERNEL_SET)
    for cpu in "cortex-m55", "cortex-m4":
        shown = janken.json("inspect", tmp_path / "model.tflite", "--cpu", cpu)["layers"]
        assert [len(layer["inputs"]) for layer in shown] == [2] * 15


# Signatures


def add_signature(g, key, subgraph, inputs, outputs):
    def entries(tensors):
        for name, tensor in tensors.items():
            entry = schema.TensorMapT()
            entry.name, entry.tensorIndex = name, tensor.index
            yield entry

    signature = schema.SignatureDefT()
    signature.signatureKey, signature.subgraphIndex = key, subgraph
    signature.inputs, signature.outputs = list(entries(inputs)), list(entries(outputs))
    g.model.signatureDefs = [*(g.model.signatureDefs or []), signature]


@pytest.fixture
def two_signatures(tmp_path):
    """`drive` lists its tensors in another order than its subgraph does."""
    g, other = Graph(), Graph()
    b, a = g.input([2], QUANT), g.input([3], QUANT)
    steer, brake = (g.op("RELU", [x], g.tensor(x.shape, QUANT)) for x in (b, a))
    g.output(steer)
    g.output(brake)
    x = other.input([5], QUANT)
    y = other.op("RELU", [x], other.tensor([5], QUANT))
    other.output(y)
    other.main.inputs = [x.index]
    g.model.subgraphs.append(other.main)
    add_signature(g, "park", 1, {"x": x}, {"y": y})
    add_signature(g, "drive", 0, {"a": a, "b": b}, {"brake */": brake, "steer": steer})
    (tmp_path / "car.tflite").write_bytes(g.to_bytes())
    return tmp_path / "car.tflite"


def edges(report, side):
    return [(edge["name"], edge["shape"]) for edge in report[side]]


def test_signature_gives_names_and_order(janken, two_signatures, tmp_path):
    report = janken.json("inspect", two_signatures)
    assert edges(report, "inputs") == [("a", [3]), ("b", [2])]
    assert edges(report, "outputs") == [("brake */", [3]), ("steer", [2])]

    np.save(tmp_path / "a.npy", np.int8([1, -2, 3]))
    np.save(tmp_path / "b.npy", np.int8([-4, 5]))
    files = "-i", "a.npy", "-i", "b.npy", "-o", "brake.npy", "-o", "steer.npy"
    result = janken("run", two_signatures, *files, cwd=tmp_path)
    assert np.load(tmp_path / "brake.npy").ravel().tolist() == [1, 0, 3]
    assert '"steer" to steer.npy' in result.stdout
    assert "park, drive" in result.stderr and "signature's order" in result.stderr

    janken("compile", two_signatures, "--emit-c", "-o", tmp_path / "car.c")
    header = (tmp_path / "car.h").read_text()
    for line in "CAR_INPUT_B 1", "CAR_OUTPUT_BRAKE 0", "CAR_OUTPUT_STEER 1":
        assert f"#define {line}\n" in header


def test_choosing_a_signature(janken, two_signatures, tmp_path):
    chosen = two_signatures, "--signature", "park"
    assert edges(janken.json("inspect", *chosen), "outputs") == [("y", [5])]
    assert janken.json("run", *chosen, "--profile")["layers"][0]["name"] == "0 RELU"
    janken("compile", *chosen, "-o", tmp_path / "park.jkm")
    assert edges(janken.json("inspect", tmp_path / "park.jkm"), "inputs") == [("x", [5])]
    assert "one of park, drive" in janken.fails("inspect", two_signatures, "--signature", "fly")
    assert "already compiled" in janken.fails("inspect", tmp_path / "park.jkm", *chosen[1:])


# What cannot run


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("int16_activations.tflite", "16x8"),
        ("onnx_qdq.onnx", "ONNX"),
        ("qat_int4_weights.tflite", "num_bits=8"),
        ("tf1_uint8.tflite", "TensorFlow 1"),
    ],
)
def test_refused_model_is_named(janken, shared, tmp_path, name, words):
    path = shared / "models" / "refused" / name
    for command in ["compile", "-o", tmp_path / "x.jkm"], ["inspect"], ["run", "--profile"]:
        assert words in janken.fails(*command, path)


@pytest.mark.parametrize("style", ["0x{:02x}, ", "0x{:X},", "{},\r\n"])
def test_a_c_array_is_extracted_as_advised(janken, two_signatures, tmp_path, style):
    model = two_signatures.read_bytes()
    numbers = "".join(map(style.format, model))
    source = f"/* {{1}} */\nnamespace m {{\nconst char data[] = {{ // 2 models\n{numbers}}};\n}}\n"
    (tmp_path / "SOURCE").write_text(source)
    message = janken.fails("inspect", tmp_path / "SOURCE")
    assert "C source" in message
    subprocess.run(message.splitlines()[1], shell=True, check=True, cwd=tmp_path)
    assert (tmp_path / "model.tflite").read_bytes() == model


def test_a_model_in_an_archive(janken, two_signatures, tmp_path):
    with zipfile.ZipFile(tmp_path / "ARCHIVE", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(two_signatures, "car.tflite")
    message = janken.fails("inspect", tmp_path / "ARCHIVE")
    assert "ZIP archive that holds" in message
    subprocess.run(message.split("`")[1], shell=True, check=True, cwd=tmp_path)
    janken("inspect", tmp_path / "FOLDER" / "car.tflite")
