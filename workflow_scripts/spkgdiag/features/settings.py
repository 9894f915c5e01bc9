"""Which parts of a record are read as tokens."""

from dataclasses import dataclass

MOST_TOKEN_VECTORS = 2**14
"""Every token has a vote, but only so many of the commonest have a vector. They come first."""


@dataclass(frozen=True)
class TokenSettings:
    """Extra inputs are always read."""

    identity: bool = False
    details: bool = False
    wording: bool = False
    order: bool = False
