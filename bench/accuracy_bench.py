"""The `hand` recipe at its defaults: int8 accuracy on unseen people, events, and cost.

Run it directly to measure only the named rows: python bench/accuracy_bench.py digits
"""

import json
import resource
import statistics
import sys
import time
from pathlib import Path

import numpy as np
from bench_project import (
    DIGITS,
    HANDS,
    HANDS_8X8,
    LEAP,
    LEAP_SET_ASIDE,
    SCENES_8X8,
    SENZ3D,
    ZONES_8X8,
    Project,
    accuracy_percent,
    new_project,
    person_sessions,
)
from report import Report

SEEDS = [657, 658, 659]
EVENT_TEST_MINUTES = 200
SIMULATED_FRAMES = 4000
PANEL = ["fist", "open", "point", "victory", "ok", "thumbs_up", "thumbs_down"]
FINGERS_TOGETHER = dict.fromkeys(["index", "middle", "ring", "little"], "straight") | {
    "thumb": "any",
    "spread": "together",
}


def report_seeds(report: Report, what: str, percents: list[float], target: float) -> None:
    report.at_least(
        f"{what}, mean of {len(percents)} seeds", statistics.mean(percents), target, "%"
    )
    report.figure(f"{what}, worst seed", min(percents), "%")


def stage_instructions(project: Project) -> dict[str, int]:
    """Returns the worst frame's count for each stage from depth to event, on the emulator."""
    stages = project.run.json("hil", "--port", "emu", "--profile")["stages"]
    return {name: stages[name]["instructions"] for name in ["preprocess", "network", "decide"]}


def cost(report: Report) -> None:
    with new_project() as project:
        project.run("import", HANDS)
        started, before = time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN)
        project.build()
        wall_s, after = time.monotonic() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        report.at_most("build on hands", wall_s, 60, "s")
        report.figure("build on hands, CPU", sum(after[:2]) - sum(before[:2]), "s")
        rerun = project.run.json("build")["ran"]
        report.at_most("build with nothing changed", len(rerun), 0, "stages")
        model = project.run.json("inspect", project.folder / "build" / "model.jkm")
        report.at_most("network", model["macs"], 1_500_000, "MACs")
        layers = [layer for layer in model["layers"] if layer["kernel"] in ["conv", "dense"]]
        weight_bytes = sum(layer["parameter_bytes"] for layer in layers)
        report.at_most("weights, with biases and scales", weight_bytes, 32_000, "B")
        counts = stage_instructions(project)
        for name, count in counts.items():
            report.figure(f"worst frame on the emulated M55: {name}", count, "instr.")
        report.at_most("those together", sum(counts.values()), 400_000, "instr.")


def unseen_people(report: Report) -> None:
    percents = []
    for seed in SEEDS:
        with new_project(seed=seed) as project:
            project.run("import", HANDS)
            percents.append(accuracy_percent(project.score("--cross-validate")))
            report.figure(f"hands, one person left out, seed {seed}", percents[-1], "%")
    report_seeds(report, "hands, one person left out", percents, 99)


def report_events(report: Report, event_runs: list[dict]) -> None:
    """Pools the results of `synth --play`. Each seed has its own model and its own stream."""
    gestures = sum(run["holds"] for run in event_runs)
    on_time = 100 * sum(run["on_time"] * run["holds"] for run in event_runs) / gestures
    false_rates = [run["false_events_per_10_minutes"] for run in event_runs]
    report.figure(f"gestures in {len(event_runs) * EVENT_TEST_MINUTES} simulated minutes", gestures)
    report.at_least("gestures that fire once within 0.5 s", on_time, 95, "%")
    report.figure("the same, worst seed", 100 * min(run["on_time"] for run in event_runs), "%")
    report.at_most("false events in 10 minutes", statistics.mean(false_rates), 1)
    report.figure("the same, worst seed", max(false_rates))


def report_hard_events(report: Report, project: Project) -> None:
    hard = project.run.json("synth", "--play", EVENT_TEST_MINUTES // 2, "--hard", timeout=None)
    report.at_least(
        "hard test: gestures that fire once within 0.5 s", 100 * hard["on_time"], 95, "%"
    )
    report.at_most("hard test: false events in 10 minutes", hard["false_events_per_10_minutes"], 1)


def report_simulated_poses(report: Report, project: Project) -> None:
    for view in ["frontal", "wide"]:
        score = project.score_simulated(view, SIMULATED_FRAMES)
        report.figure(f"simulator alone, on fresh {view} poses", accuracy_percent(score), "%")
    project.configure(postures={"paper": FINGERS_TOGETHER, "rock": False, "scissors": False})
    recall = project.score_simulated("frontal", SIMULATED_FRAMES)["per_class"]["paper"]
    report.at_least("simulator alone, paper with fingers together", 100 * recall, 95, "% recall")


def simulator(report: Report) -> None:
    """Puts every person in the test part, so the build also measures the quantisation loss."""
    percents, losses, event_runs = [], [], []
    for seed in SEEDS:
        with new_project(seed=seed) as project:
            project.run("import", HANDS)
            project.run("split", *(f"--test={person.name}" for person in person_sessions()))
            project.build()
            percents.append(accuracy_percent(project.score()))
            contract = json.loads((project.folder / "build" / "model_contract.json").read_text())
            losses.append(100 * contract["quantization_accuracy_drop"])
            event_runs.append(project.run.json("synth", "--play", EVENT_TEST_MINUTES, timeout=None))
            if seed == SEEDS[0]:
                report_hard_events(report, project)
                report_simulated_poses(report, project)
    report_seeds(report, "simulator alone, on hands", percents, 98.5)
    report.at_most("lost to quantisation there, worst seed", max(losses), 0.5, "points")
    report_events(report, event_runs)


def report_score(report: Report, what: str, score: dict, target: float) -> None:
    report.at_least(f"simulator alone, on {what}", accuracy_percent(score), target, "%")


def other_cameras(report: Report) -> None:
    with new_project() as project:
        started = time.monotonic()
        project.build()
        report.at_most("build on the simulator alone", time.monotonic() - started, 120, "s")
        report_score(report, "leap", project.score(LEAP), 97)
        report_score(
            report, "leap's last six people (set aside)", project.score(*LEAP_SET_ASIDE), 97
        )
        report_score(report, "senz3d (set aside)", project.score(SENZ3D), 99)


def panel(report: Report) -> None:
    with new_project("--classes", ",".join(PANEL)) as project:
        project.build()
        score = project.score_simulated("frontal", SIMULATED_FRAMES)
    report_score(report, "seven simulated postures", score, 95)
    downward = score["confusion"][PANEL.index("thumbs_down")]
    mistaken = 100 * downward[PANEL.index("thumbs_up")] / sum(downward)
    report.at_most("downward thumbs taken for upward ones", mistaken, 1, "%")


def simulator_8x8(report: Report) -> None:
    with new_project("--sensor", "8x8", "--cpu", "cortex-m4") as project:
        project.build()
        report_score(report, "zones8x8", project.score(ZONES_8X8), 85)
        report_score(report, "scenes8x8", project.score(SCENES_8X8), 99)
        report.at_most("8x8: events in scenes8x8", project.events_in_scenes(), 0)
        report_score(report, "hands8x8", project.score(HANDS_8X8), 89)
        play = project.run.json("synth", "--play", EVENT_TEST_MINUTES, timeout=None)
        report.at_least("8x8: gestures that fire once within 0.5 s", 100 * play["on_time"], 90, "%")
        report.at_most("8x8: false events in 10 minutes", play["false_events_per_10_minutes"], 2)
        model_bytes = (project.folder / "build" / "model.jkm").stat().st_size
        report.at_most("8x8: the model in flash", model_bytes, 24_000, "B")
        counts = stage_instructions(project)
        report.at_most("8x8: a frame on the emulated M4", sum(counts.values()), 300_000, "instr.")


def one_person(report: Report) -> None:
    scores = []
    for person in person_sessions():
        with new_project() as project:
            project.run("import", person)
            project.build()
            scores.append(project.score(*(other for other in person_sessions() if other != person)))
    report.at_least(
        "simulator and one person, on the other six", accuracy_percent(*scores), 96, "%"
    )
    report.figure("the same, for the worst person", min(map(accuracy_percent, scores)), "%")


def digits(report: Report) -> None:
    classes = sorted({path.name for path in DIGITS.glob("*/*")})
    with new_project("--classes", ",".join(classes)) as project:
        project.run("import", DIGITS)
        score = project.score("--cross-validate")
    report.at_least("digits, one person left out", accuracy_percent(score), 94, "%")


def nearest_neighbour_percent(training: list[Path], test: list[Path]) -> float:
    """Returns a baseline accuracy. Both lists have one file for each class, in the same order."""
    tables = [np.loadtxt(path, delimiter=",", skiprows=1) for path in training]
    frames = np.concatenate(tables)
    labels = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    recalls = []
    for label, path in enumerate(test):
        table = np.loadtxt(path, delimiter=",", skiprows=1)
        nearest = np.linalg.norm(table[:, None] - frames, axis=2).argmin(axis=1)
        recalls.append(np.mean(labels[nearest] == label))
    return 100 * float(np.mean(recalls))


def zones_8x8(report: Report) -> None:
    training, test = sorted(ZONES_8X8.glob("*3.csv")), sorted(ZONES_8X8.glob("*2.csv"))
    baseline = nearest_neighbour_percent(training, test)
    with new_project("--classes", "rock,paper,scissors", "--sensor", "8x8") as project:
        project.run("import", *training)
        project.build()
        score = project.score(*test)
        report.at_most("8x8 zones without none: events in scenes8x8", project.events_in_scenes(), 0)
    report.figure("8x8 zones, nearest neighbour", baseline, "%")
    report.at_least("8x8 zones", accuracy_percent(score), baseline + 15, "%")


FULL_ROWS = [
    unseen_people,
    simulator,
    other_cameras,
    panel,
    simulator_8x8,
    one_person,
    digits,
    zones_8x8,
]


def quick(report: Report) -> None:
    if report.has_shared("the cost of the hand recipe"):
        cost(report)


def full(report: Report) -> None:
    if report.has_shared("accuracy on unseen people"):
        for row in FULL_ROWS:
            row(report)


if __name__ == "__main__":
    rows = {row.__name__: row for row in [cost, *FULL_ROWS]}
    if not sys.argv[1:] or not set(sys.argv[1:]) <= set(rows):
        sys.exit(f"Name some of: {', '.join(rows)}")
    report = Report()
    for chosen in sys.argv[1:]:
        rows[chosen](report)
    sys.exit(1 if report.missed else 0)
