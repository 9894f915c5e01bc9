"""Train a baseline for every seed, and predict the test records."""

from pathlib import Path

import numpy as np

from spkgdiag.common.arrays import save_arrays
from spkgdiag.common.frames import load_frame
from spkgdiag.models.predictions import Predictions, number_classes
from spkgdiag.models.svm import svm_scores
from spkgdiag.records.schema import SOURCES
from spkgdiag.workflow.job import run


def main(method: str, records: Path, findings: Path, predictions: Path, seeds: list[int]) -> None:
    table, found = load_frame(records), load_frame(findings)["findings"]
    classes, labels = number_classes(table.filter("training")["label"])
    sources = SOURCES[:1] if method == "svm_exp" else SOURCES
    scores = svm_scores(found, sources, table["training"].to_numpy(), labels, seeds)
    save_arrays(predictions, **vars(Predictions(scores, classes, np.array(seeds))))


if __name__ == "__main__":
    run(main)
