"""Ablations of the `hand` recipe: trains on the simulator alone, changing one setting at a time."""

import tempfile

from bench_project import HANDS, accuracy_percent, new_project
from report import Report

EPOCHS = 15  # far fewer than the default, so that the whole table takes a few minutes
NO_JITTER = dict.fromkeys(["rotate_deg", "shift_mm", "scale"], 0) | {"mirror": False}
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
    "crop not turned": {"preprocess": {"align": False}},
    "crop not jittered": {"augment": NO_JITTER},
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
                project.configure(gates={"accuracy": 0})  # `classic` never merely warns
                project.build()
                report.figure(f"{change}: on hands", accuracy_percent(project.score(HANDS)), "%")
                report.figure(
                    f"{change}: on wide poses", accuracy_percent(project.score(wide)), "%"
                )
