"""Sample each patient's subgraph."""

from pathlib import Path

from spkgdiag.common.arrays import load_arrays, save_arrays
from spkgdiag.common.frames import load_frame
from spkgdiag.graph.sampling import sample_subgraphs
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.workflow.job import run


def main(
    records: Path,
    index_file: Path,
    embeddings: Path,
    subgraphs: Path,
    sampling: SamplingSettings,
    threads: int,
) -> None:
    symptoms, vectors = load_arrays(index_file)["symptoms"], load_arrays(embeddings)["vectors"]
    training = load_frame(records)["training"].to_numpy()
    save_arrays(subgraphs, **vars(sample_subgraphs(symptoms, vectors, training, sampling, threads)))


if __name__ == "__main__":
    run(main)
