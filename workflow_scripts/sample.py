"""Gather the shards' neighbours, and grow each patient's subgraph from them."""

from pathlib import Path

import numpy as np

from spkgdiag.common.arrays import load_arrays, save_arrays
from spkgdiag.common.frames import load_frame
from spkgdiag.graph.sampling import subgraphs_from
from spkgdiag.workflow.job import run


def main(records: Path, index_file: Path, shards: list[Path], subgraphs: Path, hops: int) -> None:
    neighbours = np.concatenate([load_arrays(shard)["neighbours"] for shard in shards])
    symptoms, training = load_arrays(index_file)["symptoms"], load_frame(records)["training"]
    sampled = subgraphs_from(neighbours, symptoms, training.to_numpy(), hops)
    save_arrays(subgraphs, **vars(sampled))


if __name__ == "__main__":
    run(main)
