"""Training a rival on token sequences, up to the epoch that held-out training records choose."""

import copy
from collections.abc import Sequence

import numpy as np
import polars as pl
import torch
from torch import Tensor, nn
from torch.nn import functional

from spkgdiag.common.progress import progress
from spkgdiag.models.predictions import Predictions, number_classes
from spkgdiag.models.rivals import RIVALS
from spkgdiag.models.wording import split_words
from spkgdiag.records.splits import cross_validation_folds

LONGEST = 256
BATCH, LEARNING_RATE = 32, 3e-3
MOST_EPOCHS, PATIENCE, HELD_OUT_FOLDS = 60, 6, 10
OPENING = 1
"""Starts every sequence, so that none is empty."""


def predict_rival(
    method: str, records: pl.DataFrame, seeds: Sequence[int], device: str
) -> Predictions:
    training, (classes, labels) = records["training"].to_numpy(), number_classes(records)
    tokens = token_numbers(records, use_text=method != "transformer").to(device)
    groups, scores = records["group"].to_numpy()[training], []
    for seed in progress(seeds, len(seeds), "seeds"):
        torch.manual_seed(seed)
        rival = RIVALS[method](int(tokens.max()) + 1, len(classes)).to(device)
        folds = cross_validation_folds(labels, groups, HELD_OUT_FOLDS, seed)
        _fit(
            rival,
            tokens[training],
            torch.tensor(labels).to(device),
            torch.tensor(folds == folds[0]),
        )
        scores.append(_logits(rival, tokens[~training]).softmax(dim=1).cpu().numpy())
    return Predictions(np.stack(scores), classes, np.array(seeds))


def token_numbers(records: pl.DataFrame, use_text: bool) -> Tensor:
    """[records, length]: extra inputs, then words or findings, of those seen in training."""
    finding = pl.element().struct.field("status") + ":" + pl.element().struct.field("symptom")
    listed = records["findings"].list.eval(finding)
    content = split_words(records["text"]).fill_null(listed) if use_text else listed
    sequences = records["extras"].fill_null([]).list.concat(content)
    known = sequences.filter(records["training"]).explode().drop_nulls().unique().sort()
    numbers = {token: number for number, token in enumerate(known, start=OPENING + 1)}
    rows = (
        [OPENING, *filter(None, map(numbers.get, row))][:LONGEST] for row in sequences.to_list()
    )
    return nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True)


def _fit(rival: nn.Module, tokens: Tensor, labels: Tensor, held: Tensor) -> None:
    optimiser = torch.optim.AdamW(rival.parameters(), LEARNING_RATE, fused=True)
    seen, best = (~held).nonzero()[:, 0], (torch.inf, 0, rival.state_dict())
    for epoch in range(MOST_EPOCHS):
        rival.train()
        for batch in seen[torch.randperm(len(seen))].split(BATCH):
            optimiser.zero_grad()
            functional.cross_entropy(rival(_trimmed(tokens[batch])), labels[batch]).backward()
            optimiser.step()
        error = functional.cross_entropy(_logits(rival, tokens[held]), labels[held]).item()
        if error < best[0]:
            best = error, epoch, copy.deepcopy(rival.state_dict())
        elif epoch - best[1] >= PATIENCE:
            break
    rival.load_state_dict(best[2])


@torch.no_grad()
def _logits(rival: nn.Module, tokens: Tensor) -> Tensor:
    return torch.cat([rival.eval()(_trimmed(batch)) for batch in tokens.split(256)])


def _trimmed(tokens: Tensor) -> Tensor:
    return tokens[:, : int((tokens != 0).sum(dim=1).max())]
