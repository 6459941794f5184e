"""The frames as scripts and people save them."""

import io
import json
import re

import numpy as np

from support.spellings.frames import (
    BANNER,
    COLUMNS,
    COUNT,
    ESP32_START,
    FRAMES,
    GOOD,
    GRIDS,
    JSON_LINES,
    LONG,
    MM,
    NEWLINE,
    NOISE,
    PERCENT,
    ROWS,
    SIGNAL,
    STALE,
    STATUS,
    TABLE,
    TAGGED,
    TITLED,
    WRAPPED_STATUS,
    ZONE_LINES,
    ZONES,
    boxed,
    by_column,
    cell_grid,
    cells,
    grid,
    inserted,
    join,
    lines,
    names,
    npy,
    npz,
    png,
    record,
    records,
    stamped,
    tiff,
)
from support.spellings.logs import LOGS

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
