"""A sentence-transformers model on this machine."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from spkgdiag.common.arrays import Floats
from spkgdiag.common.device import Device, resolve_device
from spkgdiag.common.errors import InputError

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

BATCH = 32


class LocalEncoder:
    def __init__(self, model: str, device: Device) -> None:
        self.model, self.device = model, device

    @property
    def key(self) -> str:
        """Names the weights: a model saved again into the same folder gets a new key."""
        files = sorted(path for path in Path(self.model).rglob("*") if path.is_file())
        stamps = (f"{path}:{path.stat().st_size}:{path.stat().st_mtime_ns}" for path in files)
        return "\n".join(["local", self.model, *stamps])

    def encode(self, phrases: Sequence[str]) -> Iterator[tuple[str, Floats]]:
        """Each phrase with its vector, in any order.

        Padding and batch size change a vector's last bits. So that results don't depend on which
        dataset filled the cache first, a batch holds one token length and is always full.
        """
        by_length = defaultdict(list)
        tokens = self._transformer.tokenizer(list(phrases), truncation=True)["input_ids"]
        for phrase, ids in zip(phrases, tokens, strict=True):
            by_length[len(ids)].append(phrase)
        for alike in by_length.values():
            for start in range(0, len(alike), BATCH):
                batch = alike[start : start + BATCH]
                full = batch + batch[:1] * (BATCH - len(batch))
                vectors = self._transformer.encode(full, batch_size=BATCH, show_progress_bar=False)
                yield from zip(batch, vectors, strict=False)

    def download(self) -> None:
        """Into the Hugging Face cache, unless it is at hand."""
        if not self._is_at_hand():
            _ = self._transformer

    def _is_at_hand(self) -> bool:
        from huggingface_hub import try_to_load_from_cache

        files = ("model.safetensors", "tokenizer_config.json")
        try:
            return all(isinstance(try_to_load_from_cache(self.model, f), str) for f in files)
        except ValueError:  # A path, and no name on the hub.
            return True

    @cached_property
    def _transformer(self) -> "SentenceTransformer":
        # These take seconds to import, and a full cache hit needs neither.
        from sentence_transformers import SentenceTransformer
        from transformers.utils.logging import disable_progress_bar

        disable_progress_bar()
        try:
            # With no network, asking the hub for a newer copy would take minutes to time out.
            device, offline = resolve_device(self.device), self._is_at_hand()
            return SentenceTransformer(self.model, device=device, local_files_only=offline)
        except (OSError, ValueError) as error:
            raise InputError(
                f"The encoder '{self.model}' could not be loaded. Check its name, or, with no "
                "network, copy the model from huggingface.co into a folder and set "
                "embedding.model to that folder."
            ) from error
