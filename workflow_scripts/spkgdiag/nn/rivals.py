"""Compact versions of the paper's neural rivals. They are ours, not their authors' code.

Each maps token numbers [records, length], padded with 0, to logits [records, classes].
"""

import torch
from torch import Tensor, nn

WIDTH, DROPOUT = 64, 0.3


class Rival(nn.Module):
    def __init__(self, tokens: int, classes: int, pooled: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(tokens, WIDTH, padding_idx=0)
        nn.init.normal_(self.embedding.weight[1:], std=0.1)
        self.dropout, self.output = nn.Dropout(DROPOUT), nn.Linear(pooled, classes)

    def forward(self, tokens: Tensor) -> Tensor:
        pooled = self.pool(self.dropout(self.embedding(tokens)), tokens == 0)
        logits: Tensor = self.output(self.dropout(pooled))
        return logits

    def pool(self, x: Tensor, padding: Tensor) -> Tensor:
        raise NotImplementedError


class BiLSTM(Rival):
    """A bidirectional LSTM, with the maximum over positions."""

    def __init__(self, tokens: int, classes: int) -> None:
        super().__init__(tokens, classes, 2 * WIDTH)
        self.lstm = nn.LSTM(WIDTH, WIDTH, batch_first=True, bidirectional=True)

    def pool(self, x: Tensor, padding: Tensor) -> Tensor:
        lengths = (~padding).sum(dim=1).cpu()
        packed = nn.utils.rnn.pack_padded_sequence(x, lengths, True, enforce_sorted=False)
        states, _ = nn.utils.rnn.pad_packed_sequence(self.lstm(packed)[0], True, -torch.inf)
        return states.amax(dim=1)


class AttentiveCNN(Rival):
    """Convolutions of several widths, pooled by attention. After SDCANet."""

    def __init__(self, tokens: int, classes: int) -> None:
        super().__init__(tokens, classes, 3 * WIDTH)
        self.convolutions = nn.ModuleList(
            nn.Conv1d(WIDTH, WIDTH, k, padding=k // 2) for k in (1, 3, 5)
        )
        self.attention = nn.Linear(3 * WIDTH, 3 * WIDTH)

    def pool(self, x: Tensor, padding: Tensor) -> Tensor:
        states = torch.cat([convolve(x.mT) for convolve in self.convolutions], dim=1).relu().mT
        scores: Tensor = self.attention(states).masked_fill(padding[..., None], -torch.inf)
        return (scores.softmax(dim=1) * states).sum(dim=1)


class SymptomTransformer(Rival):
    """An encoder over the unordered findings, with their mean. After DxFormer's classifier."""

    def __init__(self, tokens: int, classes: int) -> None:
        super().__init__(tokens, classes, WIDTH)
        self.encoder = nn.TransformerEncoderLayer(WIDTH, 4, 2 * WIDTH, DROPOUT, batch_first=True)

    def pool(self, x: Tensor, padding: Tensor) -> Tensor:
        states: Tensor = self.encoder(x, src_key_padding_mask=padding)
        return states.masked_fill(padding[..., None], 0).sum(dim=1) / (~padding).sum(
            1, keepdim=True
        )


RIVALS = {"bilstm": BiLSTM, "cnn_attention": AttentiveCNN, "transformer": SymptomTransformer}
