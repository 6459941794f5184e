"""Random layers over each operator's whole range. Each takes a graph and an int8 tensor, and
returns the result. Scales are chosen so that few results saturate, which would hide errors."""

import math

import numpy as np

LAYERS = {}
SAME, VALID = 0, 1


def layer(ranks=(1, 2, 3, 4, 5)):
    def register(function):
        LAYERS[function.__name__] = function, ranks
        return function

    return register


def pick(g, *choices):
    return choices[g.random.integers(len(choices))]


def between(g, low, high):
    return int(g.random.integers(low, high + 1))


def quant_near(g, scale):
    """Round scales make ties, which is where rounding rules differ."""
    scale *= 2 ** g.random.uniform(-1, 1)
    scale = 2.0 ** round(math.log2(scale)) if between(g, 0, 4) == 0 else scale
    return float(np.float32(scale)), pick(g, -128, 0, between(g, -40, 40), between(g, -128, 127))


def any_quant(g):
    return quant_near(g, pick(g, 0.004, 0.03, 0.03, 0.2))


def any_shape(g, rank):
    if rank == 4:
        channels = pick(g, 1, 2, 3, 4, 8, 16, 32, between(g, 1, 20), between(g, 17, 70))
        return pick(g, 1, 1, 1, 1, 2), between(g, 1, 13), between(g, 1, 13), channels
    longest = {1: 300, 2: 40, 3: 12}.get(rank, 4)
    return tuple(between(g, 1, longest) for _ in range(rank))


def random_constant(g, shape, quant):
    return g.constant(g.random.integers(-128, 128, shape), quant, "int8")


def moved(g, name, x, shape, indices=(), options=None, **fields):
    operands = [x, *(g.constant(values) for values in indices)]
    return g.op(name, operands, g.tensor(shape, x.quant), options, **fields)


def reshape(g, x, shape):
    return moved(g, "RESHAPE", x, shape, [shape])


def activation(g):
    return {"fusedActivationFunction": pick(g, 0, 0, 1, 1, 2, 3)}


def make_channels_idle(g, filters, biases):
    """Some outputs get no weights or tiny ones, and some a bias that few sums or none can undo."""
    filters[..., g.random.random(filters.shape[-1]) < g.idle_share / 4] = 0
    for c in np.flatnonzero(g.random.random(len(biases)) < g.idle_share):
        kind = pick(g, "none", "tiny", "biased", "biased")
        if kind == "biased":
            biases[c] = pick(g, -1, -1, 1) * np.abs(filters[c]).sum() * g.random.uniform(100, 900)
        else:
            filters[c] = np.sign(filters[c]) * (np.abs(filters[c]) > 120) * (kind == "tiny")


def push_to_extremes(g, weights, scales, biases):
    """Changes a layer in one of the ways that a fast path has to notice."""
    kind, channel = between(g, 0, 4), g.random.integers(len(scales))
    if kind == 0:
        weights[g.random.random(weights.shape) < 0.5] = -128
    elif kind == 1:
        weights[...] = np.where(weights < 0, -127, 127)  # the widest sums
    elif kind == 2:
        scales[channel] *= 2 ** g.random.uniform(4, 14)
    else:  # a nearly dead channel, whose bias still reaches the output
        factor = 2 ** g.random.uniform(4, 12)
        scales[channel] /= factor
        biases[channel] = np.clip(biases[channel] * factor, -(2**30), 2**30)


def weighted(g, x, shape, axis, bias_required=False):
    """Weights, bias and a fitting quantisation for the output."""
    channels = shape[axis]
    taps = math.prod(shape) // channels
    typical = 2 ** g.random.uniform(-9, -5) / math.sqrt(taps)
    scales = np.float32(typical * 2 ** g.random.uniform(-2, 1, pick(g, 1, channels, channels)))
    values = g.random.integers(-127, 128, shape)
    spread = 6000 * math.sqrt(taps)
    biases = g.random.normal(0, spread, channels)
    if g.idle_share:
        make_channels_idle(g, np.moveaxis(values, axis, 0), biases)
    if g.has_extremes:
        push_to_extremes(g, values, scales, biases)
    weights = g.constant(values, (scales, 0), "int8", axis)
    bias = g.constant(biases, (scales * np.float32(x.scale), 0))
    has_bias = bias_required or between(g, 0, 4)
    return weights, bias if has_bias else None, quant_near(g, x.scale * typical * spread / 50)


def window(g, x, dilates=True, strides=True, shape=None):
    """Sizes, the options that go with them, and the output's height and width."""
    padding, square = pick(g, SAME, VALID), pick(g, None, None, 1, 3, 3)
    sizes, fields, out = [], {"padding": padding}, []
    for letter, length in zip("HW", x.shape[1:3], strict=True):
        size = square or pick(g, 1, 2, 3, 4, 5, 7, between(g, 1, 11))
        size = shape[len(sizes)] if shape else size
        stride = pick(g, 1, 1, 1, 2, 2, 3, 5) if strides else 1
        dilation = pick(g, 1, 1, 1, 2, 3) if dilates else 1
        if padding == VALID:
            size = min(size, (length - 1) // dilation + 1)
        starts = length - (0 if padding == SAME else (size - 1) * dilation)
        sizes.append(size)
        out.append(-(-starts // stride))
        fields[f"stride{letter}"] = stride
        fields |= {f"dilation{letter}Factor": dilation} if dilates else {}
    return sizes, fields, out


@layer([4])
def conv(g, x, groups=1, **kinds):
    sizes, fields, out = window(g, x, **kinds)
    channels = groups * pick(g, 1, 4, 8, 16, between(g, 1, 40 // groups))
    weights, bias, quant = weighted(g, x, (channels, *sizes, x.shape[3] // groups), 0, True)
    y = g.tensor((x.shape[0], *out, channels), quant)
    return g.op("CONV_2D", [x, weights, bias], y, "Conv2D", **fields, **activation(g))


@layer([4])
def grouped_conv(g, x):
    return conv(g, x, pick(g, *(n for n in range(1, 9) if x.shape[3] % n == 0)))


@layer([4])
def depthwise(g, x, **kinds):
    sizes, fields, out = window(g, x, **kinds)
    fields["depthMultiplier"] = pick(g, 1, 1, 1, 2, 3, 8) if x.shape[3] < 24 else 1
    channels = x.shape[3] * fields["depthMultiplier"]
    weights, bias, quant = weighted(g, x, (1, *sizes, channels), 3, True)
    y = g.tensor((x.shape[0], *out, channels), quant)
    operands = [x, weights, bias]
    return g.op("DEPTHWISE_CONV_2D", operands, y, "DepthwiseConv2D", **fields, **activation(g))


@layer([4])
def depthwise_1d(g, x):
    """Along the rows or columns of an image, or along all its pixels as one row or column."""
    pixels, taps = x.shape[1] * x.shape[2], pick(g, between(g, 2, 13), between(g, 2, 30))
    sides = pick(g, x.shape[1:3], (1, pixels), (pixels, 1))
    is_tall = sides[1] == 1 or (sides[0] > 1 and pick(g, False, True))
    x = reshape(g, x, (x.shape[0], *sides, x.shape[3]))
    return depthwise(g, x, shape=(taps, 1) if is_tall else (1, taps))


@layer([4])
def narrow_conv(g, x):
    """A sensor's few axes over time."""
    count, width, channels = math.prod(x.shape[1:]), between(g, 2, 4), pick(g, 1, 1, 2)
    rows = min(count // (width * channels), 40)
    if rows == 0:
        return x
    shape = x.shape[0], rows * width * channels
    x = moved(g, "SLICE", reshape(g, x, (x.shape[0], count)), shape, [[0, 0], shape])
    return conv(g, reshape(g, x, (x.shape[0], rows, width, channels)))


def plain_conv(g, x, channels, size, stride=1, padding=SAME):
    """A square convolution, which is depthwise if `channels` is None."""
    shape = (channels, size, size, x.shape[3]) if channels else (1, size, size, x.shape[3])
    weights, bias, quant = weighted(g, x, shape, 0 if channels else 3, True)
    starts = np.subtract(x.shape[1:3], 0 if padding == SAME else size - 1)
    y = g.tensor((x.shape[0], *-(-starts // stride), channels or x.shape[3]), quant)
    fields = {"padding": padding, "strideH": stride, "strideW": stride, **activation(g)}
    if channels:
        return g.op("CONV_2D", [x, weights, bias], y, "Conv2D", **fields)
    fields["depthMultiplier"] = 1
    return g.op("DEPTHWISE_CONV_2D", [x, weights, bias], y, "DepthwiseConv2D", **fields)


@layer([4])
def padded_conv(g, x):
    margins = [(0, 0), *g.random.integers(0, 5, (2, 2)), (0, 0)]
    x = moved(g, "PAD", x, np.add(x.shape, np.sum(margins, 1)), [margins])
    return pick(g, conv, depthwise)(g, x)


@layer([3, 4])
def atrous_conv(g, x):
    """Dilation as Keras 3 writes it. Some of these crops and strides cannot be fused."""
    block = g.random.integers(1, 4, len(x.shape) - 2)
    before = g.random.integers(0, 5, len(block))
    after = -(before + x.shape[1:-1]) % block + block * between(g, 0, 1)
    sides = (before + x.shape[1:-1] + after) // block
    shape = (x.shape[0] * block.prod(), *sides, x.shape[-1])
    y = moved(g, "SPACE_TO_BATCH_ND", x, shape, [block, np.stack([before, after], 1)])
    if len(block) == 1:
        y = moved(g, "EXPAND_DIMS", y, (shape[0], 1, *shape[1:]), [-3])
    y = pick(g, conv, depthwise)(g, y, dilates=False, strides=between(g, 0, 5) == 0)
    if len(block) == 1:
        y = reshape(g, y, (y.shape[0], *y.shape[2:]))
    sides = y.shape[1:-1] * block
    first = pick(g, 0, 0, 1) * (sides > 2)
    crops = np.stack([first, g.random.integers(0, (sides + 1) // 2)], 1)
    shape = (x.shape[0], *(sides - crops.sum(1)), y.shape[-1])
    return moved(g, "BATCH_TO_SPACE_ND", y, shape, [block, crops])


@layer([4])
def transposed_conv(g, x):
    sizes, strides = g.random.integers(1, 5, 2), g.random.integers(1, 4, 2)
    padding, channels = pick(g, SAME, VALID), between(g, 1, 9)
    sides = x.shape[1:3] * strides + (np.maximum(sizes - strides, 0) if padding == VALID else 0)
    shape = (x.shape[0], *sides, channels)
    weights, bias, quant = weighted(g, x, (channels, *sizes, x.shape[3]), 0)
    operands = [g.constant(shape), weights, x, *([bias] if bias else [])]
    fields = {"padding": padding, "strideH": strides[0], "strideW": strides[1], **activation(g)}
    return g.op("TRANSPOSE_CONV", operands, g.tensor(shape, quant), "TransposeConv", **fields)


@layer([1, 2, 3, 4])
def dense(g, x):
    keeps, channels = pick(g, False, True), pick(g, 1, 8, 32, between(g, 1, 70))
    depth = x.shape[-1] if keeps else pick(g, x.shape[-1], math.prod(x.shape[1:]))
    rows = x.shape[:-1] if keeps else (math.prod(x.shape) // depth,)
    weights, bias, quant = weighted(g, x, (channels, depth), 0)
    y = g.tensor((*rows, channels), quant)
    fields = {"keepNumDims": keeps, **activation(g)}
    return g.op("FULLY_CONNECTED", [x, weights, bias], y, "FullyConnected", **fields)


@layer([4])
def pool(g, x):
    (height, width), fields, out = window(g, x, dilates=False)
    fields |= {"filterHeight": height, "filterWidth": width, **activation(g)}
    name = pick(g, "MAX_POOL_2D", "AVERAGE_POOL_2D")
    return moved(g, name, x, (x.shape[0], *out, x.shape[3]), (), "Pool2D", **fields)


@layer([4])
def pooled_conv(g, x):
    x, padding = conv(g, x, dilates=False, strides=False), pick(g, SAME, VALID, VALID)
    padding = SAME if min(x.shape[1:3]) < 2 else padding
    shape = (x.shape[0], *((side + (padding == SAME)) // 2 for side in x.shape[1:3]), x.shape[3])
    fields = dict.fromkeys(["filterHeight", "filterWidth", "strideH", "strideW"], 2)
    return moved(g, "MAX_POOL_2D", x, shape, (), "Pool2D", padding=padding, **fields)


@layer([1, 2, 3, 4])
def softmax(g, x):
    if x.shape[-1] >= 512:  # TensorFlow aborts if the exponentials sum to that
        return x
    y = g.tensor(x.shape, (1 / 256, -128))
    return g.op("SOFTMAX", [x], y, "Softmax", beta=pick(g, 1.0, 1.0, 0.5, 2.5))


@layer([1, 2, 3, 4])
def log_softmax(g, x):
    return g.op("LOG_SOFTMAX", [x], g.tensor(x.shape, (1 / 16, 127)), "LogSoftmax")


@layer([1, 2, 3, 4])
def l2_normalization(g, x):
    return g.op("L2_NORMALIZATION", [x], g.tensor(x.shape, (1 / 128, 0)), "L2Norm")


@layer()
def reduction(g, x):
    rank, keeps = len(x.shape), pick(g, False, True)
    axes = g.random.integers(-rank, rank, between(g, 1, rank))
    axes = [1, 2] if rank == 4 and between(g, 0, 1) else axes
    shape = np.zeros(x.shape).sum(tuple({a % rank for a in axes}), keepdims=keeps).shape
    if not shape:
        keeps, shape = True, (1,) * rank
    name = pick(g, "MEAN", "MEAN", "MEAN", "REDUCE_MAX", "REDUCE_MIN")
    quant = quant_near(g, x.scale) if name == "MEAN" and between(g, 0, 2) else x.quant
    return g.op(name, [x, g.constant(axes)], g.tensor(shape, quant), "Reducer", keepDims=keeps)


def partner(g, x, quant, shrinks_only=False):
    """A constant or an input that broadcasts with x."""
    kept = [pick(g, size, 1) if size > 1 or shrinks_only else pick(g, 1, 1, 3) for size in x.shape]
    shape = pick(g, x.shape, x.shape[-1:], (1,), kept, kept[between(g, 0, len(kept) - 1) :])
    return random_constant(g, shape, quant) if between(g, 0, 1) else g.input(shape, quant)


def combine(g, name, a, b):
    scale = a.scale * b.scale * 100 if name == "MUL" else max(a.scale, b.scale) * 1.5
    y = g.tensor(np.broadcast_shapes(a.shape, b.shape), quant_near(g, scale))
    return g.op(name, [a, b], y, name.title(), **activation(g))


@layer()
def arithmetic(g, x):
    pair = [x, partner(g, x, any_quant(g))]
    return combine(g, pick(g, "ADD", "SUB", "MUL"), *pair[:: pick(g, 1, -1)])


@layer([1, 2, 3, 4])
def other_binary(g, x):
    name = pick(g, "MAXIMUM", "MINIMUM", "SQUARED_DIFFERENCE", "PRELU")
    if name == "PRELU":
        other, quant = partner(g, x, quant_near(g, 0.004), True), quant_near(g, x.scale)
    elif name == "SQUARED_DIFFERENCE":
        other, quant = partner(g, x, quant_near(g, x.scale)), quant_near(g, x.scale**2 * 200)
    else:
        other, quant = partner(g, x, x.quant), x.quant
    return g.op(name, [x, other], g.tensor(np.broadcast_shapes(x.shape, other.shape), quant))


COMPARISONS = ["LESS", "LESS_EQUAL", "EQUAL", "NOT_EQUAL", "GREATER", "GREATER_EQUAL"]


def comparison(g, x):
    other = partner(g, x, pick(g, x.quant, quant_near(g, min(x.scale, 0.2))), True)
    return g.op(pick(g, *COMPARISONS), [x, other], g.tensor(x.shape, dtype="bool"))


@layer([1, 2, 3, 4])
def choice(g, x):
    if x.scale >= 1:  # TensorFlow aborts if it compares those
        return x
    choices = [x, partner(g, x, x.quant, True)][:: pick(g, 1, -1)]
    return g.op("SELECT_V2", [comparison(g, x), *choices], g.tensor(x.shape, x.quant))


RESCALING = "RELU RELU6 RELU_N1_TO_1 RELU_0_TO_1 LEAKY_RELU HARD_SWISH GELU ABS QUANTIZE"
UNARY = [*RESCALING.split(), "LOGISTIC", "TANH", "EXP", "LOG", "RSQRT"]
IN_FLOAT = ["NEG", "SQUARE", "SIN", "COS", "FLOOR", "SQRT", "LOG", "EXP"]


def within_domain(g, x, name):
    """TensorFlow is undefined where a result is not a number, or far outside int8."""
    if name == "LOG":
        x = g.op("MAXIMUM", [x, g.constant([-127], x.quant, "int8")], g.tensor(x.shape, x.quant))
    if name not in ("SQRT", "RSQRT", "LOG", "EXP"):
        return x
    quant = (min(x.scale, 0.02), 0) if name == "EXP" else (x.scale, -128)
    return g.op("RESHAPE", [x, g.constant(x.shape)], g.tensor(x.shape, quant))


@layer()
def unary(g, x, name=None):
    name = name or pick(g, *UNARY)
    quant = {"LOGISTIC": (1 / 256, -128), "TANH": (1 / 128, 0)}.get(name, quant_near(g, x.scale))
    x = within_domain(g, x, name)
    if name == "RSQRT":
        quant = quant_near(g, 0.003 / math.sqrt(x.scale))
    y = g.tensor(x.shape, quant)
    if name == "LEAKY_RELU":
        return g.op(name, [x], y, "LeakyRelu", alpha=pick(g, 0.01, 0.1, 0.2, 0.3, 1.5))
    if name == "GELU":
        return g.op(name, [x], y, "Gelu", approximate=pick(g, False, True))
    return g.op(name, [x], y)


@layer()
def float_island(g, x, name=None):
    name = name or pick(g, *IN_FLOAT)
    x, quant = within_domain(g, x, name), quant_near(g, x.scale)
    for step in "DEQUANTIZE", name:
        x = g.op(step, [x], g.tensor(x.shape, dtype="float32"))
    return g.op("QUANTIZE", [x], g.tensor(x.shape, quant))


@layer([1, 2, 3, 4])
def join(g, x):
    packs = between(g, 0, 2) == 0
    axis = between(g, -len(x.shape), len(x.shape) - 1)
    parts = [x]
    for _ in range(between(g, 0, 4)):
        shape = list(x.shape)
        shape[axis] = shape[axis] if packs else between(g, 1, 19)
        make = pick(g, g.input, lambda s, q: random_constant(g, s, q), lambda s, q: x)
        parts.insert(between(g, 0, len(parts)), make(shape, x.quant))
    shape = (np.stack if packs else np.concatenate)([np.zeros(p.shape) for p in parts], axis).shape
    y = g.tensor(shape, x.quant)
    if packs:
        return g.op("PACK", parts, y, "Pack", axis=axis, valuesCount=len(parts))
    return g.op("CONCATENATION", parts, y, "Concatenation", axis=axis)


@layer([2, 3, 4])
def split(g, x):
    axis = between(g, -len(x.shape), len(x.shape) - 1)
    length, name = x.shape[axis], pick(g, "SPLIT", "SPLIT_V", "UNPACK")
    if name == "UNPACK" and length <= 16:
        parts = [g.tensor(np.delete(x.shape, axis), x.quant) for _ in range(length)]
        g.op(name, [x], parts, "Unpack", axis=axis, num=length)
    elif name == "SPLIT":
        count = pick(g, *(n for n in range(1, 6) if length % n == 0))
        parts = [g.tensor(p.shape, x.quant) for p in np.split(np.zeros(x.shape), count, axis)]
        g.op(name, [g.constant(axis), x], parts, "Split", numSplits=count)
    else:
        cuts = sorted(g.random.permutation(np.arange(1, length))[:3])
        parts = [g.tensor(p.shape, x.quant) for p in np.split(np.zeros(x.shape), cuts, axis)]
        sizes = [part.shape[axis] for part in parts]
        sizes[between(g, 0, len(sizes) - 1)] = -1
        operands = [x, g.constant(sizes), g.constant(axis)]
        g.op("SPLIT_V", operands, parts, "SplitV", numSplits=len(parts))
    kept = parts.pop(between(g, 0, len(parts) - 1))
    for part in parts[-1:]:
        g.output(part)
    return kept


@layer()
def transpose(g, x):
    order = g.random.permutation(len(x.shape))
    return moved(g, "TRANSPOSE", x, np.take(x.shape, order), [order])


@layer([1, 2, 3, 4])
def pad(g, x):
    margins = np.array([g.random.integers(0, 3, 2) * between(g, 0, 1) for _ in x.shape])
    name, mode = pick(g, "PAD", "PADV2", "MIRROR_PAD"), between(g, 0, 1)
    if name == "MIRROR_PAD":
        margins = np.minimum(margins, np.array(x.shape)[:, None] - 1 + mode)
    y = g.tensor(x.shape + margins.sum(1), x.quant)
    operands = [x, g.constant(margins, dtype=pick(g, "int32", "int64"))]
    if name == "MIRROR_PAD":
        return g.op(name, operands, y, "MirrorPad", mode=mode)
    return g.op(name, operands + [random_constant(g, (), x.quant)] * (name == "PADV2"), y)


@layer([1, 2, 3, 4])
def strided_slice(g, x):
    terms = []
    for size in x.shape:
        start, stride = between(g, -size, size - 1), pick(g, 1, 1, 2, 3, -1, -2)
        stop = pick(g, None, between(g, -size - 2, size + 2))
        stop = stop if range(size)[start:stop:stride] else None
        terms.append(pick(g, start, slice(None, None, stride), *[slice(start, stop, stride)] * 3))
    extra = pick(g, "", "", "shorter", "ellipsis", "new")
    terms = terms[:-1] or terms if extra == "shorter" else terms
    terms = [..., *terms[between(g, 1, len(terms)) :]] if extra == "ellipsis" else terms
    if extra == "new" or not np.zeros(x.shape)[tuple(terms)].shape:
        terms.insert(between(g, 0, len(terms)), None)
    spans = [t if isinstance(t, slice) else slice(t if isinstance(t, int) else 0, 0) for t in terms]
    lists = list(zip(*((s.start or 0, s.stop or 0, s.step or 1) for s in spans), strict=True))
    masks = {
        "beginMask": [s.start is None for s in spans],
        "endMask": [s.stop is None for s in spans],
        "ellipsisMask": [t is ... for t in terms],
        "newAxisMask": [t is None for t in terms],
        "shrinkAxisMask": [isinstance(t, int) for t in terms],
    }
    fields = {name: sum(bit << i for i, bit in enumerate(bits)) for name, bits in masks.items()}
    shape = np.zeros(x.shape)[tuple(terms)].shape
    return moved(g, "STRIDED_SLICE", x, shape, lists, "StridedSlice", **fields)


@layer([1, 2, 3, 4])
def selection(g, x):
    name, rank = pick(g, "SLICE", "GATHER", "REVERSE_V2", "TILE", "BROADCAST_TO"), len(x.shape)
    axis = between(g, 0, rank - 1)
    if name == "SLICE":
        begin = g.random.integers(0, x.shape)
        sizes = g.random.integers(1, x.shape - begin + 1)
        return moved(g, name, x, sizes, [begin, np.where(begin + sizes == x.shape, -1, sizes)])
    if name == "GATHER":
        indices = g.random.integers(0, x.shape[axis], pick(g, (5,), (2, 3)))
        shape = np.zeros(x.shape).take(indices, axis).shape
        return moved(g, name, x, shape, [indices], "Gather", axis=axis)
    if name == "REVERSE_V2":
        return moved(g, name, x, x.shape, [[axis]])
    if name == "TILE":
        times = g.random.integers(1, 3, rank)
        return moved(g, name, x, x.shape * times, [times])
    shape = [2] * between(g, 0, 1) + [size if size > 1 else between(g, 1, 3) for size in x.shape]
    return moved(g, name, x, shape, [shape])


@layer([2, 3, 4, 5])
def matmul(g, x):
    turns_x, turns_y = pick(g, False, True), pick(g, False, True)
    rows, length = x.shape[-2:][:: -1 if turns_x else 1]
    columns, quant = between(g, 1, 20), any_quant(g)
    stack = [pick(g, 1, side if side > 1 else 2) for side in x.shape[between(g, 0, 3) : -2]]
    if turns_x and stack[-1:] == [1]:  # TensorFlow gets this wrong; see docs/operators.md
        stack = []
    make = pick(g, g.input, lambda s, q: random_constant(g, s, q))
    other = make((*stack, *(length, columns)[:: -1 if turns_y else 1]), quant)
    shape = *np.broadcast_shapes(x.shape[:-2], tuple(stack)), rows, columns
    y = g.tensor(shape, quant_near(g, x.scale * quant[0] * 150 * math.sqrt(length)))
    return g.op("BATCH_MATMUL", [x, other], y, "BatchMatMul", adjX=turns_x, adjY=turns_y)


@layer([4])
def resize(g, x):
    sizes = [pick(g, 2 * side, between(g, 1, 30)) for side in x.shape[1:3]]
    name = pick(g, "RESIZE_NEAREST_NEIGHBOR", "RESIZE_BILINEAR")
    options = name.title().replace("_", "")
    fields = pick(g, {}, {"alignCorners": True}, {"halfPixelCenters": True})
    return moved(g, name, x, (x.shape[0], *sizes, x.shape[3]), [sizes], options, **fields)


@layer([4])
def blocks(g, x):
    n, height, width, depth = x.shape
    if depth % 4 == 0:
        shape = n, height * 2, width * 2, depth // 4
        return moved(g, "DEPTH_TO_SPACE", x, shape, (), "DepthToSpace", blockSize=2)
    side = math.gcd(height, width)
    shape = n, height // side, width // side, depth * side * side
    return moved(g, "SPACE_TO_DEPTH", x, shape, (), "SpaceToDepth", blockSize=side)


@layer()
def flatten(g, x):
    """As converters write it when the batch is dynamic."""
    shape = g.op("SHAPE", [x], g.tensor([len(x.shape)], dtype="int32"), "Shape", outType=2)
    operands = [shape, *(g.constant([n]) for n in (0, 1, 1))]
    batch = g.tensor([], dtype="int32")
    g.op("STRIDED_SLICE", operands, batch, "StridedSlice", shrinkAxisMask=1)
    sizes = g.tensor([2], dtype="int32")
    g.op("PACK", [batch, g.constant(-1)], sizes, "Pack", valuesCount=2)
    return g.op("RESHAPE", [x, sizes], g.tensor((x.shape[0], math.prod(x.shape[1:])), x.quant))
