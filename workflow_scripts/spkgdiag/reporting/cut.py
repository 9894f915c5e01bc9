"""How much of the text went with the verdict."""

from typing import NamedTuple

import polars as pl


class Cut(NamedTuple):
    records: int
    texts: int
    share: float
    """Of all characters."""

    @classmethod
    def of(cls, read: pl.DataFrame) -> "Cut":
        lost, kept = read["characters_cut"], read["text"].cast(pl.String).str.len_chars()
        whole = int(lost.sum()) + int(kept.cast(pl.Int64).sum())
        return cls(int((lost > 0).sum()), kept.count(), int(lost.sum()) / max(whole, 1))

    def __str__(self) -> str:
        texts = f"{self.texts:,} text{'s' * (self.texts != 1)}"
        if not self.records:
            return f"found no verdict to cut in {texts}"
        return f"cut the verdict from {self.records:,} of {texts}: {self.share:.1%} of all the text"
