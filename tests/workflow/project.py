"""A folder in which tests run the real workflow on small invented datasets."""

import json
import random
import re
import shutil
import subprocess
import sys

import yaml
from snakemake.utils import update_config

from spkgdiag.embedding.local import LocalEncoder
from spkgdiag.embedding.phrases import embed_phrases
from tests.cohorts import ROOT

TARGET = "results/metrics.csv"
DISEASES = {
    "cold": ["cough", "runny nose", "sneezing", "fever"],
    "flu": ["fever", "muscle ache", "cough", "chills"],
    "gastritis": ["nausea", "belly ache", "bloating", "fever"],
}


def write_records(path, count, seed):
    rng = random.Random(seed)
    labels = rng.choices(list(DISEASES), k=count)
    records = (
        {"label": label, "findings": [{"symptom": s} for s in rng.sample(DISEASES[label], 2)]}
        for label in labels
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


class Project:
    def __init__(self, folder):
        self.folder = folder

    @classmethod
    def create(cls, folder, encoder, datasets=("north", "south")):
        for name in ("rules", "workflow_scripts", "config", "envs", "profiles"):
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("datasets"))
        shutil.copy(ROOT / "Snakefile", folder)
        for number, name in enumerate(datasets):
            write_records(folder / f"{name}.jsonl", 97, seed=number)
            write_records(folder / f"{name}_test.jsonl", 30, seed=10 + number)
        # Filled here, the cache spares each job the encoder's import.
        symptoms = [symptom for symptoms in DISEASES.values() for symptom in symptoms]
        embed_phrases(symptoms, LocalEncoder(encoder, "cpu"), folder / "cache")
        project = cls(folder)
        project.configure(
            seeds=[0, 1, 2, 3],
            methods=["paper", "logistic"],
            benchmarks={"names": []},
            datasets={n: {"file": f"{n}.jsonl", "test_file": f"{n}_test.jsonl"} for n in datasets},
            embedding={"model": encoder},
            recipes={"paper": {"epochs": 3, "learning_rate": 0.02}},
        )
        return project

    def copy(self, folder):
        return Project(shutil.copytree(self.folder, folder / "copy"))

    def configure(self, **overrides):
        path = self.folder / "config/config.yaml"
        config = yaml.safe_load(path.read_text())
        update_config(config, overrides)
        path.write_text(yaml.safe_dump(config))

    def start(self, *arguments, cores=8):
        return subprocess.Popen(
            [sys.executable, "-m", "snakemake", *(arguments or [TARGET]), "--cores", str(cores)],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments, cores=8, fails=False):
        process = self.start(*arguments, cores=cores)
        output = process.communicate()[0]
        assert bool(process.returncode) == fails, output
        return output

    def stale(self):
        """The rules that would run, for each dataset."""
        jobs = {}
        plan = self.run(TARGET, "--dry-run")
        for rule, dataset in re.findall(
            r"rule (\w+):\n(?: .*\n)*? +wildcards: dataset=(\w+)", plan
        ):
            jobs.setdefault(dataset, set()).add(rule)
        return jobs

    def read(self, path=TARGET):
        return (self.folder / path).read_bytes()
