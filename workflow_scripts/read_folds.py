"""Extract and embed in each fold of one repeat, fitted on that fold's training records."""

from pathlib import Path

from spkgdiag.common.frames import load_frame, save_frame
from spkgdiag.embedding.encoders import make_encoder
from spkgdiag.embedding.phrases import embed_phrases
from spkgdiag.embedding.settings import EmbeddingSettings
from spkgdiag.embedding.vectors import SymptomVectors
from spkgdiag.experiments.folds import folds_of
from spkgdiag.extraction.preprocessor import Preprocessor, read_lexicon
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.records.findings import vocabulary
from spkgdiag.workflow.job import run


def main(
    records: Path,
    folder: Path,
    repeat: int,
    folds: int,
    extraction: ExtractionSettings,
    aliases: dict[str, list[str]],
    lexicon: Path | None,
    embedding: EmbeddingSettings,
    cache_dir: Path,
) -> None:
    encoder = make_encoder(embedding, "cpu")  # Nearly every phrase is cached.
    names = read_lexicon(lexicon)
    for fold, (split, held_out) in enumerate(folds_of(load_frame(records), folds, repeat)):
        fitted = Preprocessor.fit(split.filter("training"), extraction, aliases, names)
        read = fitted.with_shareable_training(fitted.transform(split, cache_dir))
        symptoms, own = vocabulary(read.filter("training")["findings"]), folder / str(fold)
        vectors = SymptomVectors(symptoms, embed_phrases(symptoms, encoder, cache_dir))
        vectors.save(own / "vectors.npz")
        save_frame(own / "findings.parquet", read)
        save_frame(own / "labels.parquet", held_out)


if __name__ == "__main__":
    run(main)
