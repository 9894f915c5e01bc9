"""Interview each test patient, with each seed's model."""

from pathlib import Path

import numpy as np
import polars as pl

from spkgdiag.common.arrays import load_arrays, save_arrays
from spkgdiag.common.documents import load_json
from spkgdiag.common.frames import load_frame
from spkgdiag.diagnosis.judge import Judge
from spkgdiag.diagnosis.simulation import LIMITS, fit_policy, simulate
from spkgdiag.extraction.reader import Reader
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.models.predictions import Predictions
from spkgdiag.workflow.job import run


def main(
    findings: Path,
    reader: Path,
    embeddings: Path,
    subgraphs: Path,
    classifier: Path,
    weights: Path,
    predictions: Path,
    interviews: Path,
    sampling: SamplingSettings,
    threads: int,
) -> None:
    records, vectors = load_frame(findings), load_arrays(embeddings)["vectors"]
    phrases = load_json(reader, Reader).phrases
    judge = Judge.load(records, vectors, subgraphs, classifier, weights, sampling, threads, phrases)
    training, tested = records.filter("training"), records.filter(~pl.col("training"))
    policy = fit_policy(judge.for_training_records(training), training)
    cases = judge.features.cases(tested)
    judges, classes = judge.seeds_apart(), np.array(judge.past.classes)
    outcomes = [simulate(each, policy, cases) for each in judges]
    scores = np.stack([outcome.scores[len(LIMITS) - 1] for outcome in outcomes])
    seeds = np.array([each.classifier.seeds[0] for each in judges])
    save_arrays(predictions, **vars(Predictions(scores, classes, seeds)))
    save_arrays(
        interviews,
        classes=classes,
        limits=np.array([*map(str, LIMITS), "all"]),
        calls=np.stack([outcome.scores.argmax(axis=2) for outcome in outcomes]),
        questions=np.mean([outcome.questions for outcome in outcomes], axis=0),
        recall=np.mean([outcome.recall for outcome in outcomes], axis=0),
    )


if __name__ == "__main__":
    run(main)
