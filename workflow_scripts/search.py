"""Find the neighbours of a share of the records."""

from pathlib import Path

import numpy as np

from spkgdiag.common.arrays import load_arrays, save_arrays
from spkgdiag.common.device import Device, resolve_device
from spkgdiag.common.frames import load_frame
from spkgdiag.graph.sampling import find_neighbours
from spkgdiag.workflow.job import run
from spkgdiag.workflow.shards import Shard


def main(
    records: Path,
    index_file: Path,
    embeddings: Path,
    shard: Path,
    scatteritem: str,
    k: int,
    device: Device,
    threads: int,
) -> None:
    symptoms, vectors = load_arrays(index_file)["symptoms"], load_arrays(embeddings)["vectors"]
    training, (number, count) = load_frame(records)["training"].to_numpy(), Shard.parse(scatteritem)
    own = np.array_split(np.arange(len(training)), count)[number]
    found = find_neighbours(symptoms, vectors, training, own, k, threads, resolve_device(device))
    save_arrays(shard, neighbours=found)


if __name__ == "__main__":
    run(main)
