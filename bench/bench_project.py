"""Temporary projects for the accuracy benchmarks, built and scored with the users' commands."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from support.projects import configure
from support.tool import RELEASE, SHARED, Janken

HANDS = SHARED / "data" / "hands"
DIGITS = SHARED / "data" / "digits"
ZONES_8X8 = SHARED / "data" / "zones8x8"
HANDS_8X8 = SHARED / "data" / "hands8x8"
SCENES_8X8 = SHARED / "data" / "scenes8x8"
LEAP = SHARED / "data" / "leap"

# No default was tuned on these. Score them to report a figure, and never to choose a setting.
SENZ3D = SHARED / "data" / "senz3d"
LEAP_SET_ASIDE = [LEAP / f"user_{number:02}" for number in range(7, 13)]


class Project:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.run = Janken(RELEASE).within(folder)

    def configure(self, **sections: object) -> None:
        configure(self.folder, **sections)

    def build(self) -> None:
        self.run("build", timeout=None)

    def score(self, *arguments: object) -> dict:
        return self.run.json("eval", *arguments, timeout=None)

    def score_simulated(self, view: str, frames: int) -> dict:
        """Scores the model on simulated frames that training never saw."""
        with tempfile.TemporaryDirectory() as folder:
            self.run("synth", "--output", folder, "--view", view, "--frames", frames)
            return self.score(folder)

    def events_in_scenes(self) -> int:
        """Plays the 8x8 scenes, which have no gesture, at the rate they were recorded at."""
        files = (SCENES_8X8 / "none").iterdir()
        return sum(len(self.run.json("replay", file, "--rate", 15)["events"]) for file in files)


@contextmanager
def new_project(*init_options: str, **sections: object) -> Iterator[Project]:
    """Yields a project with default settings except `sections`. Missed gates do not fail it."""
    with tempfile.TemporaryDirectory() as folder:
        Janken(RELEASE)("init", folder, *init_options)
        project = Project(Path(folder))
        project.configure(gates={"warn_on_accuracy": True, "quantization_loss": 1}, **sections)
        yield project


def person_sessions() -> list[Path]:
    """Returns the session folders of the HANDS recordings, one for each person."""
    return sorted((HANDS / "data" / "raw").iterdir())


def accuracy_percent(*scores: dict) -> float:
    """Returns balanced accuracy, pooled over several results of `eval`."""
    confusion = np.sum([score["confusion"] for score in scores], axis=0)
    frames = confusion.sum(axis=1)
    return 100 * float(np.mean(np.diag(confusion)[frames > 0] / frames[frames > 0]))
