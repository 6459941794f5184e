"""A model that cannot run gets one message, with every obstacle and its remedy."""

import subprocess

import keras
import numpy as np
import pytest

from support import keras_models
from support import random_layers as layers
from support import random_networks as networks
from support.tflite_files import Graph, schema

QUANT = 0.1, 0


@pytest.fixture
def refusal(janken, tmp_path):
    def message_for(model):
        (tmp_path / "bad.tflite").write_bytes(model)
        message = janken.fails("compile", tmp_path / "bad.tflite", "-o", tmp_path / "bad.jkm")
        assert message.count("bad.tflite") == 1
        assert not (tmp_path / "bad.jkm").exists()
        return message

    return message_for


def test_float_model_is_one_obstacle_however_many_layers(refusal):
    dense = [keras.layers.Dense(3, activation="tanh") for _ in range(4)]
    message = refusal(keras_models.convert(keras.Sequential([keras.Input([4]), *dense]), None))
    assert "1 obstacle" in message and "float32" in message and "and 4 more" in message
    assert "representative_dataset" in message


def test_every_obstacle_at_once(refusal):
    g = Graph()
    x = g.op("CUSTOM", [g.input([1, 8], QUANT)], g.tensor([1, 8], QUANT))
    g.model.operatorCodes[-1].customCode = "Mine\x1b[2J"
    x = g.op("CUMSUM", [x, g.constant(0)], g.tensor([1, 8], QUANT))
    weights = g.constant(np.ones((4, 8)), (0.1, 5), "int8")
    x = g.op("FULLY_CONNECTED", [x, weights, None], g.tensor([1, 4], QUANT))
    g.output(g.op("SOFTMAX", [x], g.tensor([1, 4], QUANT), "Softmax", beta=1.0))
    g.output(g.op("TANH", [x], g.tensor([1, 4], QUANT, "int16")))
    message = refusal(g.to_bytes())
    assert "5 obstacles" in message and "\x1b" not in message
    for words in '"Mine?[2J"', "CUMSUM", "zero point, at operator 2", "1/256", "int16":
        assert words in message


def test_model_for_another_accelerator_is_not_called_damaged(refusal):
    g = Graph()
    scratch = g.tensor([1000], dtype="uint8")
    g.output(g.op("CUSTOM", [g.input([1, 8], QUANT), scratch], g.tensor([1, 8], QUANT)))
    g.model.operatorCodes[-1].customCode = "ethos-u"
    message = refusal(g.to_bytes())
    assert "Vela" in message and "damaged" not in message


def test_what_leads_to_no_output_is_no_obstacle(janken, tmp_path):
    g = Graph()
    x = g.input([1, 8], QUANT)
    g.op("CUMSUM", [x, g.constant(0)], g.tensor([1, 8], QUANT))
    g.output(g.op("RELU", [x], g.tensor([1, 8], QUANT)))
    (tmp_path / "model.tflite").write_bytes(g.to_bytes())
    assert janken.json("inspect", tmp_path / "model.tflite")["kernels"] == ["table"]


INPUT, WEIGHTS, BIAS, OUTPUT = range(4)


def tensor(index, field, value):
    return lambda g: setattr(g.main.tensors[index], field, value)


def quant(index, field, value):
    return lambda g: setattr(g.main.tensors[index].quantization, field, value)


def option(field, value):
    return lambda g: setattr(g.main.operators[0].builtinOptions, field, value)


def operands(inputs):
    return lambda g: setattr(g.main.operators[0], "inputs", inputs)


FAULTS = [
    (tensor(INPUT, "shapeSignature", [-1, -1, 4, 2]), "size is left open"),
    (tensor(INPUT, "shape", [1, 20000, 20000, 2]), "67,108,864"),
    (tensor(INPUT, "shape", [1] * 7), "more than 6 dimensions"),
    (tensor(INPUT, "shape", [1, 1, 4, 3]), "do not fit an input of 1x1x4x3"),
    (tensor(INPUT, "type", schema.TensorType.UINT8), "uint8 arithmetic"),
    (tensor(WEIGHTS, "type", schema.TensorType.INT4), "int4 weights"),
    (tensor(WEIGHTS, "sparsity", schema.SparsityParametersT()), "sparse"),
    (tensor(WEIGHTS, "shape", [3, 9, 9, 2]), "shorter than its shape"),
    (tensor(BIAS, "type", schema.TensorType.FLOAT32), "bias"),
    (tensor(OUTPUT, "quantization", None), "without a scale"),
    (quant(OUTPUT, "scale", [0.0]), "not a positive number"),
    (quant(OUTPUT, "scale", [float("nan")]), "not a positive number"),
    (quant(OUTPUT, "zeroPoint", [200]), "outside its type's range"),
    (quant(WEIGHTS, "quantizedDimension", 3), "one for each output channel"),
    (quant(WEIGHTS, "zeroPoint", [0, 1, 0]), "zero point for each channel"),
    (quant(WEIGHTS, "detailsType", 1), "custom or blockwise"),
    (option("strideW", 0), "do not fit"),
    (option("fusedActivationFunction", 4), "fused activation"),
    (lambda g: g.output(g.constant([], QUANT, "int8")), "output that is empty"),
    (lambda g: g.output(g.tensor([1] * 7, QUANT)), "more than 6 dimensions"),
    (operands([INPUT, -1, BIAS]), "missing input"),
    (operands([OUTPUT, WEIGHTS, BIAS]), "read before it is written"),
    (operands([INPUT, 99, BIAS]), "tensor that it does not hold"),
]


def convolution():
    g = Graph()
    x = g.input([1, 1, 4, 2], QUANT)
    weights = g.constant(np.ones((3, 1, 1, 2)), ([0.1] * 3, 0), "int8")
    inputs = [x, weights, g.constant([0, 0, 0])]
    g.output(g.op("CONV_2D", inputs, g.tensor([1, 1, 4, 3], QUANT), "Conv2D", strideW=1, strideH=1))
    return g


@pytest.mark.parametrize(("spoil", "words"), FAULTS, ids=[words for _, words in FAULTS])
def test_fault_is_named(refusal, spoil, words):
    g = convolution()
    spoil(g)
    assert words in refusal(g.to_bytes())


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        (b"", "it is empty"),
        (b"\x89HDF\r\n\x1a\n", "TFLiteConverter"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (convolution().to_bytes()[:-40], "damaged or cut short"),
    ],
    ids=["empty", "keras", "lfs", "cut"],
)
def test_other_files(refusal, contents, words):
    assert words in refusal(contents)


def test_damage_never_crashes(janken, tmp_path):
    """Under the sanitizers. tests/unit/compiler/graph tries far more, on one graph."""
    random, statuses = np.random.default_rng(0), set()
    for name in layers.LAYERS:
        model = np.frombuffer(networks.side_by_side(Graph(5), name, 1), np.uint8)
        for _ in range(3):
            damaged = model.copy()
            damaged[random.integers(8, len(model), 2)] = random.choice([0, 1, 2, 127, 255], 2)
            (tmp_path / "damaged.tflite").write_bytes(damaged.tobytes())
            command = janken.command("inspect", tmp_path / "damaged.tflite")
            statuses.add(subprocess.run(command, capture_output=True, timeout=600).returncode)
    assert statuses == {0, 1}


def dense_layer():
    g = Graph()
    x = g.input([1, 4], QUANT)
    weights = g.constant(np.ones((2, 4)), QUANT, "int8")
    g.output(g.op("FULLY_CONNECTED", [x, weights], g.tensor([1, 2], QUANT), "FullyConnected"))
    return g


def test_an_unknown_operator_version(refusal, janken, tmp_path):
    g = dense_layer()
    g.model.operatorCodes[0].version = 15
    message = refusal(g.to_bytes())
    assert "Version 15 of FULLY_CONNECTED (the newest known is 14)" in message
    g.model.operatorCodes[0].version = 14
    (tmp_path / "known.tflite").write_bytes(g.to_bytes())
    janken("compile", tmp_path / "known.tflite", "-o", tmp_path / "known.jkm")


def test_an_unknown_version_of_an_operator_that_is_fused_away(refusal):
    g = Graph()
    real = g.op("DEQUANTIZE", [g.input([4], QUANT)], g.tensor([4], dtype="float32"))
    sine = g.op("SIN", [real], g.tensor([4], dtype="float32"))
    g.output(g.op("QUANTIZE", [sine], g.tensor([4], QUANT)))
    g.model.operatorCodes[0].version = 99
    assert "Version 99 of DEQUANTIZE" in refusal(g.to_bytes())


@pytest.mark.parametrize("stored_bytes", [2, 8], ids=["short", "as long as the weights"])
def test_compressed_weights(refusal, stored_bytes):
    g, entry = dense_layer(), schema.MetadataT()
    g.model.buffers[1].data = np.zeros(stored_bytes, np.uint8)
    entry.name = "COMPRESSION_METADATA"
    g.model.metadata = [entry]
    message = refusal(g.to_bytes())
    assert "compressed for TFLite Micro" in message and "damaged" not in message


def test_external_weights(refusal, monkeypatch):
    """TensorFlow 2.19's schema ends before Tensor.external_buffer, which is field 10."""

    def add_buffer(builder, buffer):
        builder.PrependUint32Slot(10, buffer, 0)

    monkeypatch.setattr(schema, "TensorStart", lambda builder: builder.StartObject(11))
    monkeypatch.setattr(schema, "TensorAddBuffer", add_buffer)
    message = refusal(dense_layer().to_bytes())
    assert "weights in another file" in message and "damaged" not in message
