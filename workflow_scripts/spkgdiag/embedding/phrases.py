"""Each distinct phrase, embedded once."""

import logging
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Protocol

import numpy as np

from spkgdiag.common.arrays import Floats
from spkgdiag.common.progress import progress
from spkgdiag.embedding.cache import EmbeddingCache

PHRASES_PER_CACHE_FILE = 2048

logger = logging.getLogger(__name__)


class Encoder(Protocol):
    @property
    def key(self) -> str:
        """Differs between any two encoders that may give different vectors."""

    def encode(self, phrases: Sequence[str]) -> Iterator[tuple[str, Floats]]:
        """Each phrase with its vector, in any order."""


def embed_phrases(phrases: Sequence[str], encoder: Encoder, cache_dir: Path) -> Floats:
    """A unit vector for each phrase, in order."""
    if not phrases:
        return np.zeros((0, 0), np.float32)
    cache = EmbeddingCache(cache_dir, encoder.key)
    known = cache.get(phrases)
    missing = [phrase for phrase in dict.fromkeys(phrases) if phrase not in known]
    logger.info("%d phrases cached, %d to embed", len(known), len(missing))
    if missing:
        encoded = progress(encoder.encode(missing), len(missing), "phrases")
        while fresh := dict(islice(encoded, PHRASES_PER_CACHE_FILE)):
            cache.add(fresh)
            known |= fresh
    vectors = np.stack([known[phrase] for phrase in phrases]).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
    return vectors
