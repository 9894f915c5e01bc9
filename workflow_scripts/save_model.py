"""Calibrate the classifier, and gather all that prediction needs into one folder."""

from pathlib import Path

import polars as pl

from spkgdiag.common.documents import load_json
from spkgdiag.common.frames import load_frame
from spkgdiag.diagnosis.folder import save_model
from spkgdiag.diagnosis.model import Model
from spkgdiag.diagnosis.storage import load_classifier
from spkgdiag.embedding.vectors import SymptomVectors
from spkgdiag.extraction.preprocessor import Preprocessor
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.records.settings import Columns
from spkgdiag.workflow.job import run


def main(
    findings: Path,
    preprocessor: Path,
    embeddings: Path,
    classifier: Path,
    metrics: Path,
    folder: Path,
    columns: Columns,
    sampling: SamplingSettings,
    threads: int,
) -> None:
    fitted = load_json(preprocessor, Preprocessor)
    trained, training = load_classifier(classifier, sampling, threads), load_frame(findings)
    model = Model.calibrated(fitted, columns, trained, training.filter("training"))
    scores = load_frame(metrics).filter(pl.col("seed").is_null())
    told = "dataset", "method", "accuracy", "macro_f1", "declined", "n_test", "encoder"
    about = scores.select(told).row(0, named=True)
    save_model(
        folder, model, about | {"encoder_revision": SymptomVectors.load(embeddings).revision}
    )


if __name__ == "__main__":
    run(main)
