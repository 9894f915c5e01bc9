"""From records, some or all of them without a diagnosis, to those that most deserve one."""

import logging
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import polars as pl

from spkgdiag.common.device import MANY_THREADS
from spkgdiag.common.errors import InputError
from spkgdiag.embedding.encoders import make_encoder
from spkgdiag.embedding.phrases import embed_phrases
from spkgdiag.extraction.preprocessor import Preprocessor
from spkgdiag.graph.source import GraphSource
from spkgdiag.methods.few_labels.choice import choose, linked_view
from spkgdiag.records.limits import refuse_unusable_symptoms
from spkgdiag.workflow.config import Config

MOST_COUNT = 10_000
RECORDS_TO_READ = 10_000
"""With and without a diagnosis, each. A sample of more would be covered no better."""

logger = logging.getLogger(__name__)


def records_to_label(
    records: pl.DataFrame,
    count: int,
    config: Config,
    aliases: Mapping[str, Sequence[str]] | None = None,
    lexicon: Sequence[str] = (),
) -> pl.DataFrame:
    """The most deserving first."""
    if not 0 < count <= MOST_COUNT:
        raise InputError(f"Ask for 1 to {MOST_COUNT:,} records at a time, and not {count:,}.")
    if (unlabelled := records["label"].null_count()) < count:
        logger.info("only %s records have no diagnosis", f"{unlabelled:,}")
    if not unlabelled:
        return records.clear()
    turn = pl.int_range(pl.len()).shuffle(seed=0).over(pl.col("label").is_null())
    drawn = records.filter(turn < max(RECORDS_TO_READ, 3 * count))
    preprocessor = Preprocessor.fit(drawn, config.extraction.in_use(), aliases, lexicon)
    read = preprocessor.shareable(preprocessor.transform(drawn, config.cache_dir))
    refuse_unusable_symptoms("the records", read)
    encoder = make_encoder(config.embedding, config.device)
    embed = partial(embed_phrases, encoder=encoder, cache_dir=config.cache_dir)
    graphs = GraphSource(embed, config.sampling, MANY_THREADS)
    view, taken = linked_view(read, config.recipes.tuned, graphs), read["label"].is_not_null()
    given = np.arange(len(read)), np.flatnonzero(taken), count
    return drawn[choose(view, *given, np.random.default_rng(0))]
