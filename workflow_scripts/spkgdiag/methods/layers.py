"""Message-passing layers by key, and the rows that each one gets in the tables."""

from functools import partial
from typing import Any, TypeVar

from spkgdiag.common.plugins import Registry
from spkgdiag.methods.base import register_method
from spkgdiag.methods.network import SPKGDiag, graph_spec
from spkgdiag.nn.layer import Layer
from spkgdiag.nn.recipes import PAPER_LAYER, Recipe

L = TypeVar("L", bound=type[Layer])
LAYERS = Registry[Layer]("layer", "spkgdiag.methods")

_in_table3 = partial(graph_spec, reads="present findings", tables=(3,), cross_validated=False)


def register_layer(layer: L) -> L:
    """A recipe's `layer` may then name it. It gets rows in Table 3, and its key is also that of a
    method: the tuned recipe with this layer."""
    key, title, changes = layer.key, layer.title, {"layer": layer.key}
    LAYERS.add(key, layer())
    register_method(SPKGDiag(graph_spec(key, f"Tuned, with {title}"), changes=changes))
    if layer.incoming_only:
        register_ablation(f"{key}_whole", f"{title}, no sampling", changes=changes, graph="whole")
    register_ablation(f"{key}_2_hops", f"{title}, 2-hop sampling", changes=changes, hops=2)
    return layer


def register_ablation(key: str, title: str, **how: Any) -> None:
    register_method(SPKGDiag(_in_table3(key, title), "ablation", **how))


def layer_of(recipe: Recipe) -> Layer | None:
    return None if recipe.layer == PAPER_LAYER else LAYERS.named(recipe.layer)
