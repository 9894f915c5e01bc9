import json
import random
import socket

import numpy as np
import polars as pl
import pytest
import scipy.sparse as sp
from filelock import FileLock

from spkgdiag.common.arrays import load_arrays
from tests.workflow.project import TARGET

pytestmark = pytest.mark.xdist_group("workflow")


def test_metrics_has_every_seed_and_what_it_was_given(built, tiny_encoder):
    metrics = pl.read_csv(built.folder / TARGET)
    assert len(metrics.unique(["dataset", "method", "seed"])) == len(metrics) == 16
    ours = metrics.filter(method="SPKGDiag (paper recipe)")
    assert ours.select("extractor", "encoder", "input").unique().rows() == [
        ("annotations", tiny_encoder, "present findings")
    ]
    assert ours["accuracy"].min() > 0.6


def test_neither_test_labels_nor_cores_change_a_prediction(built, project):
    path = project.folder / "north_test.jsonl"
    records = [json.loads(line) for line in path.read_text().splitlines()]
    labels = random.Random(0).sample([record["label"] for record in records], len(records))
    shuffled = (record | {"label": label} for record, label in zip(records, labels, strict=True))
    path.write_text("\n".join(map(json.dumps, shuffled)))
    project.run(cores=8)
    for method in ("paper", "logistic"):
        file = f"results/north/methods/{method}/predictions.npz"
        before, after = (load_arrays(run.folder / file)["scores"] for run in (built, project))
        assert np.array_equal(before, after)
    assert project.read() != built.read()


def test_a_truncated_file_is_named_and_never_used(project):
    path = project.folder / "results/north/subgraphs.npz"
    path.write_bytes(path.read_bytes()[:200])
    assert "error: results/north/subgraphs.npz is missing or damaged" in project.run(fails=True)
    assert not (project.folder / "results/north/methods/paper/predictions.npz").exists()


def test_with_no_mirror_and_no_network_one_message_lists_the_files(project):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        host = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        project.configure(benchmarks={"names": ["dxy", "mz10"], "mirror": "data", "host": host})
        output = project.run("results/table1.csv", fails=True)
    assert output.count("could not be downloaded") == 1
    assert "Traceback" not in output
    for file in ("dxy/goal_set.p", "mz10/train_set.json", "mz10/test_set.json"):
        assert f"as {project.folder}/data/{file}" in output


def test_a_misspelt_key_stops_the_run_with_one_line(project):
    output = project.run("--config", "seed=1", fails=True)
    assert output.splitlines()[-1].endswith("no key 'seed'. Did you mean 'seeds'?")


def test_a_second_run_in_the_folder_is_refused(project):
    with FileLock(project.folder / "results/.lock"):
        assert "Another run is using" in project.run(TARGET, "--forceall", fails=True)


def test_the_whole_adjacency_is_a_target(project):
    project.run("results/north/adjacency.npz")
    adjacency = sp.load_npz(project.folder / "results/north/adjacency.npz").toarray()
    assert adjacency.shape == (127, 127)
    assert adjacency.any()
    assert np.array_equal(adjacency, adjacency.T)
