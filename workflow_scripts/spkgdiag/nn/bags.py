"""Each patient's tokens, as weighted sums of the rows of a table."""

from dataclasses import dataclass
from typing import Any

import scipy.sparse as sp
import torch
from torch import Tensor
from torch.nn import functional


@dataclass(frozen=True)
class Bags:
    """A sparse matrix of centres by tokens, as `embedding_bag` takes it."""

    tokens: Tensor
    offsets: Tensor
    weights: Tensor

    def sum(self, table: Tensor) -> Tensor:
        """[tokens, networks, width] -> [networks, centres, width]."""
        is_learning = table.is_cpu and torch.is_grad_enabled()
        times = _Product.apply if is_learning else Bags.times
        sums: Tensor = times(self, table.flatten(1))
        return sums.view(-1, *table.shape[1:]).transpose(0, 1)

    def times(self, table: Tensor) -> Tensor:
        return functional.embedding_bag(
            self.tokens, table, self.offsets, mode="sum", per_sample_weights=self.weights
        )

    def first(self, count: int) -> "Bags":
        """As if only the first tokens existed. No size changes, which would need the host."""
        return Bags(self.tokens % count, self.offsets, self.weights * (self.tokens < count))

    def transposed(self, tokens: int) -> "Bags":
        bounds = torch.cat([self.offsets, torch.tensor([len(self.tokens)])])
        parts = self.weights.numpy(), self.tokens.numpy(), bounds.numpy()
        matrix = sp.csc_array(parts, (tokens, len(self.offsets)), copy=True)
        matrix.eliminate_zeros()
        rows = matrix.tocsr()
        return Bags(*map(torch.from_numpy, (rows.indices, rows.indptr[:-1], rows.data)))


class _Product(torch.autograd.Function):
    """The gradient is a product too. On the CPU, torch's own takes several times as long."""

    @staticmethod
    def forward(context: Any, bags: Bags, table: Tensor) -> Tensor:
        context.transposed = bags.transposed(len(table))
        return bags.times(table.detach())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor]:
        return None, context.transposed.times(gradient.contiguous())
