"""A project that is built again and again, for the tests of runs."""

import hashlib
import json
import shutil

from support.projects import configure, lower_gates

UNTRAINED = {"epochs": 1, "learning_rate": 1e-6}


class History:
    """Builds with the fast tool. Calling it runs the sanitized one."""

    def __init__(self, janken, janken_fast, folder):
        self.folder, self.tool, self.fast = (
            folder,
            janken.within(folder),
            janken_fast.within(folder),
        )

    def __call__(self, *words, **options):
        return self.tool.json(*words, **options)

    def build(self, **sections):
        configure(self.folder, **sections)
        return self.fast.json("build")["run"]

    def build_poor(self):
        lower_gates(self.folder)
        return self.build(train=UNTRAINED)

    def pretend_first_release(self):
        """Release 0.1 had no runs, and lacked these keys. Gives the model's hash and contract."""
        shutil.rmtree(self.folder / "runs")
        path = self.folder / "build/model_contract.json"
        contract = json.loads(path.read_text())
        sha256 = contract.pop("jkm_sha256")
        for key in "settings", "events", "test_interval", "test_per_class_interval":
            del contract[key]
        path.write_text(json.dumps(contract))
        stage_path = self.folder / "build/stages/quantize.json"
        stage = json.loads(stage_path.read_text())
        stage["inputs"]["janken itself"] = "release 0.1"
        stage["outputs"][f"build/{path.name}"] = hashlib.sha256(path.read_bytes()).hexdigest()
        stage_path.write_text(json.dumps(stage))
        return sha256, contract

    def runs(self):
        return {run["id"]: run for run in self.fast.json("runs")["runs"]}

    def hil(self, *options):
        self.fast("hil", "--port", "host", "--frames", 12, *options)

    def package(self, version, *options, **keywords):
        words = "--version", version, "--target", "host", "-o", self.folder / f"{version}.n6fw"
        return self("package", "model", *words, *options, **keywords)
