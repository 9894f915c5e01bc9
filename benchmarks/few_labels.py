"""The figures of docs/few-labels.md that results/label_curve.csv does not give.

python benchmarks/few_labels.py text     # five labels a class, on records that are only text
python benchmarks/few_labels.py honesty  # calibration and coverage with five labels a class
python benchmarks/few_labels.py speed    # `spkgdiag to-label` on 30,000 and 230,000 records
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from hospital import Hospital
from real_visits import benchmark_records, fit_pipeline
from samples import SHARED
from spkgdiag.methods.base import classes_of
from spkgdiag.records.schema import FINDINGS, LABELS
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.records.user_files import read_dataset
from spkgdiag.reporting.assessment import assess
from spkgdiag.reporting.calibration import calibration_error
from spkgdiag.workflow.config import load_config
from spkgdiag.workflow.labelling import records_to_label

A_CLASS, DRAWS = 5, 5


def text(shared: Path) -> None:
    datasets = {
        name: read_dataset(DatasetSettings(shared / "samples" / name)).records
        for name in ("Symptom2Disease.csv", "mz10_dialogues.jsonl")
    }
    unannotated = {"findings": pl.lit(None, FINDINGS), "curated": pl.lit(False)}
    datasets["Dxy's dialogues"] = benchmark_records(shared, "dxy").with_columns(**unannotated)
    rows = []
    for name, records in datasets.items():
        tested = records.filter(~pl.col("training"))
        for chosen, training in _draws(records):
            for key in ("tuned", "without_graph", "logistic", "naive_bayes", "tfidf_lr"):
                calls = fit_pipeline(training, key, seeds=[0]).probabilities(tested).argmax(axis=1)
                right = np.array(classes_of(training["label"]))[calls] == tested["label"].to_numpy()
                rows.append({"data": name, "chosen": chosen, "key": key, "accuracy": right.mean()})
    print(pl.DataFrame(rows).pivot("key", index=["data", "chosen"], aggregate_function="mean"))


def honesty(shared: Path) -> None:
    datasets = {key: benchmark_records(shared, key) for key in ("mz4", "mz10", "dxy", "synthetic")}
    sample = DatasetSettings(shared / "samples/Symptom2Disease.csv")
    rows = []
    for name, records in (datasets | {"Symptom2Disease": read_dataset(sample).records}).items():
        tested = records.filter(~pl.col("training"))
        for chosen, training in _draws(records):
            model = fit_pipeline(training, seeds=[0]).model
            assert model
            blocks = (scored for _, scored in model.scored(model.read(tested), reasons=False))
            answers = assess(blocks, model.classifier.patients, tested).filter("answered")
            means = answers.select("confidence", "right", "covered", "set_size", "unfamiliar")
            about = {"data": name, "chosen": chosen, "ece": calibration_error(answers)}
            rows.append(about | means.mean().row(0, named=True))
    print(pl.DataFrame(rows).group_by("data", "chosen", maintain_order=True).mean())


def _draws(records: pl.DataFrame) -> Iterator[tuple[bool, pl.DataFrame]]:
    """Each draw takes four fifths of the training records, and labels some of them in one go."""
    training = records.filter("training")
    count = A_CLASS * training["label"].n_unique()
    for seed in range(DRAWS):
        own = training.sample(fraction=0.8, shuffle=True, seed=seed).with_row_index("place")
        blind = own.with_columns(pl.when(False).then(pl.col(LABELS)))
        picks = records_to_label(blind, count, load_config())["place"].to_list()
        for chosen, shown in ((False, range(count)), (True, picks)):
            yield (
                chosen,
                own.with_columns(pl.when(pl.col("place").is_in(shown)).then(pl.col(LABELS))),
            )


def speed(shared: Path) -> None:
    """From empty caches, with no label and then with one record in a hundred labelled."""
    command = Path(sys.executable).with_name("spkgdiag")
    for size in (30_000, 230_000):
        for every in (None, 100):
            with TemporaryDirectory() as folder:
                Hospital.draw(size, 1, 0).write(path := Path(folder, "visits.csv"), 0)
                is_shown = pl.int_range(pl.len()) % every == 0 if every else False
                pl.read_csv(path).with_columns(pl.when(is_shown).then("label")).write_csv(path)
                started, arguments = time.perf_counter(), ["to-label", str(path), "--count", "200"]
                subprocess.run([command, *arguments], cwd=folder, check=True, capture_output=True)
                print(f"{size:,} records, every {every}: {time.perf_counter() - started:.0f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (text, honesty, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--shared", type=Path, default=SHARED)
    options = parser.parse_args()
    pl.Config(tbl_rows=-1, tbl_cols=-1, float_precision=3)
    parts[options.part](options.shared)
