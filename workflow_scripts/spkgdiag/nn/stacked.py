"""Building blocks that hold one independent model for each seed.

A step on eight patients is mostly overhead, so seeds share it. Every activation is
[seeds, patients, width]; with folds, one seed's networks are stacked instead.
Each seed draws from its own generator, whatever it is stacked with.
"""

from collections.abc import Sequence

import torch
from torch import Generator, Tensor, nn
from torch.nn import functional

MASK_RESERVE = 2**17
NO_DRAWS = Generator()
"""For a network whose weights are about to be loaded, which need not be drawn first."""


def uniform_weights(generators: Sequence[Generator], fan_in: int, *shape: int) -> nn.Parameter:
    """[seeds, *shape], drawn as `nn.Linear` draws its own."""
    if generators[0] is NO_DRAWS:
        return nn.Parameter(torch.empty(len(generators), *shape))
    draws = [torch.rand(shape, generator=each, device=each.device) for each in generators]
    return nn.Parameter((2 * torch.stack(draws) - 1) * fan_in**-0.5)


class StackedBatchNorm(nn.BatchNorm1d):
    """Batch norm with a channel for each seed and feature, whose statistics are the centres'."""

    def __init__(self, seeds: int, width: int) -> None:
        super().__init__(seeds * width)

    def forward(self, x: Tensor, centres: int | None = None) -> Tensor:
        """`centres` counts the leading rows that are centre patients; by default all are."""
        seeds, rows, width = x.shape
        flat = x.transpose(0, 1).reshape(rows, seeds * width)
        if self.training and centres is not None and centres < rows:
            variance, mean = torch.var_mean(flat[:centres], dim=0, correction=0)
            members = (flat[centres:] - mean) * (variance + self.eps).rsqrt()
            flat = torch.cat([self._normalise(flat[:centres]), members * self.weight + self.bias])
        else:
            flat = self._normalise(flat)
        return flat.view(rows, seeds, width).transpose(0, 1)

    def _normalise(self, flat: Tensor) -> Tensor:
        running = self.running_mean, self.running_var
        return functional.batch_norm(flat, *running, self.weight, self.bias, self.training)


class StackedDropout:
    """Dropout from each seed's generator. Masks are drawn many steps ahead, which is cheaper."""

    def __init__(self, generators: Sequence[Generator], rate: float) -> None:
        self._generators, self._rate = generators, rate
        self.reserve = torch.empty(len(generators), 0, device=generators[0].device)

    def __call__(self, x: Tensor) -> Tensor:
        size = x.shape[1] * x.shape[2]
        if size > self.reserve.shape[1]:
            self.reserve = self._draw(max(size, MASK_RESERVE))
        mask, self.reserve = self.reserve.split_with_sizes([size, self.reserve.shape[1] - size], 1)
        return x * mask.view_as(x)

    def _draw(self, size: int) -> Tensor:
        draws = [torch.rand(size, generator=each, device=each.device) for each in self._generators]
        return torch.stack(draws).ge_(self._rate).div_(1 - self._rate)
