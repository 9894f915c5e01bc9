"""What PyTorch Geometric's users are given, against the paper's equations."""

import numpy as np
import torch
from hypothesis import given, settings
from torch.testing import assert_close
from torch_geometric.data import Batch
from torch_geometric.nn import Sequential
from torch_geometric.utils import to_torch_csr_tensor

from spkgdiag import MPNNConv
from spkgdiag.nn.pyg_data import SubgraphDataset
from tests import oracle
from tests.cohorts import cohorts, random_cohort


def subgraphs(cohort):
    """Each record's, in the cohort's order."""
    index, labels = cohort.index(k=3), np.flatnonzero(cohort.training)
    own = iter(SubgraphDataset(index, labels))
    new = iter(SubgraphDataset(index, labels, cohort.symptoms[~cohort.training]))
    return [next(own if training else new) for training in cohort.training]


@settings(max_examples=10)
@given(cohorts)
def test_subgraphs_and_the_layer_equal_the_equations(cohort):
    x = oracle.patient_vectors(cohort.sets, cohort.vectors)
    nearest, conv = oracle.neighbours(cohort.sets, x, cohort.training, 3), MPNNConv(6, 6).double()
    matrices = conv.lin_self.weight.T, conv.lin_edge.weight.T
    for record, data in enumerate(subgraphs(cohort)):
        nodes = oracle.subgraph(nearest, record, 2)
        assert data.n_id.tolist() == cohort.own[nodes].tolist()
        assert data.y == (record if cohort.training[record] else None)
        weights, h = oracle.edge_weights(cohort.sets, nodes), dict(enumerate(torch.tensor(x)))
        assert sorted((nodes[i], nodes[j]) for i, j in data.edge_index.T) == sorted(weights)
        expected = oracle.layer({i: h[i] for i in nodes}, weights, *matrices, nodes)
        assert_close(conv(data.x, data.edge_index), torch.stack([*expected.values()]))


def test_the_layer_takes_batches_sparse_matrices_and_any_width():
    cohort = random_cohort(1)
    graphs = [data for data in subgraphs(cohort) if data.y is not None]
    layers = [(MPNNConv(*sizes), "x, edges -> x") for sizes in ((-1, 4), (4, 4))]
    model, batch = Sequential("x, edges", layers), Batch.from_data_list(graphs)
    together = model(batch.x.float(), batch.edge_index)
    assert_close(together, torch.cat([model(each.x.float(), each.edge_index) for each in graphs]))
    sparse = to_torch_csr_tensor(batch.edge_index.flip(0), size=batch.num_nodes)
    assert_close(model(batch.x.float(), sparse), together)
    together.square().sum().backward()
    before = [parameter.detach().clone() for parameter in model.parameters()]
    model.reset_parameters()
    for parameter, old in zip(model.parameters(), before, strict=True):
        assert parameter.grad.any()
        assert not torch.equal(parameter, old)
