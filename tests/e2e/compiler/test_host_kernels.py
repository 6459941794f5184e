"""The host's vector kernels equal the portable ones at every step, for both packings.

NEON runs under qemu-user, on a processor with SDOT and on one without.
"""

import platform
import subprocess

import pytest

from support import random_layers as layers
from support import random_networks as networks
from support.tflite_files import Graph
from support.tool import RELEASE, ROOT, SANITIZED, SHARED, Janken

WEIGHTED = {
    f"{packing}{kind}" for packing in ("", "word_") for kind in ("conv", "depthwise", "dense")
}
UNWEIGHTED = {"add", "binary", "quantize", "max_pool", "average_pool", "mean"}


def call(*command):
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compiled")
    models = {name: networks.side_by_side(Graph(7), name, 30) for name in layers.LAYERS}
    models |= {f"network{seed}": networks.network(Graph(seed), 20) for seed in range(100, 130)}
    for name in "conv", "depthwise", "dense", "pooled_conv":
        graph = Graph(8)
        graph.has_extremes = True
        models[f"extreme_{name}"] = networks.side_by_side(graph, name, 40)
    for name in "kws_ref_model", "vww_96_int8":  # these run in slices
        if (SHARED / "models").is_dir():
            models[name] = (SHARED / "models" / f"{name}.tflite").read_bytes()
    for name, model in models.items():
        (folder / "model.tflite").write_bytes(model)
        for cpu in "cortex-m55", "cortex-m4":
            output = folder / f"{name}-{cpu}.jkm"
            Janken(RELEASE)("compile", folder / "model.tflite", "--cpu", cpu, "-o", output)
    return sorted(folder.glob("*.jkm"))


def assert_equal_and_used(command, compiled):
    """Returns the name of the kernel set."""
    kernel_set, *lines = call(*command, "compare", *compiled).splitlines()
    ran = {tuple(line.split()) for line in lines}
    for kernel in WEIGHTED | UNWEIGHTED:
        wanted = "host_weighted" if kernel in WEIGHTED else f"host_{kernel}"
        assert {host for stored, host in ran if stored == kernel} == {wanted}
    return kernel_set


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86 processor")
def test_avx2(compiled):
    assert assert_equal_and_used([SANITIZED.with_name("host_driver")], compiled) == "avx2"


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86 processor")
def test_a_processor_without_avx2_runs_the_portable_kernels(tmp_path):
    model = tmp_path / "model.tflite"
    model.write_bytes(networks.network(Graph(0), 20))
    said = call("qemu-x86_64", "-cpu", "Nehalem", RELEASE, "run", model, "--profile")
    assert "with portable kernels" in said


@pytest.fixture(scope="module")
def arm64_driver(tmp_path_factory):
    folder = tmp_path_factory.mktemp("arm64")
    host = ROOT / "tool" / "compiler" / "model" / "host"
    gcc = ["aarch64-linux-gnu-gcc", "-std=c11", "-D_GNU_SOURCE", "-O2", "-Wall", "-Wconversion"]
    gcc += ["-Werror", *(f"-I{ROOT / place}" for place in ("core", "core/include", "tool"))]
    core = [path for part in ("base", "nn") for path in (ROOT / "core" / part).rglob("*.c")]
    (folder / "core.c").write_text("".join(f'#include "{path}"\n' for path in core))
    call(*gcc, "-march=armv8.2-a+dotprod", "-c", host / "neon_dot.c", "-o", folder / "dot.o")
    sources = [path for path in host.glob("*.c") if path.name != "neon_dot.c"]
    sources += [ROOT / "tool" / "base" / "memory.c", ROOT / "tests" / "drivers" / "host_driver.c"]
    call(*gcc, *sources, folder / "core.c", folder / "dot.o", "-static", "-o", folder / "driver")
    return folder / "driver"


@pytest.mark.parametrize(
    ("cpu", "kernel_set"), [("cortex-a53", "neon"), ("cortex-a76", "neon-dot")]
)
def test_neon(arm64_driver, compiled, cpu, kernel_set):
    assert (
        assert_equal_and_used(["qemu-aarch64", "-cpu", cpu, arm64_driver], compiled) == kernel_set
    )
