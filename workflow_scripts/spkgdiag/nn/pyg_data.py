"""Sampled subgraphs for use with PyTorch Geometric."""

import numpy as np
import scipy.sparse as sp
import torch
from torch_geometric.data import Data, Dataset

from spkgdiag.common.arrays import Integers
from spkgdiag.graph.index import patient_vectors
from spkgdiag.graph.induced import induced_edges
from spkgdiag.graph.patient_index import PatientIndex
from spkgdiag.graph.subgraphs import NOBODY


class SubgraphDataset(Dataset):  # type: ignore[misc]
    """A `Data` for each patient, whose node 0 is that patient. It is made when it is asked for.

    `x` [nodes, encoder's width] has the mean of each node's symptom vectors (Eq. 1), `edge_index`
    every link among the nodes, and `n_id` their places among the training patients, with -1 for a
    new patient. Training patients have `y`: their class's number, or without a diagnosis -100,
    which torch's cross-entropy skips.

    >>> subgraphs = Diagnoser(seeds=[0]).fit(texts, labels).subgraphs()
    >>> subgraphs[5].n_id[0].item(), subgraphs[5].y.tolist()
    (5, [2])
    """

    def __init__(
        self, index: PatientIndex, labels: Integers, symptoms: sp.csr_array | None = None
    ) -> None:
        """Of the patients who have these present `symptoms`, or else of the training patients."""
        super().__init__()
        self._index, self._labels = index, labels
        self._symptoms, self._own = index.symptoms, index.everyone
        if symptoms is None:
            self._neighbours = index.neighbours
        else:
            self._symptoms, self._own = symptoms, np.full(symptoms.shape[0], NOBODY)
            self._neighbours = index.search(symptoms, self._own)

    def len(self) -> int:
        return len(self._own)

    def get(self, idx: int) -> Data:
        index, centre, own = self._index, self._symptoms[[idx]], self._own[[idx]]
        members = index.grow(centre, own, self._neighbours[[idx]])
        nodes = sp.vstack([centre, index.symptoms[members.indices]], "csr")
        return Data(
            x=torch.from_numpy(patient_vectors(nodes, index.vectors)),
            edge_index=torch.from_numpy(induced_edges(members, centre, index.rows)),
            y=None if own[0] == NOBODY else torch.from_numpy(self._labels[own]),
            n_id=torch.from_numpy(np.append(own, members.indices)),
        )
