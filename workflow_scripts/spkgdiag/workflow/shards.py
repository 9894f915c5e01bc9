"""Which share of the records a scattered job has."""

from typing import NamedTuple


class Shard(NamedTuple):
    number: int
    """From 0."""
    of: int

    @classmethod
    def parse(cls, scatteritem: str) -> "Shard":
        """From Snakemake's wildcard, such as `1-of-4`."""
        number, _, count = scatteritem.partition("-of-")
        return cls(int(number) - 1, int(count))
