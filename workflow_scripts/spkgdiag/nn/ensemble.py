"""The trained networks of every seed. Torch takes seconds to import, so it waits until one runs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.graph.patient_graph import PatientGraph
from spkgdiag.nn.checkpoints import Checkpoints
from spkgdiag.nn.layer import Layer
from spkgdiag.nn.recipes import Recipe

if TYPE_CHECKING:
    from spkgdiag.nn.network import Network


@dataclass(frozen=True)
class Ensemble:
    recipe: Recipe
    stacks: list[dict[str, Floats]]
    """Each holds a network for each of a few seeds or, with folds, for each fold of one seed."""
    layer: Layer | None = None
    """In place of the paper's."""
    _networks: dict[str, list["Network"]] = field(default_factory=dict, init=False, compare=False)
    """By device, once they have been needed there."""

    @classmethod
    def train(
        cls,
        graph: PatientGraph,
        labels: Integers,
        recipe: Recipe,
        seeds: Sequence[int],
        device: str,
        workers: int = 1,
        layer: Layer | None = None,
        checkpoints: Checkpoints | None = None,
    ) -> "Ensemble":
        """`labels` are the centres'."""
        from spkgdiag.nn.fitting import inputs_for, train_stacks

        inputs = inputs_for(graph, recipe, layer, device)
        return cls(recipe, train_stacks(inputs, labels, recipe, seeds, workers, checkpoints), layer)

    def predict(self, graph: PatientGraph, device: str) -> tuple[Floats, Floats]:
        """Log-probabilities [seeds, centres, classes], and the first network's patient vectors
        [centres, width]."""
        from spkgdiag.nn.fitting import apply, inputs_for, restore

        inputs = inputs_for(graph, self.recipe, self.layer, device)
        if device not in self._networks:
            self._networks[device] = [restore(stack, inputs, self.recipe) for stack in self.stacks]
        return apply(self._networks[device], inputs, self.recipe.folds > 1)
