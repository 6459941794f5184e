"""What a board prints. Each log is also read from a serial port."""

import numpy as np

from support.spellings.frames import (
    BANNER,
    GOOD,
    GRIDS,
    JSON_LINES,
    LONG,
    MM,
    PERCENT,
    ROWS,
    SIGNAL,
    STALE,
    STATUS,
    TABLE,
    TITLED,
    WRAPPED_STATUS,
    ZONE_LINES,
    ZONES,
    boxed,
    cell_grid,
    cells,
    grid,
    join,
    lines,
    record,
)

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
