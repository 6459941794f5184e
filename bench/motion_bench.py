"""Motions on real people's streams, which no training uses."""

import shutil
import tempfile
import time

from bench_project import Project, new_project
from report import Report

from support.tool import SHARED

MOTION = SHARED / "data" / "motion"
SWIPES = ["swipe_left", "swipe_right", "swipe_up", "swipe_down"]
RATE_HZ = 15
SEEDS = [657, 658]
UNSTUDIED = ["p23", "p24"]  # the simulator was tuned with the other two people in view


def score_streams(project: Project, sensor: str, *options: str) -> dict:
    [row] = project.score(MOTION / sensor / "streams", "--rate", RATE_HZ, *options)["events"]
    return row


def score_unstudied(project: Project, sensor: str, *options: str) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        for person in UNSTUDIED:
            for file in (MOTION / sensor / "streams").glob(f"{person}.*"):
                shutil.copy(file, folder)
        [row] = project.score(folder, "--rate", RATE_HZ, *options)["events"]
    return row


def report_rows(report: Report, name: str, rows: list[dict], least_hits: float) -> float:
    """Pools the seeds, and returns their false events in 10 minutes."""
    total = {
        key: sum(row[key] for row in rows)
        for key in ["hits", "gestures", "false_events", "minutes"]
    }
    report.at_least(f"{name}: hit", 100 * total["hits"] / total["gestures"], least_hits, "%")
    report.figure(f"{name}: hit, worst seed", 100 * min(row["hit_rate"] for row in rows), "%")
    return 10 * total["false_events"] / total["minutes"]


def swipes(report: Report, sensor: str) -> None:
    rows, unstudied, scene_events = [], [], 0
    for seed in SEEDS:
        choices = ["--sensor", sensor, "--classes", "none", "--motions", ",".join(SWIPES)]
        with new_project(*choices, seed=seed) as project:
            project.build()
            rows.append(score_streams(project, sensor, "--ignore", "draw_*"))
            unstudied.append(score_unstudied(project, sensor, "--ignore", "draw_*"))
            scene_events += project.events_in_scenes() if sensor == "8x8" else 0
    name = f"simulated swipes at {sensor}"
    report.at_most(f"{name}: false events in 10 minutes", report_rows(report, name, rows, 92), 2)
    false_rate = report_rows(report, f"{name}, unstudied people", unstudied, 92)
    report.figure(f"{name}, unstudied people: false events in 10 minutes", false_rate)
    if sensor == "8x8":
        report.at_most(f"{name}: events in scenes8x8", scene_events, 0)


def recorded_motions(report: Report) -> None:
    clips = MOTION / "54x42" / "clips"
    names = sorted({folder.name for folder in clips.glob("*/*")})
    with new_project("--classes", "none", "--motions", ",".join(names)) as project:
        project.run("import", clips, "--clips", "--rate", RATE_HZ)
        project.build()
        name = f"{len(names)} motions from clips"
        false_rate = report_rows(report, name, [score_streams(project, "54x42")], 80)
        report.figure(f"{name}: false events in 10 minutes", false_rate)


def build_time(report: Report) -> None:
    with new_project("--motions", ",".join(SWIPES)) as project:
        started = time.monotonic()
        project.build()
        report.at_most("build with postures and swipes", time.monotonic() - started, 180, "s")


def full(report: Report) -> None:
    build_time(report)
    if report.has_shared("motions on real streams"):
        swipes(report, "54x42")
        swipes(report, "8x8")
        recorded_motions(report)
