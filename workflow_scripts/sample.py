"""Find the training patients' neighbours, and grow their subgraphs."""

from pathlib import Path

import numpy as np

from spkgdiag.common.arrays import load_arrays, save_arrays
from spkgdiag.common.device import Device, resolve_device
from spkgdiag.embedding.vectors import SymptomVectors
from spkgdiag.graph.patient_index import PatientIndex
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.workflow.job import run
from spkgdiag.workflow.shards import Shard


def search(
    index_file: Path,
    embeddings: Path,
    shard: Path,
    scatteritem: str,
    k: int,
    device: Device,
    threads: int,
) -> None:
    symptoms, vectors = load_arrays(index_file)["symptoms"], SymptomVectors.load(embeddings).vectors
    index = PatientIndex(symptoms, vectors, SamplingSettings(k, 1), threads, resolve_device(device))
    number, count = Shard.parse(scatteritem)
    own = np.array_split(index.everyone, count)[number]
    save_arrays(shard, neighbours=index.search(symptoms[own], own))


def grow(index_file: Path, shards: list[Path], subgraphs: Path, sampling: SamplingSettings) -> None:
    neighbours = np.concatenate([load_arrays(shard)["neighbours"] for shard in shards])
    symptoms = load_arrays(index_file)["symptoms"]
    members = PatientIndex(symptoms, np.zeros(0), sampling, neighbours=neighbours).members
    hops = np.array(sampling.hops)
    save_arrays(subgraphs, symptoms=symptoms, neighbours=neighbours, members=members, hops=hops)


if __name__ == "__main__":
    run(search, grow)
