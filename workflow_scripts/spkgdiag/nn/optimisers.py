"""Torch's fused update rules, without its optimiser classes.

Those take two seconds to import the compiler, and their bookkeeping is a tenth of a small step.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable

import torch
from torch import Tensor
from torch.optim.adagrad import adagrad
from torch.optim.adamw import adamw


def cosine_annealing(rate: float, epoch: int, epochs: int) -> float:
    return rate * (1 + math.cos(math.pi * epoch / epochs)) / 2


class Optimiser(ABC):
    """Subclasses keep torch's default constants."""

    def __init__(self, parameters: Iterable[Tensor]) -> None:
        self._parameters = list(parameters)
        self._squares = [torch.zeros_like(parameter) for parameter in self._parameters]
        self._steps = [torch.zeros((), device=parameter.device) for parameter in self._parameters]
        self.state = [*self._squares, *self._steps]

    def descend(self, loss: Tensor, rate: float) -> None:
        gradients = [each.contiguous() for each in torch.autograd.grad(loss, self._parameters)]
        with torch.no_grad():
            self._update(gradients, rate)

    @abstractmethod
    def _update(self, gradients: list[Tensor], rate: float) -> None: ...


class Adagrad(Optimiser):
    def _update(self, gradients: list[Tensor], rate: float) -> None:
        state = self._parameters, gradients, self._squares, self._steps
        adagrad(*state, fused=True, lr=rate, weight_decay=0, lr_decay=0, eps=1e-10, maximize=False)


class AdamW(Optimiser):
    def __init__(self, parameters: Iterable[Tensor]) -> None:
        super().__init__(parameters)
        self._means = [torch.zeros_like(parameter) for parameter in self._parameters]
        self.state += self._means

    def _update(self, gradients: list[Tensor], rate: float) -> None:
        adamw(
            *(self._parameters, gradients, self._means, self._squares, [], self._steps),
            fused=True, lr=rate, beta1=0.9, beta2=0.999, weight_decay=0.01, eps=1e-8,
            amsgrad=False, maximize=False,
        )  # fmt: skip


OPTIMISERS: dict[str, type[Optimiser]] = {"adagrad": Adagrad, "adamw": AdamW}
