"""Files that say what each frame shows, or whose hand it is."""

import json

import numpy as np

from support.recordings import stored_frames, stored_rows
from support.spellings.frames import (
    COLUMNS,
    FRAMES,
    GRIDS,
    MM,
    STALE,
    STATUS,
    TRUTH,
    ZONES,
    boxed,
    by_column,
    cells,
    grid,
    inserted,
    join,
    lines,
    names,
    npz,
    record,
    records,
)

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


def stored_labels(project):
    """Each stored frame's label and person, in the order of the true frames."""
    rows = zip(stored_frames(project), stored_rows(project), strict=True)
    stored = {frame.tobytes(): (row["label"], row["person"]) for frame, row in rows}
    assert len(stored) == len(TRUTH)
    return [stored[frame.tobytes()] for frame in TRUTH]
