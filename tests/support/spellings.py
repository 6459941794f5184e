"""One set of 8x8 frames, as sketches print them, and as scripts and people save them."""

import io
import json
import re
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

# What a board prints. Each is also read from a serial port.
LOGS = {
    "rows": BANNER + ROWS,
    "rows, trailing commas": ROWS.replace("\n", ",\r\n"),
    "trailing commas, a number lost": f"{join(STALE[0].flat[1:])},\n" + ROWS.replace("\n", ",\n"),
    "rows between words": lines(lambda i: f"Start,{join(MM[i])},End"),
    "rows with a checksum": lines(lambda i: f"$TOF,{join(MM[i])}*{0x47 + 19 * i:02X}"),
    "rows after millis": lines(lambda i: f"{5123 + 66 * i + i % 2},{join(MM[i])}"),
    "rows after a number": lines(lambda i: f"Frame {i}: {join(MM[i], ' ')}"),
    "rows after a time": lines(lambda i: f"[{12.345 + i:10.3f}] {join(MM[i], ', ')}"),
    "rows under a header": TABLE,
    "rows with units": lines(lambda i: join(MM[i], " ", "{}mm")),
    "rows in centimetres": lines(lambda i: join(MM[i] / 10, ", ", "{:.1f} cm")),
    "rows of a logger": lines(lambda i: f"\033[0;32mI ({66 * i}) tof: {join(MM[i])}\033[0m"),
    "grids": BANNER + lines(lambda i: grid(MM[i], row="\t{1}") + "\n"),
    "grids, spaced out": GRIDS.replace("\n", "\n\r"),
    "zones after their numbers": lines(
        lambda i: (
            "\n".join(cells("[{z}] {mm}", i, "\t", ZONES[::-1][y::8]) for y in range(8)) + "\n"
        )
    ),
    "subscripts": lines(lambda i: cells("[{r}][{c}] = {mm}", i, "\n", sorted(ZONES, key=str))),
    "rows in hexadecimal": lines(lambda i: join(MM[i], " ", "{:04X}")),
    "tagged in hexadecimal": lines(lambda i: "D:" + join(MM[i], ",", "{:x}")),
    "rows under their unit": "Unit: cm\n" + lines(lambda i: join(MM[i] / 10)),
    "grids with stars": lines(
        lambda i: cell_grid("{d}{s}", i, status=np.where(GOOD, "", "*")) + "\n"
    ),
    "tagged with stars": lines(
        lambda i: "D: " + cells("{d}{s}", i, ", ", status=np.where(GOOD, "", "*"))
    ),
    "grids with numbered rows": lines(lambda i: grid(MM[i], " ", "{:5}", "Row {}: {}") + "\n"),
    "grids under a count": lines(lambda i: f"--- Frame {i} ---\n{grid(MM[i], ', ', '{:4}')}"),
    "grids between rules": lines(lambda i: grid(MM[i], " | ") + "\n" + "=" * 40),
    "grids with crosses": GRIDS.replace("\t0", "\tX").replace("\n0\t", "\nX\t"),
    "grids with dashes": lines(lambda i: grid(np.where(GOOD[i], MM[i].astype(str), "--")) + "\n"),
    "grids in a box": lines(
        lambda i: f"┌{'─' * 40}┐\n{grid(MM[i], '│', '{:4}', '│{1}│')}\n└{'─' * 40}┘"
    ),
    "grids of a logger": lines(
        lambda i: f"I (9) tof: frame {i}\n" + grid(MM[i], " ", row="I (9) tof: {1}")
    ),
    "grids with axes": lines(
        lambda i: f"  {join(range(8), ' ', '{:4}')}\n{grid(MM[i], ' ', '{:4}', '{} {}')}"
    ),
    "grids in centimetres": lines(lambda i: f"Distance (cm):\n{grid(MM[i] / 10)}"),
    "grids of distance and status": TITLED,
    "grids of status and distance": lines(
        lambda i: f"Target status\n{grid(STATUS[i])}\nDistance\n{grid(STALE[i])}\n"
    ),
    "grids of three quantities": lines(
        lambda i: (
            f"Frame {i}\nDistance (mm):\n{grid(STALE[i])}\n\nSignal (kcps):\n{grid(SIGNAL[i])}\n\n"
            f"Target status:\n{grid(STATUS[i])}\n"
        )
    ),
    "grids of untitled statuses": lines(lambda i: f"{grid(STALE[i])}\n\n{grid(STATUS[i])}\n"),
    "grids side by side": lines(lambda i: grid(np.hstack([STALE[i], STATUS[i]])) + "\n"),
    "grids of pairs": lines(lambda i: cell_grid("{d:4}:{s:<3}", i) + "\n"),
    "grids of bracketed statuses": lines(lambda i: cell_grid("{d}({s})", i, "\t") + "\n"),
    "grids with confidence": lines(
        lambda i: "Temp=27\n" + cell_grid("{mm:4}/{s:02}", i, " ", PERCENT)
    ),
    "boxes": lines(lambda i: boxed(i, STATUS)),
    "boxes of X-CUBE": lines(lambda i: boxed(i, WRAPPED_STATUS, "\n\r")),
    "boxes, escapes shown": lines(lambda i: boxed(i, STATUS)).replace("\033", "\u241b"),
    "boxes, escapes dropped": lines(lambda i: boxed(i, STATUS)).replace("\033", ""),
    "boxes with the signal": lines(lambda i: boxed(i, WRAPPED_STATUS, with_signal=True)),
    "tagged": lines(
        lambda i: f"START\nRES:64\nRATE:15\nD:{join(STALE[i])}\nS:{join(STATUS[i])}\nEND"
    ),
    "tagged on one line": lines(
        lambda i: f"t={i} d=[{join(STALE[i])}] amb=[{join(SIGNAL[i])}] st=[{join(STATUS[i])}]"
    ),
    "for the serial plotter": lines(lambda i: cells("z{z}:{mm}", i, ",")),
    "a zone a line": ZONE_LINES,
    "a zone a line, tersely": lines(lambda i: cells("Zone {z}: {mm} mm", i, "\n")),
    "a zone a line, backwards": lines(
        lambda i: cells("zone={z} d={d} s={s}", i, "\n", reversed(ZONES)) + "\n"
    ),
    "a zone a row": LONG,
    "JSON Lines": JSON_LINES,
    "Python's dictionaries": lines(lambda i: repr(record(i))),
    "Python's tuples": lines(lambda i: str(tuple(MM[i].ravel().tolist()))),
    "NumPy's grids": BANNER + lines(lambda i: str(MM[i])),
    "NumPy's rows": lines(lambda i: str(MM[i].ravel())),
    "NumPy's repr": lines(lambda i: repr(MM[i].astype(np.int16))),
    "NumPy's floats": lines(lambda i: f"Distance: {np.where(GOOD[i], MM[i], np.nan)}"),
    "NumPy's arrays in a row": lines(
        lambda i: f"{SIGNAL[i, :4, :4]} {STALE[i]} {PERCENT[i]} {GOOD[i]}"
    ),
}

FILES = {
    "no target.log": lines(
        lambda i: re.sub(
            r"255, Distance : +\d+ mm",
            "255, Distance : No target",
            cells("Zone : {z:2}, Target status : {s:3}, Distance : {d:4} mm", i, "\n"),
        )
    ),
    "Python's bytes.log": "".join(
        repr(line.encode()) + "\n" for line in LOGS["grids"].replace("\n", "\r\n").splitlines(True)
    ),
    "stripped bytes.log": "".join(repr(line.encode()) + "\n" for line in GRIDS.splitlines()),
    "years last.csv": lines(lambda i: f"Mon Jan  5 12:00:0{i} 2026,{join(MM[i])}"),
    "a median in Japanese.csv": TABLE + f"中央値,{join(np.median(MM, 0))}\n",
    "time zones.log": stamped(GRIDS, "2026-01-05T12:00:{:02}.{:03}+01:00 "),
    "nested lists.yaml": lines(lambda i: "- depth:\n" + grid(MM[i], "\n    - ", row="  - - {1}")),
    "zones within frames.json": json.dumps(
        {
            "frames": [
                json.loads(
                    "["
                    + cells('{{"row": {r}, "col": {c}, "distance": {d}, "status": {s}}}', i, ",")
                    + "]"
                )
                for i in FRAMES
            ]
        }
    ),
    "statuses called target.jsonl": lines(
        lambda i: json.dumps({"mm": STALE[i].tolist(), "target": STATUS[i].ravel().tolist()})
    ),
    "statuses called quality.npz": npz(depth=STALE, quality=STATUS),
    "statuses in hexadecimal.log": lines(
        lambda i: f"dist: {join(STALE[i], ' ')}\nstat: {join(STATUS[i], ' ', '{:02X}')}"
    ),
    "a gap between grids.csv": lines(
        lambda i: lines(lambda y: f"{join(STALE[i, y])},,{join(STATUS[i, y])}", range(8))
    ),
    "a summary first.csv": inserted(TABLE, 1, f"Average,{join(MM.mean(0))}\n"),
    "a mean without a word.csv": ROWS + f"{join(MM.mean(0).round(1))}\n{join(MM.std(0))}\n",
    "a median without a word.csv": ROWS + f"{join(MM.mean(0))}\n{join(np.median(MM, 0))}\n",
    "a median of the returns.csv": ROWS + f"{join(np.nanmedian(np.where(GOOD, MM, np.nan), 0))}\n",
    "a C array.txt": "const uint16_t frames[8][64] = {\n"
    + lines(lambda i: "  {" + join(MM[i]) + "},")
    + "};\n",
    "a C array for each frame.txt": lines(
        lambda i: f"int16_t frame{i}[8][8] = {{\n{grid(MM[i], ', ', row='  {{{1}}},')}\n}};"
    ),
    "a sum without a word.csv": ROWS + f"\n{join(MM.sum(0))}\n",
    "a maximum within.csv": inserted(ROWS, 4, f"{join(MM[:4].max(0))}\n"),
    "percentiles.csv": f",{names('z{z}')}\n"
    + lines(lambda i: f"{i},{join(MM[i])}")
    + lines(lambda p: f"{p}%,{join(np.percentile(MM, p, 0))}", [25, 50, 75]),
    "aligned markdown.txt": f"| {names('z{z}', ' | ')} |\n|{'-----:|' * 64}\n"
    + lines(lambda i: f"| {join(MM[i], ' | ')} |"),
    "one numbered sensor.log": lines(lambda i: f"D1: {join(STALE[i])}\nS1: {join(STATUS[i])}"),
    "monitor.log": stamped(LOGS["grids"], "12:00:{:02}.{:03} -> "),
    "monitor of a table.log": stamped(TABLE, "12:00:{:02}.{:03} > "),
    "predictions.log": lines(
        lambda i: f"{join(MM[i])}\nPrediction: {['rock', 'paper'][i // 4]} (0.9)"
    ),
    "last row first.log": lines(
        lambda i: "\n".join(grid(MM[i], " ", row="Row {}: {}").split("\n")[::-1]) + "\n"
    ),
    "odd statuses.csv": f"{names('d{z}')},{names('status{z}')}\n"
    + lines(lambda i: f"{join(STALE[i])},{join(np.where(GOOD[i], 5, 4 if i else 6))}"),
    "two header lines.csv": f"{names('distance')},{names('status')}\n"
    + f"{names('{z}')},{names('{z}')}\n"
    + lines(lambda i: f"{join(STALE[i])},{join(STATUS[i])}"),
    "two digits.csv": f"{names('d{c}{r}')}\n" + lines(lambda i: join(MM[i].T)),
    "lists in cells.csv": "t,distances\n" + lines(lambda i: f'{i},"{MM[i].ravel().tolist()}"'),
    "numbered zones.log": lines(lambda i: cell_grid("[{z:2}] {mm:4}", i) + "\n"),
    "only the signal titled.log": lines(lambda i: f"{grid(MM[i])}\nSignal:\n{grid(SIGNAL[i])}\n"),
    "placeholders.log": lines(lambda i: cell_grid("{mm:4}", i) + "\n").replace("   0", " ERR"),
    "bare summary.csv": TABLE + f"\n,{join(MM.mean(0))}\n",
    "four bare columns.csv": LONG.split("\n", 1)[1],
    "editor.log": stamped(ROWS, "12:00:{:02}:{:03} -> "),
    "ESP32.log": inserted(GRIDS, 18, "618\t17" + ESP32_START),
    "thousands.csv": lines(lambda i: join(MM[i], ";", "{:,}")),
    "long with a total.csv": inserted(LONG, 65, ",,,\n") + "Total,,9999,\n",
    "wide extras.csv": f"{names('z{z}')},{join(range(100), cell='imu{}')}\n"
    + lines(lambda i: f"{join(MM[i])},{join(SIGNAL.flat[i : i + 100])}"),
    "mistyped start.csv": ROWS + "#DIV/0!" + ROWS[ROWS.index(",") :].split("\n")[0],
    "terminal.log": stamped(TITLED, "[2026-01-05 12:00:{:02}.{:03}] "),
    "logging.log": stamped(JSON_LINES, "2026-01-05 12:00:{:02},{:03} INFO got "),
    "torn rows.log": ROWS.splitlines(True)[3][99:] + ROWS + ROWS[:99],
    "torn grids.log": GRIDS[-150:] + GRIDS + GRIDS[:150],
    "torn tags.log": TAGGED[-250:] + TAGGED + TAGGED.splitlines(True)[0],
    "statuses first.log": lines(lambda i: f"S:{join(STATUS[i])}\nD:{join(STALE[i])}"),
    "torn between tags.log": f"S:{join(STATUS[3])}\nEND\n"
    + LOGS["tagged"]
    + f"D:{join(STALE[2])}\n",
    "torn titles.log": TITLED[-300:] + TITLED + TITLED[:350],
    "statuses without their title.log": f"{grid(STATUS[3])}\n\n{TITLED}",
    "torn zones.log": ZONE_LINES[-900:] + ZONE_LINES + ZONE_LINES[:900],
    "torn JSON.jsonl": JSON_LINES[-99:] + inserted(JSON_LINES, 2, JSON_LINES[:99] + "\n"),
    "torn table.log": inserted(TABLE, 3, TABLE.splitlines(True)[5][2:].split(",", 1)[1]),
    "torn long.csv": LONG + LONG.split("\n", 1)[1][:200],
    "message in a grid.log": inserted(GRIDS, 21, "wifi: connected\n"),
    "message between rows.log": BANNER + inserted(ROWS, 4, "Ranging at 15 Hz\n"),
    "restart.log": NOISE
    + (GRIDS[: GRIDS.index("\n\n") + 2] + GRIDS[:100]).encode()
    + NOISE
    + (BANNER + GRIDS.split("\n\n", 1)[1]).encode(),
    "calibration.log": f"Offsets: {join(PERCENT[0] + 300)}\n" + ROWS,
    "other readings.log": lines(lambda i: f"{join(MM[i])}\n{join(PERCENT[i, 0, :6])}"),
    "one value a line.txt": join(MM, "\n") + "\n",
    "stack.txt": np.array2string(MM, threshold=9999),
    "source code.txt": lines(lambda i: "{" + join(MM[i], ", ") + "},"),
    "markdown.txt": lines(lambda i: f"|{'---|' * 8}\n{grid(MM[i], ' | ', row='| {1} |')}\n"),
    "out of range.csv": lines(lambda i: join(np.where(GOOD[i], MM[i], 8190 + i % 2))),
    "dated.csv": lines(lambda i: f"2026-01-05T12:00:00.{66 * i:03}Z,{join(MM[i])}"),
    "epoch.csv": lines(lambda i: f"{1767614400.123 + i / 15:.3f},{join(MM[i])}"),
    "pairs.csv": lines(lambda i: cells("{d},{s}", i, ",")),
    "halves.csv": lines(lambda i: f"{join(STALE[i])},{join(STATUS[i])}"),
    "columns first.csv": ",".join(f"x{z // 8}_y{z % 8}" for z in ZONES)
    + "\n"
    + lines(lambda i: join(MM[i].T)),
    "column-major.csv": ";".join(f"Row {z % 8 + 1} Col {z // 8 + 1}" for z in ZONES)
    + "\n"
    + lines(lambda i: join(MM[i].T, ";", "{},0")),
    "savetxt.csv": f"# {names('d[{r}][{c}]', ' ')}\n" + lines(lambda i: join(MM[i], " ", "{:.4e}")),
    "savetxt by column.txt": f"# {names('r{c}c{r}', ' ')}\n" + lines(lambda i: join(MM[i].T, " ")),
    "lost row.log": inserted(
        LOGS["grids with numbered rows"], 9, grid(MM[0, :5], " ", row="Row {}: {}") + "\n\n"
    ),
    "chessboard.csv": ",".join(f"{'ABCDEFGH'[z // 8]}{z % 8 + 1}" for z in ZONES) + "\n" + ROWS,
    "spreadsheet.csv": ",".join(f"Column{n + 1}" for n in range(65))
    + "\n"
    + TABLE.split("\n", 1)[1],
    "metres by name.csv": f"{names('distance_m_{z}')}\n" + lines(lambda i: join(MM[i] / 1000)),
    "three quantities.csv": names("Zone{z}Signal,Zone{z}Range,Zone{z}RangeStatus")
    + "\n"
    + lines(lambda i: join(np.dstack([SIGNAL[i], STALE[i], STATUS[i]]))),
    "letters.csv": f"{names('s{z}')},{names('d{z}')}\n"
    + lines(lambda i: f"{join(STATUS[i])},{join(STALE[i])}"),
    "repeated names.csv": names("distance,status")
    + "\n"
    + lines(lambda i: cells("{d},{s}", i, ",")),
    "sigma.csv": f"{names('range_sigma_mm_{z}')},{names('range_mm_{z}')}\n"
    + lines(lambda i: f"{join(SIGNAL[i])},{join(MM[i])}"),
    "true or false.csv": f"{names('z{z}')},{names('valid{z}')}\n"
    + lines(lambda i: f"{join(STALE[i])},{join(GOOD[i])}"),
    "targets.csv": f"{names('dist{z}')},{names('nb_target_detected{z}')}\n"
    + lines(lambda i: f"{join(STALE[i])},{join(GOOD[i] * 1)}"),
    "wrapped statuses.csv": f"{names('dist{z}')},{names('status{z}')}\n"
    + lines(lambda i: f"{join(STALE[i])},{join(WRAPPED_STATUS[i])}"),
    "two targets.csv": names("z{z}_dist0,z{z}_dist1")
    + "\n"
    + lines(lambda i: cells("{mm},-1", i, ",")),
    "second header.csv": TABLE.split("264,")[0]
    + "t,"
    + ",".join(f"z{z}" for z in ZONES[::-1])
    + "\n"
    + lines(lambda i: f"{66 * i},{join(MM[i].ravel()[::-1])}", range(4, 8)),
    "notes.csv": f"{names('z{z}')},note\n"
    + lines(lambda i: f'{join(MM[i])},"take {i},\n""left"" hand"'),
    "summaries.csv": TABLE + f"\nMittelwert,{join(MM.mean(0))}\nMax,{join(MM.max(0))}\n",
    "grid rows.csv": "frame,row,"
    + join(range(8), cell="c{}")
    + "\n"
    + lines(lambda i: grid(MM[i], ",", row=f"{i},{{}},{{}}")),
    "rows and columns.csv": "t;col;row;Range (mm);Valid\n"
    + lines(
        lambda i: cells(
            "{i};{c};{r};{d};{s}", i, "\n", np.arange(64).reshape(8, 8).T.flat, GOOD * 1
        )
    ),
    "x and y.csv": "x,y,depth\n" + lines(lambda i: cells("{c},{r},{mm}", i, "\n")),
    "long without a header.csv": lines(lambda i: cells("{z},{d},{s}", i, "\n")),
    "image bytes.csv": "%time,field.encoding,field.is_bigendian,"
    + join(range(128), cell="field.data{}")
    + "\n"
    + lines(lambda i: f"{i},16UC1,0,{join(MM[i].astype('<u2').view(np.uint8))}"),
    "keys called zones.json": json.dumps(
        [{f"zone_{z}": int(MM[i].flat[z]) for z in ZONES} for i in FRAMES]
    ),
    "infinity.json": json.dumps({"d": np.where(GOOD, MM, np.inf).tolist()}, indent=1),
    "stack.json": json.dumps(MM.tolist(), indent=2),
    "records.json": json.dumps({"sensor": "VL53L8CX", "frames": [record(i) for i in FRAMES]}),
    "columns.json": json.dumps(
        {"distances": STALE.reshape(COUNT, -1).tolist(), "valid": GOOD.tolist(), "t": list(FRAMES)}
    ),
    "zones.json": json.dumps(
        [
            [
                {"d": int(d), "status": int(s)}
                for d, s in zip(STALE[i].flat, STATUS[i].flat, strict=True)
            ]
            for i in FRAMES
        ]
    ),
    "pairs.json": json.dumps(np.stack([STALE, STATUS], -1).reshape(COUNT, 64, 2).tolist()),
    "sorted keys.jsonl": lines(
        lambda i: json.dumps({f"z{z}": int(MM[i].flat[z]) or None for z in ZONES}, sort_keys=True)
    ),
    "not a number.json": json.dumps(
        np.where(GOOD, MM, np.nan).reshape(COUNT, -1).tolist(), indent=1
    ),
    "by column.json": by_column({"t": 66 * np.arange(COUNT), **COLUMNS}),
    "unnamed columns.json": by_column(dict(enumerate(COLUMNS.values()))),
    "lists of columns.json": json.dumps({name: a.tolist() for name, a in COLUMNS.items()}),
    "by row.json": json.dumps({i: dict(enumerate(MM[i].ravel().tolist())) for i in FRAMES}),
    "long by column.json": by_column({"zone": [*ZONES] * COUNT, "distance": MM.ravel()}),
    "strings.jsonl": lines(lambda i: json.dumps({f"d{z}": str(MM[i].flat[z]) for z in ZONES})),
    "lines in strings.json": json.dumps(
        [{"d": join(STALE[i]), "status": join(STATUS[i], " ")} for i in FRAMES]
    ),
    "unit in a key.json": json.dumps({"units": "Metres", "frames": (MM / 1000).tolist()}),
    "unit in an array.npz": npz(frames=MM / 10, unit="cm"),
    "units in a second header.csv": f"t,{names('z{z}')}\ns,{names('[cm]')}\n"
    + lines(lambda i: f"{i},{join(MM[i] / 10)}"),
    "units in brackets.csv": f"{names('Abstand {n} [m]')}\n" + lines(lambda i: join(MM[i] / 1000)),
    "two units.log": lines(
        lambda i: join(MM[i] / 10, " ", "{}cm") if i < 3 else join(MM[i], " ", "{}mm")
    ),
    "melted.csv": "frame,variable,value\n"
    + "".join(f"{i},z{z},{MM[i].flat[z]}\n" for z in ZONES for i in FRAMES),
    "melted with gaps.csv": "variable;value\n"
    + "".join(f"z{z};{MM[i].flat[z]:,}\n" for z in ZONES for i in FRAMES).replace(";0\n", ";\n"),
    "Python's columns.json": by_column(
        {name: np.where(a, a, np.nan) for name, a in COLUMNS.items()}
    ),
    "melted with statuses.csv": "variable,value\n"
    + "".join(
        f"{name}{z},{a[i].flat[z]}\n"
        for name, a in [("d", STALE), ("s", STATUS)]
        for z in ZONES
        for i in FRAMES
    ),
    "without missing zones.csv": "Take two\nframe,row,col,distance\n"
    + lines(lambda i: cells("{i},{r},{c},{mm}", i, "\n", np.flatnonzero(GOOD[i]))),
    "melted without them.csv": "t,zone,distance,status\n"
    + "".join(
        f"{66 * i},{z},{STALE[i].flat[z]},{STATUS[i].flat[z]}\n"
        for z in ZONES
        for i in FRAMES
        if STATUS[i].flat[z] != 255
    ),
    "records.npy": records(
        t=np.arange(COUNT).astype("M8[s]"), distance=STALE.astype(">i2"), status=STATUS
    ),
    "columns as records.npy": records(**dict(sorted(COLUMNS.items())), note=["x"] * COUNT),
    "records in an archive.npz": npz(log=np.load(io.BytesIO(records(d=STALE, valid=GOOD)))),
    "columns.log": lines(lambda i: grid(MM[i].T, " ", row="Col {}: {}") + "\n"),
    "lettered columns.log": lines(lambda i: grid(MM[i].T, " ", row="C{}: {}")),
    "torn numbered rows.log": lines(lambda i: grid(MM[i], " ", row="R{}: {}"), range(-1, 8))[99:],
    "lettered rows upwards.log": lines(
        lambda i: "\n".join(grid(MM[i], " ", row="R{}: {}").split("\n")[::-1])
    ),
    "torn zones in another order.log": lines(
        lambda i: cells("Z{z}={mm}", i % 8, " ", np.arange(64).reshape(8, 8)[:, ::-1].flat),
        range(-1, 8),
    )[99:],
    "keys of columns.jsonl": lines(
        lambda i: json.dumps({f"col{x}": MM[i, :, x].tolist() for x in range(8)})
    ),
    "declared order.json": json.dumps(
        {"order": "column-major", "frames": MM.transpose(0, 2, 1).reshape(COUNT, 64).tolist()}
    ),
    "declared marker.txt": "# no return = 3000\n"
    + lines(lambda i: join(np.where(GOOD[i], MM[i], 3000))),
    "signal switched on and off.log": lines(
        lambda i: boxed(i, WRAPPED_STATUS, with_signal=2 < i < 6)
    ),
    "numbered titles.log": lines(
        lambda i: f"Data no : {i}\n{grid(STALE[i])}\n\nStatus for data no : {i}\n{grid(STATUS[i])}"
    ),
    "pairs with semicolons.log": lines(lambda i: cell_grid("{d};{s}", i) + "\n"),
    "axes in a box.log": lines(
        lambda i: f"  | {join(range(8), ' ')}\n{grid(MM[i], ' ', row='{} | {}')}\n"
    ),
    "masked arrays.log": lines(lambda i: str(np.ma.array(STALE[i], mask=~GOOD[i]))),
    "zones without a target.log": re.sub(": 0 mm", ": No target", LOGS["a zone a line, tersely"]),
    "ROS 2.yaml": lines(
        lambda i: f"layout:\n  data_offset: 0\ndata:\n{join(MM[i], NEWLINE, '- {}')}\n---"
    ),
    "a rate last.csv": lines(lambda i: f"{join(MM[i])},{14.9 + i % 3 / 10:.2f}"),
    "a size first.log": lines(lambda i: f"TOF,{66 * i},8,8,{join(MM[i])}"),
    "shuffled.csv": "frame,zone,distance,status\n"
    + "".join(np.random.default_rng(18).permutation(LONG.splitlines(True)[1:])),
    "sorted as text.csv": "frame,zone,distance\n"
    + lines(lambda i: cells("{i},z{z},{mm}", i, "\n", sorted(ZONES, key=str))),
    "sorted by row.csv": "frame,row,col,distance\n"
    + "".join(
        cells("{i},{r},{c},{mm}\n", i, "", range(y, y + 8)) for y in ZONES[::8] for i in FRAMES
    ),
    "statuses in words.csv": f"{names('d{z}')},{names('status{z}')}\n"
    + lines(lambda i: f"{join(STALE[i])},{join(np.where(GOOD[i], 'Range valid', 'No target'))}"),
    "statuses in words.jsonl": lines(
        lambda i: json.dumps(
            {"d": STALE[i].tolist(), "status": np.where(GOOD[i], "ok", "fail").tolist()}
        )
    ),
    "German flags.csv": f"{names('d{z}', ';')};{names('valid{z}', ';')}\n"
    + lines(lambda i: f"{join(STALE[i], ';')};{join(np.where(GOOD[i], 'WAHR', 'FALSCH'), ';')}"),
    "frames that are not valid.csv": f"{names('z{z}')},valid\n"
    + lines(lambda i: f"{join(STALE[i])},False", [0, 1])
    + f"{names('--')},--\n"
    + ROWS.replace("\n", ",True\n"),
    "frames that are not valid.npz": npz(depth=[*STALE, *MM], ok=[False] * 8 + [True] * 8),
    "room to spare.npy": npy(np.concatenate([MM, 0 * MM])),
    "times as keys.json": json.dumps({f"2026-01-05T12:00:0{i}": MM[i].tolist() for i in FRAMES}),
    "status.npz": npz(dist=STALE, status=STATUS, signal=SIGNAL, t=np.arange(COUNT)),
    "series.npz": npz(
        **{f"{name}_{i}": a[i] for i in FRAMES for name, a in [("d", STALE), ("status", STATUS)]}
    ),
    "flags.npz": npz(depth=STALE, invalid=~GOOD),
    "named slices.npz": npz(
        zone_data=np.stack([STATUS, GOOD, SIGNAL, STALE]).reshape(4, COUNT, 64).transpose(0, 2, 1),
        zone_head=["target_status", "valid", "signal_per_spad", "distance_mm"],
    ),
    "named channels.npz": npz(x=np.stack([SIGNAL, MM], -1), channels=["signal", "distance"]),
    "status last.npy": npy(np.stack([STALE, STATUS], -1)),
    "status second.npy": npy(np.stack([STALE, STATUS], 1)),
    "status first.npy": npy(np.stack([STATUS, STALE])),
    "appended.npy": npy(*(a[i] for i in FRAMES for a in (STALE, STATUS))),
    "pages.tif": tiff(MM.astype(np.uint16), compression="tiff_lzw"),
    "floats.tiff": tiff(np.where(GOOD, MM, np.nan).astype(np.float32)),
}

SPELLINGS = {**{f"{name}.txt": text for name, text in LOGS.items()}, **FILES}


# Files that hold frame `i`, by their paths from the class's folder.
FOLDERS = {
    "zero-filled sBIT": lambda i: {f"{i}.png": png(MM[i] << 3, 13)},
    "stretched sBIT": lambda i: {f"{i}.png": png(np.round(MM[i] * 65535 / 4095), 12)},
    "idle sBIT": lambda i: {f"{i}.png": png(MM[i], 12)},
    "within a take of that class": lambda i: {f"log__rock__1/{i}.npy": MM[i]},
    "nested deeply": lambda i: {f"take1/npy/{i}.npy": MM[i]},
    "folders of quantities": lambda i: {
        f"depth/{i}.png": STALE[i].astype(np.uint16),
        f"amplitude/{i}.png": SIGNAL[i].astype(np.uint16),
        f"status/{i}.png": STATUS[i].astype(np.uint8),
    },
    "trees of quantities": lambda i: {
        f"../depth/rock/{i}.npy": STALE[i],
        f"../status/rock/{i}.npy": STATUS[i],
        f"../ir/rock/{i}.npy": SIGNAL[i],
    },
    "files of quantities": lambda i: {f"{i}.npy": MM[i], f"{i}_confidence.npy": PERCENT[i]},
    "tables of quantities": lambda i: {
        f"distance_{i}.csv": grid(STALE[i], ","),
        f"status_{i}.csv": grid(STATUS[i], ","),
        "info.csv": "name,value\nrate,15\n",
    },
}


# Files that are refused, and the option that their message names first.
ADVISED = {
    "far marker.npy": (np.where(GOOD, MM, 65534), "--no-return 65534"),
    "sensors in turn.log": (lines(lambda i: f"tof{i % 2}: {join(MM[i])}"), "--array all"),
    "sensors in titles.log": (lines(lambda i: f"Sensor {i % 2}:\n{grid(MM[i])}"), "--array all"),
    "sensors in a column.csv": (
        f"sensor,{names('z{z}')}\n" + lines(lambda i: f"{['left', 'right'][i % 2]},{join(MM[i])}"),
        "--array all",
    ),
    "sensors in keys.jsonl": (
        lines(lambda i: json.dumps({"d": MM[i].tolist(), "d2": MM[i + 1].tolist()}), FRAMES[::2]),
        "--array all",
    ),
    "sensors in tags.csv": (lines(lambda i: f"{'LR'[i % 2]},{join(MM[i])},rock"), "--array all"),
    "centimetres.csv": (lines(lambda i: join(MM[i] / 10)), "--unit cm"),
    "inches.npy": (MM / 25.4, "--unit in"),
    "metres.json": (json.dumps((MM / 1000).tolist()), "--unit m"),
    "quarters.txt": (lines(lambda i: join(MM[i] * 4 + GOOD[i] * (i % 2))), "--unit 0.25"),
    "fifths.npy": (MM * 5, "--unit 0.2"),
    "sixteenths.npy": (MM * 16, "--unit 0.0625"),
    "halves.csv": (
        lines(lambda i: join(np.where(GOOD[i], MM[i] - 0.5, 0), ";").replace(".", ",")),
        "--unit mm",
    ),
    "half millimetres.npy": (MM * 2, "--unit 0.5"),
    "range limit.csv": (lines(lambda i: join(np.where(GOOD[i], MM[i], 4000))), "--no-return 4000"),
    "frames last.npy": (MM.transpose(1, 2, 0), "--frame-axis 3"),
    "frames side by side.csv": (grid(np.hstack(MM), ","), "--frame-axis 2"),
    "frames as columns.csv": (
        grid([MM.reshape(COUNT, 64)[[*FRAMES, 0, 1], z] for z in ZONES], ",", row="{},{}"),
        "--frame-axis 3",
    ),
    "two grids side by side.log": (
        lines(lambda i: grid(np.hstack([MM[i], MM[i - 1]])) + "\n"),
        "--array 1",
    ),
    "rows placed by the cursor.log": (
        "".join(f"\033[{y + 1};1H{join(MM[i, y], ' ')}" for i in FRAMES for y in range(8))
        + "\033[1;1H"
        + join(MM[0], " "),
        "--array all",
    ),
    "short rows under a header.csv": (
        inserted(TABLE, 3, 2 * f"7,{join(MM[0].flat[2:])}\n"),
        "--skip-bad",
    ),
    "lost zones.csv": (
        inserted(LONG, 129, cells("9,{z},{d},{s}", 0, "\n", range(40)) + "\n"),
        "--skip-bad",
    ),
    "short row.txt": (inserted(ROWS, 3, join(MM[0].flat[1:]) + "\n"), "--skip-bad"),
    "short grid.csv": (inserted(GRIDS, 18, grid(MM[0, 1:]) + "\n\n"), "--skip-bad"),
    "torn table.csv": (FILES["torn table.log"], "--skip-bad"),
    "marker.csv": (lines(lambda i: join(np.where(GOOD[i], MM[i], 9999))), "--no-return 9999"),
    "an id first.csv": (lines(lambda i: f"7,{i // 4},{join(MM[i])}"), "--from-column 3"),
    "ones.csv": (lines(lambda i: join(np.maximum(MM[i], 1))), "--no-return 1"),
    "declared scale.npz": (npz(depth=MM * 2 + GOOD * 0.5, depth_scale=0.0005), "--unit 0.5"),
    "a checksum last.csv": (lines(lambda i: f"{join(MM[i])},{i % 3}"), "--from-column 1"),
    "numbered grids.csv": (lines(lambda i: grid(MM[i], ",", row=f"{i},{{1}}")), "--from-column 2"),
    "frames in a line.csv": (lines(lambda i: join(MM[4 * i : 4 * i + 4]), [0, 1]), "--array all"),
    "with the signal.npy": (np.stack([MM, SIGNAL], 1), "--array 1"),
    "with the signal.csv": (lines(lambda i: join(np.dstack([MM[i], SIGNAL[i]]))), "--array 1"),
    "two sensors.log": (lines(lambda i: f"L: {join(MM[i])}\nR: {join(SIGNAL[i])}"), "--array L"),
    "titles.log": (
        lines(lambda i: f"Near target:\n{grid(MM[i])}\nFar target:\n{grid(SIGNAL[i])}"),
        "--array Near target",
    ),
    "two targets.csv": (
        names("z{z}_dist0,z{z}_dist1") + "\n" + lines(lambda i: cells("{mm},{d}", i, ",")),
        "--array z_dist0",
    ),
    "signals in turn.log": (
        lines(lambda i: f"{grid(MM[i])}\n\n{grid(SIGNAL[i] * 3)}\n"),
        "--array 1",
    ),
    "mask.npz": (npz(depth=STALE, mask=~GOOD), "--valid-status 0"),
    "ones and zeros.npz": (npz(depth=STALE, status=GOOD * 1), "--valid-status 1"),
    "typo.csv": (ROWS + "4O0" + ROWS[ROWS.index(",") :].split("\n")[0], "--skip-bad"),
    "ragged.csv": (
        ROWS + lines(lambda i: join(SIGNAL[i % 8].flat[i:]), range(1, 20)),
        "--skip-bad",
    ),
}


# Files that no option makes right, and the cause that their message gives.
HOPELESS = {
    "4x4 among 64.csv": (lines(lambda i: join(MM[i, ::2, ::2]) + ",0" * 48), "resolution of 4x4"),
    "38 columns.csv": (lines(lambda i: join(STALE.flat[i : i + 38]), range(160)), "38 numbers"),
    "100 columns.csv": (lines(lambda i: join(STALE.flat[i : i + 100])), "100 numbers"),
    "4x4.csv": (lines(lambda i: join(STALE[i, ::2, ::2])), "16 numbers"),
    "16 zones.log": (lines(lambda i: cells("Zone: {z}, D: {d}", i, "\n", range(16))), "Zone"),
    "a frame a column.csv": (
        f"zone,{join(FRAMES, cell='f{}')}\n"
        + lines(lambda z: f"{z},{join(MM[:, z // 8, z % 8])}", range(64)),
        "no whole frame",
    ),
    "touching grids.txt": (lines(lambda i: grid(MM[i])).split("\n", 3)[3], "61 rows"),
    "touching, torn grids.txt": (
        "\n".join(["70\t80\t90\t99", *grid(MM.reshape(-1, 8)).split("\n")[3:-5], "70\t80\t90\t99"]),
        "whole grids",
    ),
    "noise.csv": (lines(lambda i: join(SIGNAL[i] + 150)), "no surface"),
    "shuffled zones.npy": (
        np.array([DRIFT.permutation(frame.ravel()) for frame in STALE]),
        "no surface",
    ),
    "swapped bytes.npy": (MM.astype(np.uint16).byteswap(), ".byteswap()"),
    "centimetres midway.csv": (lines(lambda i: join(MM[i] // (10 if i > 5 else 1))), "at frame 7"),
    "quarters midway.npy": (np.concatenate([MM[:5], MM[5:] * 4]), "at frame 6"),
    "metres midway.npy": (np.concatenate([MM[:2] / 1000, MM[2:]]), "at frame 3"),
    "too few statuses.npz": (npz(depth=STALE, status=STATUS[:, :4, :4]), "cannot be matched"),
    "packed statuses.log": (
        lines(lambda i: f"D:{join(STALE[i])}\nS:{join(STATUS[i], '', '{:02X}')}"),
        "cannot be matched",
    ),
    "statuses as bytes.log": (
        lines(lambda i: f"D: {join(STALE[i])}\nstatus {bytes(STATUS[i].astype(np.uint8))}"),
        "cannot be matched",
    ),
    "a bit mask.jsonl": (
        lines(lambda i: json.dumps({"d": STALE[i].tolist(), "valid": join(GOOD[i] * 1, "")})),
        "cannot be matched",
    ),
    "some unknown words.csv": (
        "zone,distance,status\n"
        + lines(lambda i: cells("{z},{d},{s}", i, "\n", status=np.where(GOOD, "valid", "wrapped"))),
        "cannot be matched",
    ),
    "blank.npy": (0 * MM, "no return in any zone"),
    "lost statuses.npz": (npz(depth=STALE, status=STATUS[:3]), "cannot be matched"),
    "grey.npy": (np.minimum(MM // 4 - 40 * GOOD, 255).astype(np.int32), "8-bit preview"),
    "statuses.csv": (lines(lambda i: join(STATUS[i])), "8-bit preview"),
}


WORDS = np.where(GOOD, "sure", "wrapped")
IN_WORDS = {
    "long.csv": "zone,distance,status\n"
    + lines(lambda i: cells("{z},{d},{s}", i, "\n", status=WORDS)),
    "zones.log": lines(lambda i: cells("Zone {z}: {d} mm, status {s}", i, "\n", status=WORDS)),
    "lists.jsonl": lines(
        lambda i: json.dumps({"d": STALE[i].tolist(), "status": WORDS[i].ravel().tolist()})
    ),
}


LABELS = ["Rock"] * 3 + ["paper"] * 5
PEOPLE = ["ana", "ben"] * 4
# Files that give their frames' labels and people, and then those that give only labels.
WITH_PEOPLE = {
    "comments.log": lines(
        lambda i: f"# Subject: {PEOPLE[i]}\n# Label: {LABELS[i]}\n{grid(MM[i])}\n"
    ),
    "pairs.log": lines(lambda i: f"label={LABELS[i]} user={PEOPLE[i]} dist={join(MM[i])}"),
    "titled tables.csv": lines(
        lambda i: f"Subject:,{PEOPLE[i]}\nGesture:,{LABELS[i]}\n{names('z{z}')}\n{join(MM[i])}"
    ),
    "lists in cells.csv": "distance,status,gesture,performer\n"
    + lines(lambda i: f'"[{join(STALE[i])}]","[{join(STATUS[i])}]",{LABELS[i]},{PEOPLE[i]}'),
    "a last comma.json": json.dumps(
        [{"d": MM[i].tolist(), "label": LABELS[i], "user": PEOPLE[i]} for i in FRAMES], indent=1
    ).replace("\n }", ",\n }"),
    "split.json": json.dumps(
        {
            "columns": [*COLUMNS, "label", "subject"],
            "index": list(FRAMES),
            "data": [[*MM[i].ravel().tolist(), LABELS[i], PEOPLE[i]] for i in FRAMES],
        }
    ),
    "target.csv": f"subject,{names('z{z}')},target\n"
    + lines(lambda i: f"{PEOPLE[i]},{join(MM[i])},{LABELS[i]}"),
    "any name.csv": f"user_age;User ID;shape;error;{names('z{z}', ';')}\n"
    + lines(lambda i: f"30;{PEOPLE[i]};{LABELS[i]};none;{join(MM[i], ';')}"),
    "name and number.csv": f"class_id,label_name,person,{names('z{z}')}\n"
    + lines(lambda i: f"{i // 3},{LABELS[i]},{PEOPLE[i]},{join(MM[i])}"),
    "long.csv": "person,gesture,zone,distance\n"
    + lines(lambda i: cells(f"{PEOPLE[i]},{LABELS[i]},{{z}},{{mm}}", i, "\n")),
    "arrays.npz": npz(x=MM, y=LABELS, subjects=np.array(PEOPLE, "S"), classes=["paper", "rock"]),
    "records.jsonl": lines(
        lambda i: json.dumps({"d": MM[i].tolist(), "pose": LABELS[i], "user": PEOPLE[i]})
    ),
    "name.csv": f"name,label,{names('z{z}')}\n"
    + lines(lambda i: f"{PEOPLE[i]},{LABELS[i]},{join(MM[i])}"),
    "without a header.csv": lines(lambda i: f"{PEOPLE[i]},{join(MM[i])},{LABELS[i]}"),
    "before a name.csv": lines(lambda i: f"{join(MM[i])},{LABELS[i]},{PEOPLE[i]}"),
    "abbreviated.csv": f"pid,gt,{names('z{z}')}\n"
    + lines(lambda i: f"{PEOPLE[i]},{LABELS[i]},{join(MM[i])}"),
    "outer keys.json": json.dumps(
        {
            PEOPLE[i]: {LABELS[i]: MM[i:3:2].tolist(), "paper": MM[4 - i :: 2].tolist()}
            for i in (0, 1)
        }
    ),
    "indented objects.json": lines(
        lambda i: json.dumps({"d": MM[i].tolist(), "label": LABELS[i], "user": PEOPLE[i]}, indent=1)
    ),
    "under a later key.json": json.dumps(
        [{"d": MM[i].tolist(), "meta": {"label": LABELS[i], "user": PEOPLE[i]}} for i in FRAMES]
    ),
    "groups.npz": npz(X=MM, y=LABELS, groups=PEOPLE),
    "records.npy": records(who=PEOPLE, label=LABELS, distance=MM),
    "by column.json": by_column({**COLUMNS, "label": LABELS, "person": PEOPLE}),
    "melted.csv": "person,label,variable,value\n"
    + "".join(f"{PEOPLE[i]},{LABELS[i]},z{z},{MM[i].flat[z]}\n" for z in ZONES for i in FRAMES),
}
LABELLED = {
    **WITH_PEOPLE,
    "before titles.log": lines(
        lambda i: f"Label: {LABELS[i]}\nDistance:\n{grid(STALE[i])}\nStatus:\n{grid(STATUS[i])}\n"
    ),
    "before zones.log": lines(
        lambda i: f"Recording {LABELS[i]}\n" + cells("Zone: {z}, Distance: {mm}", i, "\n")
    ),
    "before chatter.log": lines(
        lambda i: f"Recording {LABELS[i]}\nErrors: none\n{join(MM[i])}"
    ).replace("Errors: none\n", "", 1),
    "before boxes.log": lines(lambda i: f"Recording {LABELS[i]}\n{boxed(i, STATUS)}"),
    "before tables.csv": lines(lambda i: f"{LABELS[i]}\n{names('z{z}')}\n{join(MM[i])}"),
    "numbered by pandas.csv": join(range(65))
    + "\n"
    + lines(lambda i: f"{join(MM[i])},{LABELS[i]}"),
    "unclosed.json": "[\n"
    + lines(lambda i: json.dumps({"d": MM[i].tolist(), "y": LABELS[i]}) + ","),
    "named arrays.npz": npz(rock=MM[:3], paper=MM[3:]),
    "before JSON.log": lines(lambda i: f"{LABELS[i]} {json.dumps(record(i))}"),
    "listed classes.npz": npz(X=MM, y=[1] * 3 + [0] * 5, class_names=["paper", "rock"]),
    "in file names.csv": f"file,{names('z{z}')}\n"
    + lines(lambda i: f"{LABELS[i]}_{i}.png,{join(MM[i])}"),
    "in rows.json": json.dumps([[*MM[i].ravel().tolist(), LABELS[i], "left"] for i in FRAMES]),
    "beside a list.json": json.dumps(
        {
            "labels": ["rock", "paper"],
            "samples": [{"d": MM[i].tolist(), "label": LABELS[i]} for i in FRAMES],
        }
    ),
    "classes as names.csv": f"name,{names('z{z}')}\n"
    + lines(lambda i: f"{LABELS[i]},{join(MM[i])}"),
    "a sensor's name.jsonl": lines(
        lambda i: json.dumps({"name": "VL53L5CX", "d": MM[i].tolist(), "label": LABELS[i]})
    ),
    "first.csv": lines(lambda i: f"{LABELS[i]},{join(MM[i])}"),
    "last.csv": lines(lambda i: f"{join(MM[i])},{LABELS[i]}"),
    "one-hot.csv": f"{names('z{z}')},is_paper,is_rock\n"
    + lines(lambda i: f"{join(MM[i])},{int(i >= 3)},{int(i < 3)}"),
    "keys.json": json.dumps({"rock": MM[:3].tolist(), "paper": MM[3:].tolist()}),
    "a menu first.log": "1: rock\n2: paper\nRecording rock\n"
    + inserted(GRIDS, 27, "Recording paper\n"),
    "sections.log": "Recording rock\n" + inserted(GRIDS, 27, "Recording paper\n"),
}
