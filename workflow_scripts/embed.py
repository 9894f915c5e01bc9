"""Give each of the training records' symptoms a vector."""

from pathlib import Path

from spkgdiag.common.device import Device
from spkgdiag.common.frames import load_frame
from spkgdiag.embedding.encoders import make_encoder
from spkgdiag.embedding.phrases import embed_phrases
from spkgdiag.embedding.settings import EmbeddingSettings
from spkgdiag.embedding.vectors import SymptomVectors
from spkgdiag.records.findings import vocabulary
from spkgdiag.records.limits import refuse_unusable_symptoms
from spkgdiag.workflow.job import run


def main(
    dataset: str,
    findings: Path,
    embeddings: Path,
    embedding: EmbeddingSettings,
    device: Device,
    cache_dir: Path,
) -> None:
    training = load_frame(findings, ["training", "label", "findings"]).filter("training")
    refuse_unusable_symptoms(dataset, training)
    symptoms, encoder = vocabulary(training["findings"]), make_encoder(embedding, device)
    vectors = embed_phrases(symptoms, encoder, cache_dir)
    SymptomVectors(symptoms, vectors, encoder.revision).save(embeddings)


if __name__ == "__main__":
    run(main)
