"""Optional looks at extraction: what it would cost, how good it is, and the knowledge triples."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from spkgdiag.common.documents import load_json
from spkgdiag.common.errors import InputError
from spkgdiag.common.files import writing
from spkgdiag.common.frames import load_frame, save_csv
from spkgdiag.extraction.preprocessor import Preprocessor
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.reporting.extraction_scores import extraction_scores
from spkgdiag.reporting.triples import triples
from spkgdiag.workflow.job import logger, run


def estimate(records: Path, preprocessor: Path, estimate: Path, cache_dir: Path) -> None:
    fitted = load_json(preprocessor, Preprocessor)
    message = fitted.estimate(load_frame(records).filter(fitted.reads_text), cache_dir, cut=True)
    logger.info("%s", message)
    with writing(estimate) as draft:
        draft.write_text(message, "utf-8")


def score(
    dataset: str,
    records: Path,
    preprocessor: Path,
    scores: Path,
    extraction: ExtractionSettings,
    cache_dir: Path,
) -> None:
    annotated = load_frame(records).filter(~pl.col("training")).drop_nulls(["text", "findings"])
    if annotated.is_empty():
        raise InputError(f"No test record of {dataset} has both text and findings to compare.")
    fitted = replace(load_json(preprocessor, Preprocessor), settings=extraction)
    # Annotations cover the whole dialogue, so the verdict stays in.
    result = extraction_scores(fitted.extract(annotated, cache_dir), annotated["findings"])
    save_csv(scores, result)
    logger.info("%s", result)


def export_triples(findings: Path, preprocessor: Path, table: Path) -> None:
    is_mined = pl.col("symptom").is_in(list(load_json(preprocessor, Preprocessor).phrases))
    save_csv(table, triples(load_frame(findings)).filter(~is_mined))


if __name__ == "__main__":
    run(estimate, score, export_triples)
