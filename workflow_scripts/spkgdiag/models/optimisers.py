"""Torch's fused update rules, without its optimiser classes.

Those take two seconds to import the compiler, and their bookkeeping is a tenth of a small step.
"""

import math
from collections.abc import Iterable

import torch
from torch import Tensor
from torch.optim.adagrad import adagrad


def cosine_annealing(rate: float, epoch: int, epochs: int) -> float:
    return rate * (1 + math.cos(math.pi * epoch / epochs)) / 2


class Adagrad:
    def __init__(self, parameters: Iterable[Tensor]) -> None:
        self._parameters = list(parameters)
        self._squares = [torch.zeros_like(parameter) for parameter in self._parameters]
        self._steps = [torch.zeros((), device=parameter.device) for parameter in self._parameters]

    def descend(self, loss: Tensor, rate: float) -> None:
        gradients = [each.contiguous() for each in torch.autograd.grad(loss, self._parameters)]
        state = self._parameters, gradients, self._squares, self._steps
        with torch.no_grad():
            adagrad(
                *state, fused=True, lr=rate, weight_decay=0, lr_decay=0, eps=1e-10, maximize=False
            )
