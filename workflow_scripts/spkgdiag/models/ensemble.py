"""The trained networks of every seed. Torch takes seconds to import, so it waits until one runs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.models.blend import blend, with_others
from spkgdiag.models.checkpoints import Checkpoints
from spkgdiag.models.patient_graph import PatientGraph
from spkgdiag.models.recipes import Recipe

if TYPE_CHECKING:
    from spkgdiag.models.inputs import Inputs
    from spkgdiag.models.network import Network


@dataclass(frozen=True)
class Ensemble:
    recipe: Recipe
    stacks: list[dict[str, Floats]]
    """Each holds a network for each of a few seeds or, with folds, for each fold of one seed."""
    inputs_type: "type[Inputs] | None" = None
    """Another way to pass messages than the paper's."""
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
        inputs_type: "type[Inputs] | None" = None,
        checkpoints: Checkpoints | None = None,
    ) -> "Ensemble":
        """`labels` are the centres'."""
        from spkgdiag.models.stacks import mpnn_inputs, train_stacks

        form = inputs_type or mpnn_inputs(recipe)
        stacks = train_stacks(form, graph, labels, recipe, seeds, device, workers, checkpoints)
        return cls(recipe, stacks, inputs_type)

    def predict(self, graph: PatientGraph, device: str) -> tuple[Floats, Floats]:
        """Log-probabilities [seeds, centres, classes], and the first network's patient vectors
        [centres, width]."""
        from spkgdiag.models.stacks import apply, mpnn_inputs, restore

        inputs = (self.inputs_type or mpnn_inputs(self.recipe))(graph, device)
        if device not in self._networks:
            self._networks[device] = [restore(stack, inputs, self.recipe) for stack in self.stacks]
        logs, vectors = apply(self._networks[device], inputs, self.recipe.folds > 1)
        if self.recipe.folds > 1:
            seeds = zip(logs, self.stacks, strict=True)
            logs = np.stack(
                [blend(with_others(own, graph.opinions), s["blend"]) for own, s in seeds]
            )
        return logs, vectors

    @property
    def heeds_networks(self) -> bool:
        """False where every seed's blend has found them to add nothing to the others."""
        return not self.recipe.blends or any(stack["blend"][0] for stack in self.stacks)

    def blend_without_networks(self, opinions: Floats) -> Floats:
        """What `predict` gives, where they are not heeded."""
        return np.stack([blend(opinions, stack["blend"][1:]) for stack in self.stacks])
