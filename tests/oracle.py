"""The paper's equations, loop by loop. Shares no code with the library."""

import math

import numpy as np
import torch


def patient_vectors(sets, symptom_vectors):
    """Eq. 1."""
    x = np.zeros((len(sets), symptom_vectors.shape[1]))
    for i, symptoms in enumerate(sets):
        for s in sorted(symptoms):
            x[i] += symptom_vectors[s].astype(float) / len(symptoms)
    return x


def linked(sets, i, j):
    """Eq. 3."""
    return i != j and bool(sets[i] & sets[j])


def cosine(a, b):
    lengths = math.sqrt(a @ a) * math.sqrt(b @ b)
    return float(a @ b) / lengths if lengths else 0.0


def neighbours(sets, x, training, k):
    """Eq. 4 and 5, as record numbers."""
    found = []
    for i in range(len(sets)):
        candidates = [j for j in range(len(sets)) if training[j] and linked(sets, i, j)]
        candidates.sort(key=lambda j, i=i: (-round(cosine(x[i], x[j]), 6), j))
        found.append(candidates[:k])
    return found


def subgraph(nearest, i, hops):
    """Eq. 6: the centre, then the other members in order."""
    seen, hop = {i}, {i}
    for _ in range(hops):
        hop = {m for j in hop for m in nearest[j]} - seen
        seen |= hop
    return [i, *sorted(seen - {i})]


def edge_weights(sets, nodes):
    edges = [(i, j) for i in nodes for j in nodes if linked(sets, i, j)]
    degree = {i: sum(linked(sets, i, j) for j in nodes) for i in nodes}
    return {(i, j): 1 / math.sqrt(degree[i] * degree[j]) for i, j in edges}


def layer(h, weights, own, edge, wanted):
    """Eq. 7 for the `wanted` nodes of one subgraph."""
    sent = {j: h[j] @ edge for j in h}
    out = {}
    for i in wanted:
        message = torch.zeros_like(h[i])
        for j in h:
            if (i, j) in weights:
                message = message + sent[j] * weights[i, j]
        inner = h[i] @ own + message
        out[i] = h[i] + torch.where(inner > 0, inner, 0.01 * inner)
    return out


def batch_norm(centres, scale, shift):
    """The function that normalises a vector by the statistics of the centre patients."""
    mean = sum(centres) / len(centres)
    variance = sum((c - mean) ** 2 for c in centres) / len(centres)
    return lambda v: (v - mean) / torch.sqrt(variance + 1e-5) * scale + shift


def forward(sets, x, subgraphs, p, depth):
    """Each layer's centre vectors, and the logits, in training mode without dropout.

    `p` has the parameters of one model, under the library's names.
    """
    matrix, bias = p["projection"][:-1], p["projection"][-1]
    graphs = [{i: torch.tensor(x[i]) @ matrix + bias for i in nodes} for nodes in subgraphs]
    outputs = []
    for number in range(depth):
        own, edge = p[f"layers.{number}.weight"].chunk(2)
        graphs = [
            layer(
                h, edge_weights(sets, nodes), own, edge, nodes if number < depth - 1 else nodes[:1]
            )
            for h, nodes in zip(graphs, subgraphs, strict=True)
        ]
        centres = [h[nodes[0]] for h, nodes in zip(graphs, subgraphs, strict=True)]
        normalise = batch_norm(centres, p[f"norms.{number}.weight"], p[f"norms.{number}.bias"])
        graphs = [{i: normalise(v) for i, v in h.items()} for h in graphs]
        outputs.append(torch.stack([normalise(c) for c in centres]))
    hidden = [h @ p["hidden"] for h in outputs[-1]]
    normalise = batch_norm(hidden, p["hidden_norm.weight"], p["hidden_norm.bias"])
    logits = [normalise(h).clamp(min=0) @ p["output"] + p["output_bias"][0] for h in hidden]
    return outputs, torch.stack(logits)


def cross_entropy(logits, labels):
    losses = [z.exp().sum().log() - z[label] for z, label in zip(logits, labels, strict=True)]
    return sum(losses) / len(losses)
