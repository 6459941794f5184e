"""What each idea in the `hand` recipe is worth: the simulator alone, with one setting changed."""

import tempfile

from hands import HANDS, new_project, percent
from report import Report

EPOCHS = 15  # of the usual 50, which keeps the whole table to a few minutes
STILL = dict.fromkeys(["rotate_deg", "shift_mm", "scale"], 0) | {"mirror": False}
CHANGES: dict[str, dict] = {
    "nothing changed": {},
    "nothing changed, another seed": {"seed": 658},
    "no other postures in none": {"synth": {"other_posture_share": 0}},
    "AdamW, not Muon": {"train": {"optimizer": "adam", "learning_rate": 0.008, "batch_size": 32}},
    "none drawn no more often": {"augment": {"none_weight": 1}},
    "classic preprocessing": {
        "recipe": "classic",
        "preprocess": {"kind": "classic", "band_mm": 160},
    },
    "window not turned": {"preprocess": {"align": False}},
    "window not jittered": {"augment": STILL},
    "2,000 distinct frames": {"synth": {"frames": 2000}},
    "no frame reused": {"synth": {"reuse": 1}},
    "no wide poses": {"synth": {"wide_share": 0}},
    "half wide poses": {"synth": {"wide_share": 0.5}},
}


def full(report: Report) -> None:
    if not report.has_shared("ablations"):
        return
    with tempfile.TemporaryDirectory() as wide:
        with new_project() as project:
            project.run("synth", "--output", wide, "--view", "wide", "--frames", 1000)
        for change, sections in CHANGES.items():
            train = {"epochs": EPOCHS} | sections.get("train", {})
            with new_project(**sections | {"train": train}) as project:
                project.build()
                report.figure(f"{change}: on hands", percent(project.score(HANDS)), "%")
                report.figure(f"{change}: on wide poses", percent(project.score(wide)), "%")
