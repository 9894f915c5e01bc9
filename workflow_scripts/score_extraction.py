"""Score the extractor against the test records' annotations."""

from pathlib import Path

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.common.frames import load_frame, save_csv
from spkgdiag.extraction.reader import Reader, read_lexicon
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.reporting.extraction_scores import extraction_scores
from spkgdiag.workflow.job import logger, run


def main(
    dataset: str,
    records: Path,
    scores: Path,
    extraction: ExtractionSettings,
    aliases: dict[str, list[str]],
    cache_dir: Path,
    lexicon: Path | None = None,
) -> None:
    table = load_frame(records)
    annotated = table.filter(~pl.col("training")).drop_nulls(["text", "findings"])
    if annotated.is_empty():
        raise InputError(f"No test record of {dataset} has both text and findings to compare.")
    reader = Reader.fit(table, extraction, aliases, read_lexicon(lexicon))
    # Annotations cover the whole dialogue, so the verdict stays in.
    result = extraction_scores(reader.extract(annotated, cache_dir), annotated["findings"])
    save_csv(scores, result)
    logger.info("%s", result)


if __name__ == "__main__":
    run(main)
