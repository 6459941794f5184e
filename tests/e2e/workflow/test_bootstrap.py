"""`bootstrap`, with stand-ins for ST's programmer and GDB server, and made-up images."""

import hashlib
import shlex
import shutil
import struct
import subprocess
import zlib

import pytest

from support import n6fw
from support.projects import configure
from support.tool import ROOT

IMAGES = {"fsbl": 0x34180400, "secure": 0x34000400, "app": 0x24100400}


def raw_binary(address, port_version=1, network=0):
    """Vectors, the linker script's stamp, and some code."""
    vectors = struct.pack("<II", address + 0x10000, address + 0x441).ljust(0x380, b"\0")
    stamp = struct.pack("<4sIII", b"JKN6", port_version, 0x500, network).ljust(0x80, b"\0")
    return vectors + stamp + bytes(range(256))


@pytest.fixture
def stm32n6_project(janken, tmp_path):
    folder = tmp_path / "it's a project"
    janken("init", folder)
    janken.within(folder)("keygen")
    (folder / "firmware").mkdir()
    for name, address in IMAGES.items():
        (folder / "firmware" / f"{name}.bin").write_bytes(raw_binary(address))
    return folder


@pytest.fixture
def board(tmp_path):
    """Also installs the stand-in as ST's installer would."""
    (tmp_path / "board").mkdir()
    (tmp_path / "bin/ExternalLoader").mkdir(parents=True)
    (tmp_path / "bin/ExternalLoader/MX25UM51245G_STM32N6570-NUCLEO.stldr").touch()
    shutil.copy(ROOT / "tests/stand_in/programmer.py", tmp_path / "bin/STM32_Programmer_CLI")
    return tmp_path / "board"


@pytest.fixture
def bootstrap(janken, stm32n6_project, board):
    def run(*arguments, status=0):
        programmer = board.parent / "bin/STM32_Programmer_CLI"
        words = ["bootstrap", "--programmer", programmer, *arguments]
        return janken.within(stm32n6_project)(
            *words, env={"STAND_IN_BOARD": str(board)}, status=status
        )

    return run


def check_header(image, binary, kind):
    """Header 2.3, as the boot ROM reads it."""
    checksum, version, length, entry = struct.unpack_from("<4I", image, 0x64)
    assert image[:4] == b"STM2" and version == 0x20300 and length == len(image) - 0x240
    assert checksum == sum(image[0x240:]) and image[0x8C] == kind
    assert image[0x400:].startswith(binary) and entry == struct.unpack_from("<I", binary, 4)[0]


def test_a_new_board_gets_three_images_and_the_key(bootstrap, stm32n6_project, board):
    bootstrap("--probe", "0042")
    for name, address, kind in ("fsbl", 0, 0x10), ("secure", 0x100000, 0), ("app", 0x180000, 0):
        image = (board / f"{0x70000000 + address:08x}").read_bytes()
        check_header(image, raw_binary(IMAGES[name]), kind)

    command = [
        "openssl",
        "pkey",
        "-in",
        stm32n6_project / "keys/signing.pem",
        "-pubout",
        "-outform",
        "DER",
    ]
    assert subprocess.check_output(command)[-64:] in (board / "700f0000").read_bytes()
    record = (board / "703e0000").read_bytes()
    assert record[:4] == b"N6BR" and struct.unpack_from("<I", record, 12) == (1,)  # confirmed
    assert set((board / "703f0000").read_bytes()) == {0xFF}
    assert all("sn=0042" in line and line.endswith("-v") for line in log(board))


def test_a_new_board_gets_the_product_and_the_recovery_key(
    janken, bootstrap, stm32n6_project, board
):
    assert "no recovery key" in bootstrap("--dry-run").stderr
    recovery = board.parent / "recovery.pem"
    janken.within(stm32n6_project)("keygen", "--recovery", recovery)
    configure(stm32n6_project, product="hood")
    assert "no recovery key" not in bootstrap().stderr
    key = n6fw.openssl("pkey", "-in", recovery, "-pubout", "-outform", "DER").stdout[-64:]
    anchor = (board / "700f0000").read_bytes()
    assert struct.unpack_from("<2I64s", anchor, 148) == (zlib.crc32(b"hood"), 1, key)
    for key_record in "70440000", "70450000":
        assert set((board / key_record).read_bytes()) == {0xFF}


def test_package_checks_an_applications_stamp_too(janken, stm32n6_project):
    project, path = janken.within(stm32n6_project), stm32n6_project / "firmware/app.bin"
    words = ["package", "app", "--version", 1, "--no-model", "--image", path, "-o", "app.n6fw"]
    whole = path.read_bytes()
    path.write_bytes(whole[:-16])
    assert "Copy it again" in project.fails(*words)
    path.write_bytes(whole)
    project(*words)


def log(board):
    return (board / "log").read_text().splitlines()


def test_a_dry_run_prints_the_very_commands_and_changes_nothing(bootstrap, stm32n6_project, board):
    before = sorted(stm32n6_project.rglob("*"))
    printed = bootstrap("--dry-run").stdout.splitlines()
    assert sorted(stm32n6_project.rglob("*")) == before and not list(board.iterdir())
    bootstrap()
    assert [" ".join(shlex.split(line)[1:]) for line in printed] == log(board)


def test_a_dry_run_lists_what_is_still_missing(janken, bootstrap, stm32n6_project):
    shutil.rmtree(stm32n6_project / "firmware")
    result = janken.within(stm32n6_project).json("bootstrap", "--dry-run", "--programmer", "absent")
    names = [path.split("/")[-1] for path in result["missing"]]
    assert names == ["fsbl.bin", "secure.bin", "app.bin", "STM32_Programmer_CLI"]
    assert "docs/stm32n6.md" in bootstrap(status=1).stderr


RAM = ["--ram", "--gdb", "gdb-multiarch", "--gdb-server", ROOT / "tests/stand_in/gdb_server.py"]


def test_gdb_loads_ram_and_starts_the_fsbl(bootstrap, board):
    bootstrap(*RAM, "--probe", "0042")
    assert {path.name for path in board.iterdir()} == {"34080000", "34180000", "log", "started"}
    check_header((board / "34080000").read_bytes(), raw_binary(IMAGES["app"]), 0)
    check_header((board / "34180000").read_bytes(), raw_binary(IMAGES["fsbl"]), 0x10)
    assert (board / "started").read_bytes() == raw_binary(IMAGES["fsbl"])[:8]
    assert log(board)[0].startswith(f"-d -m 1 -cp {board.parent / 'bin'} -i 0042 -p ")


def test_a_failure_of_gdb_is_explained(bootstrap, board):
    (board / "unplugged").touch()
    message = bootstrap(*RAM, status=1).stderr
    assert "BOOT1" in message and "gdb-server.log" in message and not (board / "started").exists()


def test_an_image_from_elsewhere_is_refused(bootstrap, stm32n6_project, board):
    fsbl = stm32n6_project / "firmware/fsbl.bin"
    whole = fsbl.read_bytes()
    tiny = struct.pack("<II", 0, IMAGES["fsbl"] + 9) + bytes(8)
    for unstamped in whole[:0x380] + bytes(0x180), tiny:
        fsbl.write_bytes(unstamped)
        assert "can burn a fuse" in bootstrap(status=1).stderr
    fsbl.write_bytes(raw_binary(IMAGES["fsbl"], port_version=2))
    for mode in [], RAM:
        assert "another version of janken's port" in bootstrap(*mode, status=1).stderr
    assert not list(board.iterdir())


def test_bad_inputs_are_refused_before_the_board_is_touched(bootstrap, stm32n6_project, board):
    firmware = stm32n6_project / "firmware"
    assert "secure.bin" in bootstrap("--image", firmware / "secure.bin", status=1).stderr
    assert "--loader" in bootstrap("--loader", "absent.stldr", status=1).stderr
    assert "--weights flash" in bootstrap("--weights-only", status=1).stderr
    (firmware / "app.bin").write_bytes(raw_binary(IMAGES["app"]) + bytes(512 * 1024))
    assert "524,288" in bootstrap(status=1).stderr
    shutil.rmtree(stm32n6_project / "keys")
    assert "janken keygen" in bootstrap(status=1).stderr
    assert not list(board.iterdir())


@pytest.fixture
def built_tool(janken_fast, classic_project, stm32n6_project):
    """The tool in a built project that also has the key and the three images."""
    for folder in "keys", "firmware":
        shutil.copytree(stm32n6_project / folder, classic_project / folder)
    return janken_fast.within(classic_project)


def test_the_app_brings_the_fresh_model_and_a_floor(built_tool, classic_project, board):
    options = ["--target", "stm32n6", "--unchecked", "-o", board.parent / "4.n6fw"]
    built_tool("package", "model", "--version", 4, *options)
    stale = (classic_project / "build/model.jkm").read_bytes()
    configure(classic_project, decision={"hold_frames": 4})
    programmer = board.parent / "bin/STM32_Programmer_CLI"
    built_tool("bootstrap", "--programmer", programmer, env={"STAND_IN_BOARD": str(board)})

    app, model = (
        (board / "70180000").read_bytes(),
        (classic_project / "build/model.jkm").read_bytes(),
    )
    offset = int.from_bytes(app[-8:-4], "little")
    assert app[offset + 32 : -8] == model != stale
    assert struct.unpack_from("<4sII", app, offset - 16) == (b"JKMF", 1, 5)
    assert built_tool.json("runs")["runs"][-1]["packaged"]  # so it is never pruned


def test_an_earlier_run_is_programmed_as_it_was(built_tool, classic_project, board):
    earlier = (classic_project / "build/model.jkm").read_bytes()
    configure(classic_project, decision={"hold_ms": 450})
    built_tool("build")
    words = "--programmer", board.parent / "bin/STM32_Programmer_CLI", "--run", "previous"
    built_tool("bootstrap", *words, env={"STAND_IN_BOARD": str(board)})
    app = (board / "70180000").read_bytes()
    assert app[int.from_bytes(app[-8:-4], "little") + 32 : -8] == earlier
    assert [run["packaged"] for run in built_tool.json("runs")["runs"]] == [True, False]


def test_an_npu_network_of_another_model_is_warned_of(built_tool, classic_project):
    assert "NPU" not in built_tool("bootstrap", "--dry-run").stderr
    app, binary = classic_project / "firmware/app.bin", raw_binary(IMAGES["app"], network=4)
    app.write_bytes(binary)
    assert "NPU network of another model" in built_tool("bootstrap", "--dry-run").stderr
    tflite = (classic_project / "build/model.tflite").read_bytes()
    app.write_bytes(binary + hashlib.sha256(tflite).digest())
    assert "NPU" not in built_tool("bootstrap", "--dry-run").stderr


def test_a_model_that_misses_a_check_reaches_no_board(built_tool, classic_project):
    configure(classic_project, compile={"flash_budget_bytes": 1000})
    for mode in [], ["--ram"], ["--weights-only"]:
        assert "over the budget" in built_tool.fails("bootstrap", "--dry-run", *mode)
    assert "model_sha256" in built_tool.json("bootstrap", "--dry-run", "--unchecked")


def test_an_app_without_the_projects_model_needs_a_flag(built_tool, classic_project):
    for units, advice in (96, "janken package model"), (440, "1344 and 176 KiB"):
        layers = [{"type": "flatten"}, {"type": "dense", "units": units}, {"type": "dense"}]
        configure(classic_project, network={"layers": layers}, train={"epochs": 1})
        message = built_tool.fails("bootstrap", "--dry-run", "--unchecked")
        assert "--no-model" in message and advice in message
    shutil.rmtree(classic_project / "build")
    assert "--no-model" in built_tool.fails("bootstrap", "--dry-run")
    assert "model_sha256" not in built_tool.json("bootstrap", "--dry-run", "--no-model")


def test_an_error_stops_it_even_with_exit_status_0(bootstrap, board):
    (board / "unplugged").touch()
    message = bootstrap(status=1).stderr
    assert "BOOT1" in message and "| Error: No debug probe detected." in message
    assert len(log(board)) == 1
