"""Training a rival on token sequences, up to the epoch that held-out training records choose."""

import copy

import torch
from torch import Tensor, nn
from torch.nn import functional

from spkgdiag.common.arrays import Floats, Integers, Mask
from spkgdiag.nn.rivals import RIVALS

BATCH, LEARNING_RATE = 32, 3e-3
MOST_EPOCHS, PATIENCE = 60, 6


def train_rival(
    key: str, sequences: list[list[int]], labels: Integers, held: Mask, seed: int, device: str
) -> nn.Module:
    torch.manual_seed(seed)
    tokens = _padded(sequences).to(device)
    rival = RIVALS[key](int(tokens.max()) + 1, int(labels.max()) + 1).to(device)
    _fit(rival, tokens, torch.tensor(labels).to(device), torch.tensor(held))
    return rival


def apply_rival(rival: nn.Module, sequences: list[list[int]]) -> Floats:
    tokens = _padded(sequences).to(next(rival.parameters()).device)
    return _logits(rival, tokens).log_softmax(dim=1).cpu().numpy()


def _padded(sequences: list[list[int]]) -> Tensor:
    return nn.utils.rnn.pad_sequence([torch.tensor(row) for row in sequences], batch_first=True)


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
