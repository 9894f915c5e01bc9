"""Cut the verdict from a share of the records, and list their findings."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from spkgdiag.common.documents import load_json
from spkgdiag.common.frames import load_frame, save_frame
from spkgdiag.extraction.reader import Reader
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.workflow.job import run
from spkgdiag.workflow.shards import Shard


def main(
    records: Path,
    reader: Path,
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
    fitted = replace(load_json(reader, Reader), settings=extraction)
    save_frame(shard, fitted.read(own, cache_dir))


if __name__ == "__main__":
    run(main)
