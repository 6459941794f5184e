"""Whole graphs made of random layers, with their inputs and outputs."""

import math

import numpy as np

from support.random_layers import (
    LAYERS,
    SAME,
    VALID,
    activation,
    any_quant,
    any_shape,
    between,
    combine,
    conv,
    dense,
    depthwise,
    moved,
    pick,
    plain_conv,
    pool,
    quant_near,
    reshape,
    unary,
)


def repeated_conv(g, times, shape, size, channels, pools=False):
    """Convolutions with the same weights, and their own inputs, biases and scales."""
    values = g.random.integers(-127, 128, (channels, size, size, shape[3]))
    scales = np.float32(g.random.uniform(1, 2, channels) / 100 / values[0].size ** 0.5)
    weights = g.constant(values, (scales, 0), "int8")
    for _ in range(times):
        x = g.input(shape, any_quant(g))
        bias = g.constant(g.random.integers(-9000, 9000, channels), (scales * x.scale, 0))
        y = g.tensor((*shape[:3], channels), quant_near(g, x.scale * 2))
        fields = {"padding": SAME, "strideH": 1, "strideW": 1, **activation(g)}
        y = g.op("CONV_2D", [x, weights, bias], y, "Conv2D", **fields)
        if pools:
            fields = dict.fromkeys(["filterHeight", "filterWidth", "strideH", "strideW"], 2)
            halved = shape[0], shape[1] // 2, shape[2] // 2, channels
            y = moved(g, "MAX_POOL_2D", y, halved, (), "Pool2D", padding=VALID, **fields)
        g.output(y)


def repeated_depthwise(g, times, shape, size, multiplier=1):
    """Depthwise convolutions with the same weights, and their own inputs, biases and scales."""
    channels = shape[3] * multiplier
    scales = np.float32(g.random.uniform(1, 2, channels) / 100 / math.prod(size) ** 0.5)
    values = g.random.integers(-127, 128, (1, *size, channels))
    weights = g.constant(values, (scales, 0), "int8", axis=3)
    fields = {"padding": SAME, "strideH": 1, "strideW": 1, "depthMultiplier": multiplier}
    for _ in range(times):
        x = g.input(shape, any_quant(g))
        bias = g.constant(g.random.integers(-9000, 9000, channels), (scales * x.scale, 0))
        y = g.tensor((*shape[:3], channels), quant_near(g, x.scale * 2))
        options = fields | activation(g)
        g.output(g.op("DEPTHWISE_CONV_2D", [x, weights, bias], y, "DepthwiseConv2D", **options))


def side_by_side(g, name, count):
    """Instances of one kind of layer, each with its own input and output."""
    function, ranks = LAYERS[name]
    for _ in range(count):
        g.output(function(g, g.input(any_shape(g, pick(g, *ranks)), any_quant(g))))
    return g.to_bytes()


def entrance(g, shape):
    dtype, quant = pick(g, "int8", "uint8", "float32"), any_quant(g)
    if dtype == "int8":
        return g.input(shape, quant)
    scale = pick(g, quant[0], any_quant(g)[0])
    x = g.input(shape, (scale, quant[1] + 128) if dtype == "uint8" else (None, 0), dtype)
    return g.op("QUANTIZE", [x], g.tensor(shape, quant))


def way_out(g, x):
    dtype = pick(g, "int8", "int8", "uint8", "float32", "int32", "int64")
    if dtype == "uint8":
        x = g.op("QUANTIZE", [x], g.tensor(x.shape, (x.scale, x.zero_point + 128), dtype))
    elif dtype == "float32":
        x = g.op("DEQUANTIZE", [x], g.tensor(x.shape, dtype=dtype))
    elif dtype != "int8":
        g.output(x)
        name, axis = pick(g, "Max", "Min"), between(g, -1, len(x.shape) - 1)
        y = g.tensor(np.delete(x.shape, axis), dtype=dtype)
        code = {"int32": 2, "int64": 4}[dtype]
        x = g.op(f"ARG_{name.upper()}", [x, g.constant(axis)], y, f"Arg{name}", outputType=code)
    g.output(x)


def image_network(g, depth):
    """Large early tensors and residual blocks, which the compiler runs a few rows at a time."""
    x = entrance(g, (1, between(g, 40, 60), between(g, 17, 33), pick(g, 1, 2, 3)))
    x = plain_conv(g, x, pick(g, 16, 24, 32), 3)
    for _ in range(depth):
        channels, stride = x.shape[3], pick(g, 1, 1, 2)
        y = plain_conv(g, x, pick(g, 16, 28, 48), pick(g, 1, 3))
        y = plain_conv(g, y, None, pick(g, 3, 3, 5), stride)
        y = plain_conv(g, pick(g, lambda _, t: t, unary)(g, y), channels, 1)
        x = combine(g, "ADD", x, y) if stride == 1 else y
    if between(g, 0, 1):
        fields = {"filterHeight": x.shape[1], "filterWidth": x.shape[2], "padding": VALID}
        fields |= {"strideH": 1, "strideW": 1}
        x = moved(g, "AVERAGE_POOL_2D", x, (1, 1, 1, x.shape[3]), (), "Pool2D", **fields)
    else:
        x = plain_conv(g, x, 4, 3, 2)
    g.output(x)
    return g.to_bytes()


def network_with_idle_channels(g, depth):
    """Convolutions and dense layers, with what may stand between them and keep channels apart."""
    g.idle_share = 0.6
    x = g.input((1, between(g, 8, 14), between(g, 8, 14), 3), any_quant(g))
    for _ in range(depth):
        size = min(pick(g, 1, 1, 2, 3), *x.shape[1:3])
        x = plain_conv(g, x, between(g, 9, 40), size, padding=pick(g, SAME, VALID))
        for _ in range(between(g, 0, 2)):
            x = pick(g, depthwise, pool, unary, lambda g, t: plain_conv(g, t, None, 3))(g, x)
        if between(g, 0, 3) == 0:
            g.output(pick(g, conv, dense, lambda _, t: t)(g, x))
    if between(g, 0, 1):
        y = g.tensor((1, x.shape[3]), quant_near(g, x.scale))
        x = g.op("MEAN", [x, g.constant([1, 2])], y, "Reducer")
    else:
        x = reshape(g, x, (1, math.prod(x.shape)))
    g.output(dense(g, dense(g, x)))
    return g.to_bytes()


def network(g, depth):
    """Layers in a chain with branches and skips, so that fusion and the arena's plan matter."""
    made = [entrance(g, any_shape(g, 4))]
    common = ["conv", "depthwise", "pooled_conv", "padded_conv", "pool"] * 4
    for _ in range(depth):
        x = made[-1] if between(g, 0, 4) else pick(g, *made)
        function, ranks = LAYERS[pick(g, *LAYERS, *common)]
        if len(x.shape) not in ranks or math.prod(x.shape) > 6000 or not 1e-4 < x.scale < 10:
            continue
        y = function(g, x)
        twins = [tensor for tensor in made if tensor.shape == y.shape]
        made.append(combine(g, "ADD", pick(g, *twins), y) if twins and between(g, 0, 1) else y)
    for x in {tensor.index: tensor for tensor in (made[-1], pick(g, *made))}.values():
        way_out(g, x)
    return g.to_bytes()
