"""Measures the core's code, and writes tool/compiler/model/cost_table.c. `make costs` runs this.

Sizes come from linking each kernel alone. Cycles are fitted to cycle_estimate.py's figures for
seeded random layers. No real model is among those, so cost_bench.py can judge the fit on them.
"""

import itertools
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import linked_model
import numpy as np
from cycle_estimate import estimate

from support import frame_cases, stateful_models
from support import random_layers as layers
from support import random_networks as networks
from support.tflite_files import Graph, Tensor
from support.tool import RELEASE, ROOT, Janken

TABLE = ROOT / "tool" / "compiler" / "model" / "cost_table.c"
DRIVER = RELEASE.with_name("work_driver")
KINDS = {  # in the order of jk_cpu_kind
    "cortex-m55": "JK_CPU_M55",
    "cortex-m4": "JK_CPU_M4",
    "cortex-m7": "JK_CPU_M7",
    "cortex-m0plus": "JK_CPU_M0PLUS",
}
FORMAT = (ROOT / "core" / "nn" / "format.h").read_text()
KERNELS = {int(n): name for name, n in re.findall(r"JK_KERNEL_(\w+) = (\d+)", FORMAT)}
RUNTIME = "jk_model_open_with jk_runner_init jk_runner_run jk_runner_step jk_runner_write_input"
RUNTIME += " jk_runner_read_output jk_runner_input jk_runner_output jk_model_input jk_model_output"
GESTURE = "jk_gesture_init jk_gesture_process jk_gesture_reset jk_task_class_name"
USERS = {1: RUNTIME.split(), 1 << 63: GESTURE.split()}
USERS |= {1 << number: [f"jk_kernel_{name.lower()}"] for number, name in KERNELS.items()}


def gcc(cpu: str) -> list[str]:
    float_abi = "soft" if cpu == "cortex-m0plus" else "hard"
    flags = f"-mcpu={cpu} -mfloat-abi={float_abi} -O2 -nostartfiles --specs=rdimon.specs".split()
    return ["arm-none-eabi-gcc", *flags, "-Wl,--gc-sections,-z,noexecstack,--no-enum-size-warning"]


# Sizes


def linked_sections(cpu: str, library: Path, roots: list[str], folder: Path) -> set[tuple]:
    """Returns the name, size and object file of each section in flash that the roots need."""
    wanted = ["-e", roots[0], *(f"-Wl,--require-defined={root}" for root in roots)]
    outputs = ["-o", folder / "elf", f"-Wl,-Map={folder / 'map'}"]
    subprocess.run([*gcc(cpu), *wanted, library, *outputs], check=True)
    kept = (folder / "map").read_text().partition("Linker script and memory map")[2]
    section = r"^ (\.(?:text|rodata|data|ARM\.exidx)\S*)\s+0x\w+\s+(0x\w+) (\S+)"
    return set(re.findall(section, kept, re.M))


def code_sizes(cpu: str, folder: Path) -> Counter[int]:
    """Returns the bytes that each set of users shares, under the sum of their bits."""
    largest: Counter[int] = Counter()
    usual = linked_model.usual_firmware(cpu)
    for firmware in usual, usual.with_name(f"{usual.name}-gcc"):
        users: Counter[tuple] = Counter()
        for bit, roots in USERS.items():
            for section in linked_sections(cpu, firmware / "core/libjanken_core.a", roots, folder):
                users[section] |= bit
        sizes: Counter[int] = Counter()
        for (_, size, _), bits in users.items():
            sizes[1 if bits & 1 else bits] += -(-int(size, 16) // 4) * 4
        largest |= sizes
    return largest


# Cycles


def likely_layer(g: Graph) -> Tensor:
    """A layer with weights, of a shape that small networks have."""
    pick, kind = layers.pick, layers.pick(g, "conv", "conv", "pointwise", "depthwise", "dense")
    while True:
        height, width = pick(g, 1, 3, 4, 6, 8), pick(g, 3, 4, 5, 6, 8, 12, 16, 24, 32, 48)
        inputs, outputs = pick(g, 1, 3, 8, 16, 16, 24, 32, 64, 96), pick(g, 4, 8, 16, 24, 32, 64)
        size = 1 if kind == "pointwise" else pick(g, 3, 3, 3, 3, 5, 2)
        macs = height * width * size * size * inputs * (1 if kind == "depthwise" else outputs)
        if macs < (40_000 if kind == "depthwise" else 150_000):
            break
    if kind == "dense":
        x = g.input((1, inputs * pick(g, 1, 4)), layers.any_quant(g))
        weights, bias, quant = layers.weighted(g, x, (outputs, x.shape[1]), 0)
        y = g.tensor((1, outputs), quant)
        return g.op("FULLY_CONNECTED", [x, weights, bias], y, "FullyConnected", **relu_or_not(g))
    x = g.input((1, height, width, inputs), layers.any_quant(g))
    y = layers.plain_conv(g, x, None if kind == "depthwise" else outputs, size, pick(g, 1, 1, 1, 2))
    g.main.operators[-1].builtinOptions.fusedActivationFunction = pick(g, 0, 1, 1)
    if kind != "conv" or min(y.shape[1:3]) < 2 or pick(g, False, True):
        return y
    pooled = g.tensor((1, y.shape[1] // 2, y.shape[2] // 2, outputs), y.quant)
    window = {"filterHeight": 2, "filterWidth": 2, "strideH": 2, "strideW": 2, "padding": 1}
    return g.op("MAX_POOL_2D", [y], pooled, "Pool2D", **window)


def relu_or_not(g: Graph) -> dict[str, int]:
    return {"fusedActivationFunction": layers.pick(g, 0, 1)}


def models_with_weights() -> Iterator[bytes]:
    for seed in range(8):
        g = Graph(seed)
        g.has_extremes = seed >= 6  # which reach the general loops
        for _ in range(30):
            g.output(likely_layer(g))
        yield g.to_bytes()
    yield layers_that_share_weights()
    yield depthwise_rows_and_matrix_products()
    yield layers_with_state()


def layers_with_state() -> bytes:
    g = Graph(0)
    for steps, inputs, cells in (1, 8, 8), (3, 40, 16), (1, 16, 64), (2, 96, 32), (4, 12, 24):
        g.output(stateful_models.lstm(g, g.input((1, steps, inputs), (0.03, 0)), cells))
        x = g.input((1, steps, 1, inputs), (0.03, 0))
        g.output(stateful_models.streaming_conv(g, x, 6, 4))
    return g.to_bytes()


def layers_that_share_weights() -> bytes:
    g = Graph(0)
    for inputs, outputs in (16, 16), (16, 64), (64, 16), (48, 96), (128, 64):
        rows = [g.input((1, inputs), (0.1, 0)) for _ in range(2)]
        weights, bias, quant = layers.weighted(g, rows[0], (outputs, inputs), 0)
        for x in rows:
            y = g.tensor((1, outputs), quant)
            g.output(g.op("FULLY_CONNECTED", [x, weights, bias], y, "FullyConnected"))
    filters = (6, 16, 3, 16), (8, 8, 3, 24), (5, 64, 1, 32), (4, 32, 3, 8)
    for width, inputs, size, outputs in filters:
        networks.repeated_conv(g, 2, (1, 4, width, inputs), size, outputs, pools=width == 8)
    return g.to_bytes()


def depthwise_rows_and_matrix_products() -> bytes:
    g = Graph(0)
    for _ in range(20):
        shape = 1, layers.pick(g, 1, 1, 3), layers.between(g, 8, 40), layers.pick(g, 24, 32, 48)
        x = g.input(shape, layers.any_quant(g))
        g.output(layers.depthwise(g, x, dilates=False, shape=(1, layers.between(g, 3, 15))))
    for rows, length, columns in itertools.product([4, 20], [8, 48], [8, 30]):
        a, b = (g.input(shape, (0.1, 3)) for shape in [(2, rows, length), (2, length, columns)])
        g.output(g.op("BATCH_MATMUL", [a, b], g.tensor((2, rows, columns), (9, 0)), "BatchMatMul"))
    return g.to_bytes()


def float_layers_and_divisions() -> bytes:
    g = Graph(0)
    for shape in (1, 4, 4), (1, 30, 4), (1, 4, 50), (1, 16, 32), (1, 8, 16):
        a, b = (g.input(shape, dtype="float32") for _ in range(2))
        g.output(g.op("MUL", [a, b], g.tensor(shape, dtype="float32"), "Mul"))
        sums = g.tensor(shape[:2], dtype="float32")
        x, y = (g.input(shape, (0.1, 0)) for _ in range(2))
        g.output(g.op("DIV", [x, y], g.tensor(shape, x.quant), "Div"))
        g.output(g.op("SUM", [a, g.constant([2])], sums, "Reducer"))
    return g.to_bytes()


def other_models() -> Iterator[bytes]:
    for name in layers.LAYERS:
        if "conv" not in name and name not in ("depthwise", "depthwise_1d", "dense"):
            g = Graph(0)
            function, ranks = layers.LAYERS[name]
            for _ in range(30):
                shape = [1, layers.between(g, 2, 8), layers.between(g, 2, 8)]
                shape = [*shape, layers.pick(g, 3, 8, 16, 32)][-max(ranks[0], min(ranks[-1], 4)) :]
                g.output(function(g, g.input(shape, layers.any_quant(g))))
            yield g.to_bytes()
    g = Graph(0)
    for count in 4, 30, 100, 400, 1000:
        x = g.input([1, count], dtype="float32")
        x = g.op("QUANTIZE", [x], g.tensor(x.shape, (1 / 128, 0)))
        g.output(g.op("DEQUANTIZE", [x], g.tensor(x.shape, dtype="float32")))
        x = g.input([1, count], layers.any_quant(g))
        g.output(x), g.output(layers.reshape(g, x, [count]))
    yield g.to_bytes()
    yield float_layers_and_divisions()


def trace_layers(model: bytes, packed_for: str, cpu: str) -> list[tuple[list[int], int]]:
    """Returns each layer's line from the driver, and its estimated cycles."""
    with tempfile.TemporaryDirectory() as place:
        folder, source = Path(place), Path(place) / "model.tflite"
        source.write_bytes(model)
        description = linked_model.prepare(folder, source, packed_for)
        elf = linked_model.link(folder, linked_model.usual_firmware(cpu), cpu)
        costs = linked_model.layer_costs(elf, description, cpu)
        Janken(RELEASE)("compile", source, "--cpu", packed_for, "-o", folder / "model.jkm")
        lines = subprocess.check_output([DRIVER, folder / "model.jkm"], text=True).splitlines()
    works = [list(map(int, line.split())) for line in lines]
    return [(work, cost.cycles) for work, cost in zip(works, costs, strict=True)]


def fit(counts: list[list[int]], cycles: list[int]) -> np.ndarray:
    """Least squares with no negative cost. Larger layers weigh a little more than small ones."""
    weights = np.array(cycles, float) ** -0.75
    matrix, target = np.array(counts) * weights[:, None], np.array(cycles) * weights
    scales, used = np.maximum(np.abs(matrix).max(axis=0), 1e-12), matrix.any(axis=0)
    while True:
        costs = np.zeros(len(used))
        costs[used] = np.linalg.lstsq((matrix / scales)[:, used], target, rcond=1e-6)[0]
        if costs.min() >= 0:
            return costs / scales
        used[costs.argmin()] = False


def numbers(costs: np.ndarray) -> str:
    return ", ".join(f"{float(f'{cost:.3g}')}f" if cost > 1e-4 else "0" for cost in costs)


def preprocess_costs(cpu: str, job: int, folder: Path) -> np.ndarray:
    """Frames show a hand-sized ellipse on an arm, before a far wall."""
    cases, counts = b"", []
    for width, height in (8, 8), (16, 16), (24, 20), (54, 42), (64, 48):
        y, x = np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
        near = ((x / 0.3) ** 2 + (y / 0.55) ** 2 < 1) | (abs(x) < 0.17) & (y > 0)
        frame = np.where(near, 400 + 60 * y, 1500).astype("<u2").tobytes()
        sensor = width, height, 5500, 4200, frame_cases.NO_RETURN, 0
        for side in 16, 32, 56:
            settings = side, side, *frame_cases.USUAL_SETTINGS[2:]
            cases += frame_cases.case(job, frame, sensor, settings)
            counts.append([1, width * height, side * side])
    (folder / "cases.bin").write_bytes(cases)
    qemu, library = ROOT / "examples" / "qemu", "core/libjanken_core.a"
    sources = [ROOT / "tests" / "e2e" / "core" / "frame_cases.c", qemu / "startup.c"]
    sources += [linked_model.usual_firmware(cpu) / library, "-I", ROOT / "core" / "include"]
    elf = folder / "frames.elf"
    subprocess.run([*gcc(cpu), *sources, "-T", qemu / "memory.ld", "-o", elf], check=True)
    return fit(counts, [cost.cycles for cost in estimate(elf, "jk_preprocess_run", cpu)])


def rows_of(cpu: str) -> tuple[Counter[int], list[str], list[str]]:
    """Measures one kind of processor. It can run either packing of weights."""
    jobs = [(m, packing) for m in models_with_weights() for packing in ("cortex-m55", "cortex-m4")]
    groups = defaultdict(list)
    for model, packing in jobs + [(model, cpu) for model in other_models()]:
        for (kernel, path, *counts), cycles in trace_layers(model, packing, cpu):
            groups[kernel, path].append((counts, cycles))
    if missing := set(KERNELS) - {kernel for kernel, _ in groups}:
        raise ValueError(f"no layer here uses {[KERNELS[kernel] for kernel in missing]}")
    kernels = [
        f"{KINDS[cpu]}, JK_KERNEL_{KERNELS[kernel]}, {path}, "
        f"{{{numbers(fit(*zip(*groups[kernel, path], strict=True)))}}}"
        for kernel, path in sorted(groups)
    ]
    with tempfile.TemporaryDirectory() as folder:
        frames = []
        for kind, job in ("HAND", frame_cases.PREPROCESS), ("CLASSIC", frame_cases.CLASSIC):
            costs = preprocess_costs(cpu, job, Path(folder))
            frames.append(f"{KINDS[cpu]}, JK_PREPROCESS_{kind}, {numbers(costs)}")
        return code_sizes(cpu, Path(folder)), kernels, frames


def c_array(kind: str, rows: list[str]) -> str:
    lines = "".join(f"    {{{row}}},\n" for row in [*rows, "0"])
    return f"const jk_{kind}_cost jk_{kind}_costs[] = {{\n{lines}}};\n"


def main() -> None:
    subprocess.run(["cmake", "--build", ROOT / "build", "--target", "work_driver"], check=True)
    with ProcessPoolExecutor() as pool:
        sizes, kernels, frames = zip(*pool.map(rows_of, KINDS), strict=True)
    code = [
        f"{users:#018x}, {{{', '.join(str(of_cpu[users]) for of_cpu in sizes)}}}"
        for users in sorted(set().union(*sizes))
        if any(of_cpu[users] for of_cpu in sizes)
    ]
    parts = [
        "/* Written by `make costs`. Do not edit. */\n"
        '#include "compiler/model/cost_table.h"\n\n'
        '#include "janken/preprocess.h"\n#include "nn/format.h"\n\n/* clang-format off */',
        c_array("code", code),
        c_array("kernel", sum(kernels, [])),
        c_array("preprocess", sum(frames, [])),
    ]
    TABLE.write_text("\n".join(parts))


if __name__ == "__main__":
    main()
