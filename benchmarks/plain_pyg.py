"""SPKGDiag written the plain way: the speed baseline, not a design to follow.

One process, one seed, one PyG ``Data`` object per patient, the paper's
hyperparameters. Prints seconds per stage and final-epoch test accuracy as JSON.

    python benchmarks/plain_pyg.py dxy|mz4|mz10|synthetic [--epochs 50] [--seed 0] [--mirror DIR]
"""

import argparse
import json
import pickle
import time
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor, nn
from torch_geometric.data import Data
from torch_geometric.loader import DataLoader
from torch_geometric.nn import MessagePassing
from torch_geometric.utils import degree

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
K, HIDDEN, DROPOUT, LEARNING_RATE, BATCH = 8, 100, 0.42, 6e-4, 8


class PlainDataOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"refusing {module}.{name}")


def read_split(mirror: Path, name: str, split: str) -> list[tuple[list[str], str]]:
    """(present symptoms, disease) for each record."""
    if name == "mz10":
        rows = json.loads((mirror / name / f"{split}_set.json").read_bytes())
        return [
            ([s for s, v in (r["exp_sxs"] | r["imp_sxs"]).items() if v == "1"], r["label"])
            for r in rows
        ]
    with (mirror / name / "goal_set.p").open("rb") as file:
        rows = PlainDataOnly(file).load()[split]
    slots = (r["goal"]["explicit_inform_slots"] | r["goal"]["implicit_inform_slots"] for r in rows)
    return [
        ([s for s, v in found.items() if v], r["disease_tag"])
        for found, r in zip(slots, rows, strict=True)
    ]


class Layer(MessagePassing):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        super().__init__(aggr="add")
        self.edge, self.own = (
            nn.Linear(width, width, bias=False),
            nn.Linear(width, width, bias=False),
        )

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        scale = degree(edge_index[1], len(x)).clamp(min=1).rsqrt()
        norm = scale[edge_index[0]] * scale[edge_index[1]]
        messages = self.propagate(edge_index, x=self.edge(x), norm=norm)
        return x + nn.functional.leaky_relu(self.own(x) + messages)

    def message(self, x_j: Tensor, norm: Tensor) -> Tensor:
        return norm[:, None] * x_j


class Model(nn.Module):
    def __init__(self, features: int, classes: int) -> None:
        super().__init__()
        self.project, self.layer = nn.Linear(features, HIDDEN), Layer(HIDDEN)
        self.head = nn.Sequential(
            nn.BatchNorm1d(HIDDEN), nn.Dropout(DROPOUT),
            nn.Linear(HIDDEN, HIDDEN), nn.BatchNorm1d(HIDDEN), nn.Dropout(DROPOUT),
            nn.ReLU(), nn.Linear(HIDDEN, classes),
        )  # fmt: skip

    def forward(self, features: Tensor, batch: Data) -> Any:
        hidden = self.layer(self.project(features[batch.patients]), batch.edge_index)
        return self.head(hidden[batch.ptr[:-1]])


def sample_subgraphs(
    incidence: sp.csr_array, features: Any, labels: Tensor, n_train: int
) -> list[Data]:
    unit = features / np.maximum(np.linalg.norm(features, axis=1, keepdims=True), 1e-12)
    adjacency = (incidence @ incidence[:n_train].T).tocsr()
    nearest = []
    for i in range(len(features)):
        linked = adjacency.indices[adjacency.indptr[i] : adjacency.indptr[i + 1]]
        linked = np.sort(linked[linked != i])
        nearest.append(linked[np.argsort(-(unit[linked] @ unit[i]), kind="stable")[:K]])
    graphs = []
    for i, first in enumerate(nearest):
        nodes = [i, *sorted({*first, *(m for j in first for m in nearest[j])} - {i})]
        shared = (incidence[nodes] @ incidence[nodes].T).toarray() > 0
        np.fill_diagonal(shared, False)
        edges = torch.from_numpy(np.stack(shared.nonzero()))
        graphs.append(
            Data(patients=torch.tensor(nodes), edge_index=edges, y=labels[i], num_nodes=len(nodes))
        )
    return graphs


def train(features: Any, graphs: list[Data], classes: int, epochs: int, device: str) -> Model:
    x = torch.from_numpy(features.astype(np.float32)).to(device)
    model = Model(x.shape[1], classes).to(device)
    optimizer = torch.optim.Adagrad(model.parameters(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, epochs)
    loader = DataLoader(graphs, BATCH, shuffle=True, drop_last=True)
    for _ in range(epochs):
        for batch in loader:
            optimizer.zero_grad()
            batch = batch.to(device)
            nn.functional.cross_entropy(model(x, batch), batch.y).backward()
            optimizer.step()
        schedule.step()
    return model


def main() -> None:
    from sentence_transformers import SentenceTransformer  # A bare GPU machine has none.

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", choices=["dxy", "mz4", "mz10", "synthetic"])
    parser.add_argument("--epochs", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--mirror", type=Path, default="../shared/benchmarks")
    args = parser.parse_args()
    torch.manual_seed(args.seed)

    training = read_split(args.mirror, args.dataset, "train")
    records = training + read_split(args.mirror, args.dataset, "test")
    vocabulary = sorted({s for symptoms, _ in records for s in symptoms})
    column = {s: c for c, s in enumerate(vocabulary)}
    diseases = sorted({disease for _, disease in records})
    labels = torch.tensor([diseases.index(disease) for _, disease in records])
    cells = [(row, column[s]) for row, (symptoms, _) in enumerate(records) for s in symptoms]
    incidence = sp.csr_array(
        (np.ones(len(cells), np.float32), tuple(zip(*cells, strict=True))),
        shape=(len(records), len(vocabulary)),
    )

    started = time.perf_counter()
    vectors = SentenceTransformer(ENCODER).encode(vocabulary, normalize_embeddings=True)
    features = (incidence @ vectors) / np.maximum(incidence.sum(1), 1)[:, None]
    embedded = time.perf_counter()
    graphs = sample_subgraphs(incidence, features, labels, len(training))
    sampled = time.perf_counter()

    model = train(features, graphs[: len(training)], len(diseases), args.epochs, "cpu")
    trained = time.perf_counter()

    x = torch.from_numpy(features.astype(np.float32))
    model.eval()
    with torch.no_grad():
        predicted = torch.cat(
            [model(x, b).argmax(1) for b in DataLoader(graphs[len(training) :], 256)]
        )
    print(json.dumps({
        "dataset": args.dataset, "epochs": args.epochs,
        "embed_s": round(embedded - started, 2), "sample_s": round(sampled - embedded, 2),
        "train_s": round(trained - sampled, 2),
        "predict_s": round(time.perf_counter() - trained, 2),
        "accuracy": round((predicted == labels[len(training) :]).float().mean().item(), 4),
    }))  # fmt: skip


if __name__ == "__main__":
    main()
