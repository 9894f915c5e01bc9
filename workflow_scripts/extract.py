"""Cut the verdict from the records, and list their findings."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from spkgdiag.common.documents import load_json, save_json
from spkgdiag.common.frames import load_frame, save_frame
from spkgdiag.extraction.preprocessor import Preprocessor, read_lexicon
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.records.history import with_earlier_findings
from spkgdiag.records.limits import refuse_oversized, refuse_unusable_symptoms
from spkgdiag.reporting.cut import Cut
from spkgdiag.reporting.seen import seen_in_training
from spkgdiag.workflow.job import logger, run
from spkgdiag.workflow.shards import Shard


def fit(
    records: Path,
    preprocessor: Path,
    extraction: ExtractionSettings,
    aliases: dict[str, list[str]],
    lexicon: Path | None,
) -> None:
    training = load_frame(records).filter("training")
    save_json(preprocessor, Preprocessor.fit(training, extraction, aliases, read_lexicon(lexicon)))


def transform(
    records: Path,
    preprocessor: Path,
    shard: Path,
    scatteritem: str,
    extraction: ExtractionSettings,
    cache_dir: Path,
) -> None:
    number, count = Shard.parse(scatteritem)
    # Equal texts share a shard, so that an LLM reads each once.
    first = pl.when(pl.col("text").is_null()).then("place").otherwise(pl.min("place").over("text"))
    own = load_frame(records).with_row_index("place").filter(first % count == number)
    # The settings again, since the service's rate and key may have changed since the fit.
    fitted = replace(load_json(preprocessor, Preprocessor), settings=extraction)
    save_frame(shard, fitted.transform(own, cache_dir))


def gather(
    dataset: str, shards: list[Path], preprocessor: Path, findings: Path, seen: Path
) -> None:
    """In the records' order, and without what no model may keep."""
    # One patient's visits may have been in several shards.
    read = with_earlier_findings(pl.concat(map(load_frame, shards)).sort("place"))
    refuse_oversized(read, lambda record: f"{dataset}'s record '{read['id'][record]}'")
    if read["text"].count():
        logger.info("%s", Cut.of(read))
    save_frame(seen, seen_in_training(read).to_frame())
    both = load_json(preprocessor, Preprocessor).with_shareable_training(read)
    refuse_unusable_symptoms(dataset, both.filter("training"), needed=False)
    save_frame(findings, both.sort("place").drop("place"))


if __name__ == "__main__":
    run(fit, transform, gather)
