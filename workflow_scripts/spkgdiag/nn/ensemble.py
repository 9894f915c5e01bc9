"""The trained networks of every seed. Torch takes seconds to import, so it waits until one runs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.graph.patient_graph import PatientGraph
from spkgdiag.nn.checkpoints import Checkpoints
from spkgdiag.nn.layer import Layer
from spkgdiag.nn.recipes import Recipe

if TYPE_CHECKING:
    from spkgdiag.nn.network import Network

FEW_CENTRES = 64
"""For these, one pass over all seeds saves overhead. For more, it overflows the caches."""


class Outputs(NamedTuple):
    logs: Floats
    """Log-probabilities [seeds, centres, classes]."""
    vectors: Floats
    """The first network's, [centres, width]."""
    among: Floats
    """Logits [seeds, centres, diseases]. There is no disease where each visit had one diagnosis."""
    confidence: Floats
    """[seeds, centres]: a network's highest log-probability, averaged over a seed's folds."""


@dataclass(frozen=True)
class Ensemble:
    recipe: Recipe
    stacks: list[dict[str, Floats]]
    """Each holds a network for each of a few seeds or, with folds, for each fold of one seed."""
    classes: int
    layer: Layer | None = None
    """In place of the paper's."""
    _networks: dict[tuple[str, bool], list["Network"]] = field(
        default_factory=dict, init=False, compare=False
    )
    """By device and by whether the stacks are joined, once they have been needed so."""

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
        diagnoses: Integers | None = None,
    ) -> "Ensemble":
        """`labels` are the centres' main diagnoses, and a row of `diagnoses` has all of them."""
        from spkgdiag.nn.fitting import inputs_for, train_stacks

        inputs = inputs_for(graph, recipe, layer, device)
        stacks = train_stacks(inputs, labels, recipe, seeds, workers, checkpoints, diagnoses)
        return cls(recipe, stacks, int(labels.max()) + 1, layer)

    def predict(self, graph: PatientGraph, device: str) -> Outputs:
        from spkgdiag.nn.fitting import apply, inputs_for, restore, side_by_side

        inputs = inputs_for(graph, self.recipe, self.layer, device)
        joined = graph.members.shape[0] <= FEW_CENTRES and self._can_join
        if (device, joined) not in self._networks:
            stacks = [side_by_side(self.stacks)] if joined else self.stacks
            self._networks[device, joined] = [
                restore(stack, inputs, self.recipe, self.classes) for stack in stacks
            ]
        return apply(self._networks[device, joined], inputs, self.recipe.folds)

    @property
    def _can_join(self) -> bool:
        return len(self.stacks) > 1 and self.recipe.layers == 1 and not self.layer
