"""One set of 8x8 frames, and the pieces that its spellings are made of."""

import io
import json
import struct
import zlib

import numpy as np
from PIL import Image

from support.recordings import NO_RETURN

RANDOM = np.random.default_rng(16)
COUNT = 8

# What the driver reports: a fist before a cluttered room, with a stale distance in each bad zone.
STALE = RANDOM.integers(600, 1900, (COUNT, 8, 8))
STALE[:, 1:7, 3:6] = RANDOM.integers(200, 260, (COUNT, 6, 3))
STATUS = RANDOM.choice([5, 5, 5, 5, 5, 9, 9, 0, 4, 255, 255], STALE.shape)
STATUS[:, 1:7, 3:6] = 5
GOOD = (STATUS == 5) | (STATUS == 9)
WRAPPED_STATUS = np.where(GOOD, 0, np.where(STATUS == 0, 255, STATUS))  # as X-CUBE reports it
MM = np.where(GOOD, STALE, 0)
TRUTH = np.where(GOOD, STALE, NO_RETURN).astype(np.uint16)
SIGNAL = RANDOM.integers(0, 3000, STALE.shape)
PERCENT = RANDOM.integers(1, 100, STALE.shape)
FRAMES = range(COUNT)
ZONES = range(64)
NEWLINE = "\n"
COLUMNS = {f"z{z}": MM[:, z // 8, z % 8] for z in ZONES}

# A hand that drifts across an uneven wall, in frames that follow each other.
DRIFT = np.random.default_rng(17)
SWIPE = 900 + 40 * DRIFT.integers(0, 12, (8, 8)) + DRIFT.integers(0, 5, STALE.shape)
SWIPE[:4, 2:, 2:5] = SWIPE[4:, 2:, 3:6] = DRIFT.integers(240, 246, (4, 6, 3))


def join(values, separator=",", cell="{}"):
    return separator.join(cell.format(value) for value in np.ravel(values).tolist())


def lines(pattern, frames=FRAMES):
    """`pattern` makes each frame's text from its number."""
    return "".join(pattern(i) + "\n" for i in frames)


def grid(values, separator="\t", cell="{}", row="{1}"):
    return "\n".join(row.format(y, join(line, separator, cell)) for y, line in enumerate(values))


def names(pattern, separator=","):
    return separator.join(pattern.format(z=z, r=z // 8, c=z % 8, n=z + 1) for z in ZONES)


def cells(pattern, i, separator, zones=ZONES, status=STATUS):
    """Frame `i`, with `pattern` filled in for each zone."""
    return separator.join(
        pattern.format(
            i=i, z=z, r=z // 8, c=z % 8, mm=MM[i].flat[z], d=STALE[i].flat[z], s=status[i].flat[z]
        )
        for z in zones
    )


def cell_grid(pattern, i, separator=" ", status=STATUS):
    rows = (range(y * 8, y * 8 + 8) for y in range(8))
    return "\n".join(cells(pattern, i, separator, zones, status) for zones in rows)


def boxed(i, status, end="\n", with_signal=False):
    """The layout of ST's ranging demos."""
    rule, padding = " -----------------" * 8, "|                 " * 8 + "|"
    text = ["\033[2HRanging demo", " 'r' : change resolution", "", "Cell Format :", ""]
    text += [" \033[38;5;10m       Distance [mm]\033[0m :               Status"]
    text += ["   Signal [kcps/spad] :  Ambient [kcps/spad]"] * with_signal + ["", ""]
    for distances, codes, empty in zip(STALE[i], status[i], STATUS[i] == 255, strict=True):
        row = "".join(
            "|     X  :      X " if x else f"| \033[38;5;10m{d:5}\033[0m  :  {s:5} "
            for d, s, x in zip(distances, codes, empty, strict=True)
        )
        text += [rule, padding, row + "|"]
        text += [join(distances // 3, "", "| {:5}  :     12 ") + "|"] * with_signal
    return end.join([*text, rule, ""])


def stamped(text, stamp):
    return "".join(
        stamp.format(n // 200, n % 200 * 5) + line for n, line in enumerate(text.splitlines(True))
    )


def inserted(text, number, line):
    old = text.splitlines(True)
    return "".join([*old[:number], line, *old[number:]])


def npz(*arrays, **named):
    file = io.BytesIO()
    np.savez(file, *arrays, **named)
    return file.getvalue()


def npy(*arrays):
    file = io.BytesIO()
    for array in arrays:
        np.save(file, array)
    return file.getvalue()


def tiff(frames, **options):
    file, pages = io.BytesIO(), [Image.fromarray(frame) for frame in frames]
    pages[0].save(file, "TIFF", save_all=True, append_images=pages[1:], **options)
    return file.getvalue()


def png(values, significant_bits):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in values)
    bodies = [b"IHDR" + struct.pack(">IIB4x", 8, 8, 16), b"sBIT" + bytes([significant_bits])]
    bodies += [b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, bodies))


def records(**fields):
    """An array of records, as NumPy saves it."""
    values = [np.asarray(field) for field in fields.values()]
    types = [(name, a.dtype, a.shape[1:]) for name, a in zip(fields, values, strict=True)]
    return npy(np.rec.fromarrays(values, dtype=types))


def by_column(columns):
    """A table as pandas' to_json() writes it."""
    return json.dumps(
        {name: dict(enumerate(np.asarray(values).tolist())) for name, values in columns.items()}
    )


def record(i):
    return {"t": 66 * i, "distance_mm": STALE[i].ravel().tolist(), "status": STATUS[i].tolist()}


ROWS = lines(lambda i: join(MM[i]))
GRIDS = lines(lambda i: grid(MM[i]) + "\n")
TABLE = f"t,{names('z{z}')}\n" + lines(lambda i: f"{66 * i},{join(MM[i])}")
ZONE_LINES = lines(
    lambda i: (
        f"Print data no : {i:3}\n"
        + cells("Zone : {z:3}, Status : {s:3}, Distance : {d:4} mm", i, "\n")
        + "\n"
    )
)
LONG = "frame,zone,distance_mm,status\n" + lines(lambda i: cells("{i},{z},{d},{s}", i, "\n"))
TAGGED = lines(lambda i: f"D:{join(STALE[i])}\nS:{join(STATUS[i])}")
TITLED = lines(lambda i: f"Distance:\n{grid(STALE[i])}\nStatus:\n{grid(STATUS[i])}\n")
JSON_LINES = lines(lambda i: json.dumps(record(i)))
BANNER = "Imager demo v1.2\nInitializing sensor board. This can take up to 10s.\nResolution: 64\n"
ESP32_START = (
    "ets Jun  8 2016 00:22:57\n\nrst:0x1 (POWERON_RESET),boot:0x13 (SPI_FAST_FLASH_BOOT)\n"
    "clk_drv:0x00,q_drv:0x00,d_drv:0x00,cs0_drv:0x00\nho 0 tail 12 room 4\nI (29) boot: 2nd stage\n"
)
NOISE = b"\xfe\x00\x9c\xe0rl\x84\x00\xf8\r\n"


WALL = np.where(STALE < 300, STALE, 1700 + STALE % 9)


def hand_frames(count):
    """A fist that moves before a slanted wall, for 54x42 zones."""
    y, x = np.mgrid[:42, :54]
    fists = [np.hypot(x - 20 - i, y - 18) < 9 for i in range(count)]
    return np.array([np.where(fist, 350 + x, 1500 + 7 * x + 3 * y) for fist in fists], np.uint16)
