"""Files that cannot be read as they stand."""

import json
import re
import shlex

import numpy as np

from support.spellings.files import FILES
from support.spellings.frames import (
    COUNT,
    DRIFT,
    FRAMES,
    GOOD,
    GRIDS,
    LONG,
    MM,
    ROWS,
    SIGNAL,
    STALE,
    STATUS,
    TABLE,
    ZONES,
    cells,
    grid,
    inserted,
    join,
    lines,
    names,
    npz,
)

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


def first_advice(message):
    """The first option that a refusal names, with its value."""
    return shlex.split(re.search(r'--[a-z-]+( ("[^"]*"|[\w:]+(\.\d+)?))?', message)[0])
