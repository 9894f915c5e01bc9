"""Calibrate the classifier, and gather all that prediction needs into one folder."""

from pathlib import Path

import polars as pl

from spkgdiag.common.arrays import load_arrays
from spkgdiag.common.documents import load_json
from spkgdiag.common.frames import load_frame
from spkgdiag.diagnosis.folder import save_model
from spkgdiag.diagnosis.judge import Judge
from spkgdiag.diagnosis.model import Model
from spkgdiag.diagnosis.tuning import Tuning
from spkgdiag.extraction.reader import Reader
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.records.settings import Columns
from spkgdiag.reporting.tables import saved_as
from spkgdiag.workflow.job import run


def main(
    findings: Path,
    reader: Path,
    embeddings: Path,
    subgraphs: Path,
    classifier: Path,
    weights: Path,
    metrics: Path,
    folder: Path,
    columns: Columns,
    sampling: SamplingSettings,
    threads: int,
) -> None:
    records, embedded = load_frame(findings), load_arrays(embeddings)
    fitted = load_json(reader, Reader)
    judge = Judge.load(
        records,
        embedded["vectors"],
        subgraphs,
        classifier,
        weights,
        sampling,
        threads,
        fitted.phrases,
    )
    tuning = Tuning.fit(judge, records.filter("training"))
    model = Model(fitted, columns, judge, tuning)
    scores = load_frame(metrics).filter(pl.col("seed").is_null())
    told = "dataset", "method", "accuracy", "macro_f1", "declined", "n_test", "encoder"
    about = scores.select(told).row(0, named=True)
    about |= {"encoder_revision": str(embedded["revision"])}
    save_model(folder, model, about | {"saved": saved_as(len(judge.classifier.seeds))})


if __name__ == "__main__":
    run(main)
