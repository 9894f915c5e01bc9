"""Extraction by the word lists and rules in `offline/`."""

import polars as pl

from spkgdiag.extraction.extractors.base import Extractor, register_extractor


@register_extractor
class Auto(Extractor):
    key, title = "auto", "offline"
    mines_phrases, reads_benchmarks = True, False

    def extract(self, records: pl.DataFrame, texts: pl.Series) -> pl.Series:
        return self.preprocessor.rules.extract(texts)


@register_extractor
class Offline(Auto):
    key, reads_benchmarks, replaces_lists = "offline", True, True
