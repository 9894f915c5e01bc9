"""Give each symptom a vector."""

from pathlib import Path

from spkgdiag.common.arrays import save_arrays
from spkgdiag.common.device import Device
from spkgdiag.common.frames import load_frame
from spkgdiag.embedding.local import LocalEncoder
from spkgdiag.embedding.phrases import embed_phrases
from spkgdiag.embedding.settings import EmbeddingSettings
from spkgdiag.records.findings import vocabulary
from spkgdiag.workflow.job import run


def main(
    findings: Path, embeddings: Path, embedding: EmbeddingSettings, device: Device, cache_dir: Path
) -> None:
    symptoms = vocabulary(load_frame(findings)["findings"])
    vectors = embed_phrases(symptoms, LocalEncoder(embedding.model, device), cache_dir)
    save_arrays(embeddings, vectors=vectors)


if __name__ == "__main__":
    run(main)
