"""Interview each test patient, with each seed's model."""

from pathlib import Path

import numpy as np
import polars as pl

from spkgdiag.common.arrays import save_arrays
from spkgdiag.common.documents import load_json
from spkgdiag.common.frames import load_frame
from spkgdiag.diagnosis.storage import load_classifier
from spkgdiag.experiments.predictions import Predictions
from spkgdiag.extraction.preprocessor import Preprocessor
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.inquiry.questions import Questions
from spkgdiag.inquiry.simulation import LIMITS, fit_policy, patients_to_interview, simulate
from spkgdiag.workflow.job import run


def main(
    findings: Path,
    preprocessor: Path,
    classifier: Path,
    predictions: Path,
    interviews: Path,
    sampling: SamplingSettings,
    threads: int,
) -> None:
    records, trained = load_frame(findings), load_classifier(classifier, sampling, threads)
    questions = Questions.of(trained, load_json(preprocessor, Preprocessor).mined)
    training = records.filter("training")
    patients = patients_to_interview(trained, training)
    policy = fit_policy(trained.cross_fitted(training), questions, patients)
    tested = trained.tokens.encode(records.filter(~pl.col("training")))
    by_seed, classes = trained.seeds_apart(), np.array(trained.classes)
    outcomes = [simulate(each, questions, policy, tested) for each in by_seed]
    scores = np.stack([outcome.scores[len(LIMITS) - 1] for outcome in outcomes])
    seeds = np.array([each.seeds[0] for each in by_seed])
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
