"""Score the extractor against the test records' annotations."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from spkgdiag.common.documents import load_json
from spkgdiag.common.errors import InputError
from spkgdiag.common.frames import load_frame, save_csv
from spkgdiag.extraction.reader import Reader
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.reporting.extraction_scores import extraction_scores
from spkgdiag.workflow.job import logger, run


def main(
    dataset: str,
    records: Path,
    reader: Path,
    scores: Path,
    extraction: ExtractionSettings,
    cache_dir: Path,
) -> None:
    table = load_frame(records)
    annotated = table.filter(~pl.col("training")).drop_nulls(["text", "findings"])
    if annotated.is_empty():
        raise InputError(f"No test record of {dataset} has both text and findings to compare.")
    fitted = replace(load_json(reader, Reader), settings=extraction)
    # Annotations cover the whole dialogue, so the verdict stays in.
    result = extraction_scores(fitted.extract(annotated, cache_dir), annotated["findings"])
    save_csv(scores, result)
    logger.info("%s", result)


if __name__ == "__main__":
    run(main)
