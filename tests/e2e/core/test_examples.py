"""`compile --emit-c` and the core library in a user's own CMake project."""

import re
import subprocess

import numpy as np
import pytest

from support import random_layers as layers
from support import random_networks as networks
from support.projects import TINY_NETWORK, configure
from support.stateful_models import streaming_network
from support.tflite_files import Graph, Reference
from support.tool import ROOT

MACHINES = {"cortex-m55": "mps3-an547", "cortex-m4": "mps2-an386"}
KERNELS = {"cortex-m55": "helium kernels", "cortex-m4": "smlad kernels"}


def call(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def build_folders(tmp_path_factory):
    """One for each processor, so that the library is built once for both examples."""
    return {cpu: tmp_path_factory.mktemp(cpu) for cpu in MACHINES}


@pytest.fixture(params=MACHINES)
def cpu(request):
    return request.param


@pytest.fixture
def run_example(build_folders, cpu, tmp_path):
    """Builds an example with the model in tmp_path, runs it there, and returns what it printed."""

    def run(example):
        build, toolchain = build_folders[cpu], ROOT / "examples" / "qemu" / f"{cpu}.cmake"
        settings = f"-DMODEL_FOLDER={tmp_path}", f"-DEXAMPLE={example}"
        call(
            "cmake",
            "-GNinja",
            "-S",
            ROOT / "examples",
            "-B",
            build,
            "--toolchain",
            toolchain,
            *settings,
        )
        call("cmake", "--build", build)
        qemu = "qemu-system-arm", "-M", MACHINES[cpu], "-nographic", "-semihosting"
        printed = call(*qemu, "-kernel", build / "example", cwd=tmp_path, stdin=subprocess.DEVNULL)
        kernels, *lines = printed.splitlines()
        assert kernels == KERNELS[cpu]
        return lines

    return run


@pytest.mark.parametrize("has_state", [False, True])
def test_any_network(janken, run_example, build_folders, cpu, tmp_path, has_state):
    model = streaming_network(Graph(11)) if has_state else networks.network(Graph(11), 20)
    (tmp_path / "model.tflite").write_bytes(model)
    janken(
        "compile", tmp_path / "model.tflite", "--cpu", cpu, "--emit-c", "-o", tmp_path / "model.c"
    )
    reference = Reference(model)
    inputs = reference.random_inputs(np.random.default_rng(0), 3)

    def case_by_case(arrays):
        return b"".join(array[case].tobytes() for case in range(3) for array in arrays)

    (tmp_path / "inputs.bin").write_bytes(case_by_case(inputs))
    run_example("network")
    assert (tmp_path / "outputs.bin").read_bytes() == case_by_case(reference.run(inputs))

    symbols = call("arm-none-eabi-nm", build_folders[cpu] / "example")
    used = janken.json("inspect", tmp_path / "model.tflite", "--cpu", cpu)["kernels"]
    assert sorted(re.findall(r" [RT] jk_kernel_(\w+)", symbols)) == used


CLASSES = ["none", 'upright "bar" 100%s', "flat-bar", "flat bar"]


def draw(index, sensor, random):
    """Nothing but a wall; or before it an upright bar, a flat one, or a block."""
    width, height = sensor
    y, x = np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j] + random.uniform(-0.05, 0.05)
    half_width, half_height = [(0, 0), (0.25, 0.8), (0.8, 0.25), (0.6, 0.6)][index]
    near = (abs(x) < half_width) & (abs(y) < half_height)
    frame = np.where(near, random.uniform(310, 490), random.uniform(1500, 3000))
    return (frame + random.normal(0, 3, frame.shape)).astype(np.uint16)


def test_gestures(janken_fast, run_example, cpu, tmp_path):
    sensor, random = (8, 8) if cpu == "cortex-m4" else (54, 42), np.random.default_rng(0)
    project, size = tmp_path / "project", "{}x{}".format(*sensor)
    janken_fast(
        "init", project, "--classes", ",".join(CLASSES), "--sensor", size, "--recipe=classic"
    )
    configure(project, network=TINY_NETWORK, train={"epochs": 12, "learning_rate": 0.02})
    configure(project, split={"near_duplicate_mm": 0})
    for person in range(5):
        for index, label in enumerate(CLASSES):
            folder = tmp_path / "recordings" / f"person{person}" / label
            folder.mkdir(parents=True)
            np.save(folder / "frames.npy", [draw(index, sensor, random) for _ in range(12)])
    janken_fast.within(project)("import", tmp_path / "recordings")
    janken_fast.within(project)("compile", "--emit-c", "-o", tmp_path / "model.c")

    assert "MODEL_CLASS_FLAT_MINUS_BAR = 2," in (tmp_path / "model.h").read_text()

    shown = [0, 2, 0, 1, 0, 3]
    held = np.repeat([draw(index, sensor, random) for index in shown], 12, axis=0)
    (held + random.integers(0, 4, held.shape, np.uint16)).tofile(tmp_path / "frames.bin")
    events = [re.fullmatch(r"frame (\d+): (.*) \(\d+/256\)", e) for e in run_example("gestures")]
    wanted = [(turn, CLASSES[index]) for turn, index in enumerate(shown) if index]
    assert [(int(event[1]) // 12, event[2]) for event in events] == wanted


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("my-net.c", "my_net"),
        ('3d"*\n.c', "model_3d"),
        ("手.c", "model"),
        ("jk_model", "model_jk_model"),
    ],
)
def test_any_file_name_gives_valid_c(janken, tmp_path, given, name):
    g = Graph()
    g.output(layers.unary(g, g.input([4], (0.1, -5))))
    g.main.tensors[0].name = '*/ "\\\n#error'
    (tmp_path / "model.tflite").write_bytes(g.to_bytes())
    janken("compile", tmp_path / "model.tflite", "--emit-c", "-o", tmp_path / given)
    flags = "-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{ROOT}/core/include"
    call("gcc", "-std=c11", *flags, tmp_path / f"{name}.c")
    call("g++", *flags, tmp_path / f"{name}.h")
    assert f"{name}_open(" in (tmp_path / f"{name}.h").read_text()
