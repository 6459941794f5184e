"""Each layout of `compile --library`, built with the cross compiler and run under QEMU.

The vendors' code stays outside the repository, so platforms/ stands in for Arduino, Zephyr and
ESP-IDF. The tool is an installed one."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support import n6df
from support.libraries import (
    QEMU,
    WARNINGS,
    build_example,
    call,
    cmake_build,
    example_on_uart,
    play,
)
from support.projects import SWIPES, TINY_NETWORK, configure
from support.stateful_models import streaming_network
from support.tflite_files import Graph, Reference
from support.tool import ROOT, SAMPLES, Janken

PLATFORMS = Path(__file__).parent / "platforms"
BOARD_FUNCTIONS = "start_board", "set_lamp", "uptime_ms", "read_serial", "write_serial"
LINK = ["-nostartfiles", "--specs=rdimon.specs", "-Wl,--gc-sections"]
LINK += [f"-T{ROOT}/examples/qemu/memory.ld"]
STARTUP = ROOT / "examples/qemu/startup.c"

CLASSES = ["none", "upright", "flat"]
SHOWN = ["none", "flat", "none", "upright", "none", "flat", "none"]


def draw(label, random):
    """A bar with nothing behind it. Were the statuses ignored, the background would be nearer."""
    frame = np.full((8, 8), 0xFFFF, np.uint16)
    if label != "none":
        start = random.integers(2, 4)
        frame[1:7, start : start + 2] = random.normal(random.uniform(280, 320), 3, (6, 2))
    return frame.T if label == "flat" else frame


def write_stream(folder, labels, frames_each):
    random = np.random.default_rng(1)
    held = [draw(label, random) for label in labels]
    frames = [frame for frame in held for _ in range(frames_each)]
    (folder / "hands.jkdf").write_bytes(b"".join(n6df.write(f, i) for i, f in enumerate(frames)))


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("libraries")


@pytest.fixture(scope="module")
def installed(work):
    call("cmake", "--install", ROOT / "build", "--prefix", work / "usr")
    shutil.rmtree(work / "usr/share")  # the tool carries the core itself
    return Janken(work / "usr/bin/janken")


@pytest.fixture(scope="module")
def bars_tool(installed, work):
    """A built project for 8x8 zones, and beside it a stream of SHOWN."""
    project, random = work / "project", np.random.default_rng(0)
    sensor = "--sensor=vl53l5cx", "--cpu=cortex-m4"
    installed("init", project, "--classes", ",".join(CLASSES), *sensor, "--recipe=classic")
    configure(project, network=TINY_NETWORK, train={"epochs": 30, "learning_rate": 0.02})
    configure(project, split={"near_duplicate_mm": 0})
    for person in "abcde":
        for label in CLASSES:
            (folder := work / "recordings" / person / label).mkdir(parents=True)
            frames = np.array([draw(label, random) for _ in range(12)])
            frames[:, 0, 0] = random.integers(2000, 4000, 12)  # no two are the same
            np.save(folder / "frames.npy", frames)
    installed.within(project)("import", work / "recordings")
    installed.within(project)("build")
    write_stream(work, SHOWN, 10)
    return installed.within(project)


@pytest.fixture(scope="module")
def cmake_library(bars_tool, work):
    bars_tool("compile", "--library", "cmake", "-o", work / "my bars")
    return work / "my bars"


@pytest.fixture(scope="module")
def cmake_example(cmake_library):
    return build_example(cmake_library)


class Platform:
    """Builds a layout's example, or another program, over the CMake example's board."""

    def __init__(self, folder, cmake_library, cpu):
        self.folder, self.flags = folder, [f"-mcpu={cpu}", "-mthumb", "-Os"]
        self.flags += ["-mfloat-abi=hard"] * (cpu == "cortex-m55")
        self.include = folder / "include"
        self.include.mkdir()
        example, qemu = cmake_library / "examples/basic", cmake_library / "examples/basic/qemu"
        for name in "vl53l5cx_api.h", "recording.h":
            shutil.copy(qemu / name, self.include)
        self.platform_h = qemu / "platform.h"
        renamed = [f"-D{name}=qemu_{name}" for name in BOARD_FUNCTIONS]
        sources = qemu / "board.c", qemu / "recording.c", STARTUP
        paths = f"-I{example}", f"-I{cmake_library}/src", "-ffunction-sections"
        call("arm-none-eabi-gcc", *self.flags, *renamed, *paths, "-c", *sources, cwd=folder)
        self.objects = [folder / f"{source.stem}.o" for source in sources]
        self.flags += [*WARNINGS, f"-isystem{self.include}", f"-isystem{PLATFORMS}"]

    def provide(self, stand_in, *headers):
        for header in headers:
            (self.include / header).parent.mkdir(parents=True, exist_ok=True)
            (self.include / header).write_text(f"#include <{stand_in}>\n")

    def cmake(self, source, *settings):
        link = " ".join(map(str, [*LINK, *self.objects]))
        settings = f"-DCMAKE_EXE_LINKER_FLAGS={link}", *settings
        return cmake_build(source, self.folder / "build", self.flags, *settings)

    def arduino(self, sketch, *libraries, flags=()):
        """As the library specification says: only src is searched, all below it is compiled, and
        with dot_a_linkage each object is put into an archive under its base name."""
        self.provide("arduino.h", "Wire.h", "SparkFun_VL53L5CX_Library.h")
        shutil.copy(self.platform_h, self.include)
        flags = [*self.flags, *flags, "-ffunction-sections"]
        flags += [f"-I{path}/src" for path in libraries]
        for library in libraries:
            assert "dot_a_linkage=true" in (library / "library.properties").read_text().split()
            assert not list(library.glob("src/**/*.S")), "some platforms assemble without -mcpu"
            (objects := self.folder / f"{library.name}.objects").mkdir()
            sources = library.glob("src/**/*.c")
            call("arm-none-eabi-gcc", *flags, "-std=gnu11", "-c", *sources, cwd=objects)
            call("arm-none-eabi-gcc-ar", "rcs", objects.with_suffix(".a"), *objects.iterdir())
        as_cpp = "-x", "c++", "-std=gnu++11", "-fno-exceptions", "-include", "arduino.h"
        call("arm-none-eabi-g++", *flags, *as_cpp, "-c", sketch, "-o", self.folder / "sketch.o")
        inputs = self.folder / "sketch.o", *self.objects, *self.folder.glob("*.a")
        call("arm-none-eabi-gcc", *flags, *LINK, *inputs, "-o", self.folder / "example")
        return self.folder / "example"

    def zephyr(self, application, *settings):
        drivers = [f"zephyr/drivers/{name}.h" for name in ("gpio", "i2c", "uart")]
        kernel = "zephyr/kernel.h", "zephyr/device.h", "zephyr/sys/byteorder.h"
        self.provide("zephyr.h", *kernel, *drivers)
        (self.folder / "uld/src").mkdir(parents=True)
        (self.folder / "uld/src/vl53l5cx_api.c").write_text("typedef int nothing;\n")
        places = f"-DZephyr_DIR={PLATFORMS}", f"-DULD={self.folder}/uld"
        return self.cmake(application, *places, *settings)

    def esp_idf(self, application, monkeypatch):
        rtos = "freertos/FreeRTOS.h", "freertos/task.h", "esp_timer.h"
        self.provide("esp_idf.h", *rtos, "driver/gpio.h", "driver/uart.h", "platform.h")
        (self.folder / "idf/tools/cmake").mkdir(parents=True)
        shutil.copy(PLATFORMS / "project.cmake", self.folder / "idf/tools/cmake")
        monkeypatch.setenv("IDF_PATH", str(self.folder / "idf"))
        return self.cmake(application)


@pytest.mark.parametrize("layout", ["cmake", "arduino", "zephyr", "esp-idf"])
def test_the_example_reacts_as_replay_says(
    bars_tool, cmake_library, cmake_example, work, tmp_path, monkeypatch, layout
):
    library = tmp_path / "bars"
    bars_tool("compile", "--library", layout, "-o", library)
    if layout == "arduino":
        sketch = library / "examples/Basic/Basic.ino"
        program = Platform(tmp_path, cmake_library, "cortex-m0plus").arduino(sketch, library)
    elif layout == "zephyr":
        program = Platform(tmp_path, cmake_library, "cortex-m4").zephyr(library / "samples/basic")
    elif layout == "esp-idf":  # like an ESP32, a Cortex-M3 has only the portable kernels
        platform = Platform(tmp_path, cmake_library, "cortex-m3")
        program = platform.esp_idf(library / "examples/basic", monkeypatch)
    else:
        program = cmake_example

    gestures, lamp = play(program, work)
    replayed = bars_tool.json("replay", work / "hands.jkdf")["events"]
    assert gestures == [event["name"] for event in replayed] == ["flat", "upright", "flat"]
    is_on = [percent > 0 for percent in lamp]
    assert is_on[0] and is_on[-1] and is_on.count(False) == 1
    if layout in ("cmake", "arduino"):  # the others have no dimmer
        assert 0 < lamp[0] < 100


def swipe(direction):
    """A hand's worth of zones crosses the view before a wall, in 0.7 s.

    The rest afterwards is too long for the next stroke to be a return."""
    frames = np.full((50, 8, 14), 1500, np.uint16)
    for step in range(7):
        left = round(1.7 * step)
        frames[12 + step, 2:, left : left + 4] = 200
    return list(frames[:, :, 3:11][:, :, ::direction])


@pytest.mark.parametrize("fixture", ["motions_project", "motions_alone_project"])
def test_the_example_reacts_to_motions(janken_fast, request, tmp_path, fixture):
    tool, library = janken_fast.within(request.getfixturevalue(fixture)), tmp_path / "panel"
    tool("compile", "--cpu=cortex-m4", "--library=cmake", "-o", library)
    assert "case PANEL_CLASS_SWIPE_LEFT:" in (library / "examples/basic/main.c").read_text()
    frames = swipe(1) + swipe(-1)
    stream = b"".join(n6df.write(frame, number) for number, frame in enumerate(frames))
    (tmp_path / "hands.jkdf").write_bytes(stream)

    gestures, lamp = play(build_example(library), tmp_path)
    assert gestures == [e["name"] for e in tool.json("replay", tmp_path / "hands.jkdf")["events"]]
    assert sorted(gestures) == SWIPES and lamp == [100]


def test_the_tool_works_with_the_example_over_its_uart(bars_tool, cmake_example, work, tmp_path):
    project = shutil.copytree(work / "project", tmp_path / "project")
    tool = bars_tool.within(project)
    write_stream(tmp_path, ["flat"] * 3000, 1)
    with example_on_uart(cmake_example, tmp_path) as port:
        watched = tool("live", "--port", port, "--frames", 5).stdout
        assert watched.count(" flat ") >= 5

        built_in = tool.json("hil", "--port", port, "--frames", 6)
        assert tool.json("capture", "--port", port, "--script", "flat:3")["added"] == 3
        tool("build")
        loaded = tool.json("load", "--port", port)["model_sha256"]
        assert loaded != built_in["model_sha256"]
        assert tool.json("hil", "--port", port, "--frames", 6)["model_sha256"] == loaded


TWO_MODELS = """
#include <stdio.h>
#include <first.h>
#include <second.h>

static void run(jk_status (*open)(jk_model *), FILE *inputs, FILE *outputs)
{
    __attribute__((aligned(32))) static uint8_t arena[FIRST_ARENA_BYTES + SECOND_ARENA_BYTES];
    __attribute__((aligned(32))) static uint8_t state[SECOND_STATE_BYTES];
    jk_model model;
    jk_runner runner;
    if (open(&model) != JK_OK || jk_runner_init_with_state(&runner, &model, arena, sizeof arena,
                                                           state, sizeof state, NULL) != JK_OK) {
        return;
    }
    for (uint32_t i = 0; i < model.input_count; i++) {
        jk_buffer input = jk_runner_input(&runner, i);
        fread(input.address, 1, input.size_bytes, inputs);
    }
    jk_runner_run(&runner);
    for (uint32_t i = 0; i < model.output_count; i++) {
        jk_buffer output = jk_runner_output(&runner, i);
        fwrite(output.address, 1, output.size_bytes, outputs);
    }
}

#ifdef PLATFORMS_ARDUINO_H
#include <stdlib.h>
void loop() { fflush(stdout); _Exit(0); }
void setup()
#else
int main(void)
#endif
{
    FILE *inputs = fopen("inputs.bin", "rb"), *outputs = fopen("outputs.bin", "wb");
    run(first_open, inputs, outputs);
    run(second_open, inputs, outputs);
    fclose(outputs);
    puts(jk_model_kernel_set());
}
"""

TWO_MODELS_PROJECT = {
    "cmake": """project(example CXX)
        add_subdirectory(first)
        add_subdirectory(second)
        add_executable(example main.cpp)
        target_compile_options(example PRIVATE -fno-exceptions)
        set_target_properties(example PROPERTIES LINKER_LANGUAGE C)
        target_link_libraries(example janken::first janken::second)
        enable_language(C)""",
    "zephyr": """set(EXTRA_ZEPHYR_MODULES ${CMAKE_SOURCE_DIR}/first ${CMAKE_SOURCE_DIR}/second)
        find_package(Zephyr REQUIRED)
        project(example C)
        target_sources(app PRIVATE main.c)""",
}


@pytest.mark.parametrize(
    ("layout", "cpu", "kernels", "flags"),
    [
        ("cmake", "cortex-m4", "smlad", []),
        ("zephyr", "cortex-m4", "smlad", []),
        ("arduino", "cortex-m4", "smlad", []),
        ("arduino", "cortex-m4", "smlad", ["-flto"]),
        ("arduino", "cortex-m55", "helium", ["-flto"]),
    ],
)
def test_two_libraries_share_a_program(
    installed, cmake_library, tmp_path, layout, cpu, kernels, flags
):
    models = {
        "first": (SAMPLES / "model-1/network.tflite").read_bytes(),
        "second": streaming_network(Graph(11)),
    }
    inputs, outputs = [], []
    for name, model in models.items():
        (path := tmp_path / f"{name}.tflite").write_bytes(model)
        installed("compile", path, "--cpu", cpu, "--library", layout, "-o", tmp_path / name)
        reference = Reference(model)
        inputs += (case := reference.random_inputs(np.random.default_rng(0), 1))
        outputs += reference.run(case)
    (tmp_path / "inputs.bin").write_bytes(b"".join(array.tobytes() for array in inputs))
    for name in "main.c", "main.cpp":
        (tmp_path / name).write_text(TWO_MODELS)
    lists = "cmake_minimum_required(VERSION 3.20)\n" + TWO_MODELS_PROJECT.get(layout, "")
    (tmp_path / "CMakeLists.txt").write_text(lists)

    platform = Platform(tmp_path, cmake_library, cpu)
    if layout == "arduino":
        libraries = [tmp_path / name for name in models]
        program = platform.arduino(tmp_path / "main.cpp", *libraries, flags=flags)
    else:
        program = platform.zephyr(tmp_path) if layout == "zephyr" else platform.cmake(tmp_path)
    machine = ["-M", "mps3-an547"] * (cpu == "cortex-m55")
    assert call(*QEMU, *machine, "-kernel", program, cwd=tmp_path).stdout.strip() == kernels
    assert (tmp_path / "outputs.bin").read_bytes() == b"".join(a.tobytes() for a in outputs)


def test_libraries_from_two_versions_of_janken_do_not_compile_together(installed, tmp_path):
    for name in "old", "new":
        installed(
            "compile", SAMPLES / "update/model.tflite", "--library=cmake", "-o", tmp_path / name
        )
    for path in tmp_path / "old/src/old.h", tmp_path / "old/src/janken/core_id.h":
        path.write_text(re.sub(r"(JK_CORE_ID[ !=]+)0x\w+", r"\g<1>1", path.read_text()))
    (tmp_path / "main.c").write_text("#include <new.h>\n")
    command = "gcc", "-fsyntax-only", "-Iold/src", "-Inew/src", "main.c"
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "Two versions of janken" in result.stderr


@pytest.mark.parametrize("source", ["network", "54x42"])
def test_the_other_examples_build(janken_fast, gesture_project, tmp_path, source):
    model = [SAMPLES / "update/model.tflite"] if source == "network" else []
    for layout in "cmake", "arduino":
        words = "compile", *model, "--library", layout, "-o", tmp_path / layout / "net"
        janken_fast.within(gesture_project)(*words)
    program = build_example(tmp_path / "cmake/net")
    if source == "54x42":
        (tmp_path / "hands.jkdf").write_bytes(n6df.write(np.full((42, 54), 0xFFFF), 1))
        assert play(program, tmp_path) == ([], [])
    library, qemu = tmp_path / "arduino/net", ROOT / "templates/cmake"
    for path in qemu.glob("*_files/**/*.h.in"):
        shutil.copy(path, tmp_path / path.stem)
    paths = f"-I{library}/src", f"-isystem{tmp_path}", f"-isystem{PLATFORMS}"
    as_cpp = "-x", "c++", "-include", "arduino.h", "-fsyntax-only"
    call("arm-none-eabi-g++", *WARNINGS, *paths, *as_cpp, library / "examples/Basic/Basic.ino")
