"""One repeat of cross-validation. Every stage is fitted again in each fold."""

from pathlib import Path

import polars as pl

from spkgdiag.common.device import Device, resolve_device
from spkgdiag.common.frames import load_frame, save_frame
from spkgdiag.common.progress import progress
from spkgdiag.embedding.encoders import make_encoder
from spkgdiag.embedding.phrases import embed_phrases
from spkgdiag.embedding.settings import EmbeddingSettings
from spkgdiag.experiments.contenders import predict_contenders
from spkgdiag.experiments.folds import folds_of
from spkgdiag.extraction.reader import Reader, read_lexicon
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.models.recipes import Recipe
from spkgdiag.records.findings import vocabulary
from spkgdiag.reporting.metrics import outcomes, score_seeds
from spkgdiag.workflow.job import run


def main(
    records: Path,
    scores: Path,
    dataset_title: str,
    repeat: int,
    folds: int,
    baselines: list[str],
    extraction: ExtractionSettings,
    aliases: dict[str, list[str]],
    embedding: EmbeddingSettings,
    sampling: SamplingSettings,
    recipe: Recipe,
    device: Device,
    cache_dir: Path,
    lexicon: Path | None = None,
) -> None:
    encoder, rows = make_encoder(embedding, device), []
    splits = folds_of(load_frame(records), folds, repeat)
    for fold, (split, held_out) in enumerate(progress(splits, folds, "folds")):
        read = Reader.fit(split, extraction, aliases, read_lexicon(lexicon)).read(split, cache_dir)
        vectors = embed_phrases(vocabulary(read["findings"]), encoder, cache_dir)
        contenders = predict_contenders(
            read,
            vectors,
            recipe,
            sampling,
            baselines,
            repeat * folds + fold,
            resolve_device(device),
        )
        for role, name, predicted in contenders:
            accuracy = score_seeds(outcomes(predicted, held_out["label"]))["accuracy"][0]
            rows.append((dataset_title, repeat, fold, role, name, accuracy))
    save_frame(
        scores,
        pl.DataFrame(rows, ["dataset", "repeat", "fold", "role", "name", "accuracy"], orient="row"),
    )


if __name__ == "__main__":
    run(main)
