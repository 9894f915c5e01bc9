import json
import random
import re
import shutil
import socket

import numpy as np
import polars as pl
import pytest
import scipy.sparse as sp
from filelock import FileLock

import spkgdiag as package
from spkgdiag.common.arrays import load_arrays
from spkgdiag.embedding.local import LocalEncoder
from tests.command import spkgdiag
from tests.workflow.project import DISEASES, TARGET

pytestmark = pytest.mark.xdist_group("workflow")


def test_metrics_has_every_seed_and_what_it_was_given(built, tiny_encoder):
    metrics = pl.read_csv(built.folder / TARGET)
    assert len(metrics.unique(["dataset", "method", "seed"])) == len(metrics) == 24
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


def test_a_run_shows_its_progress_and_results_and_nothing_else(project):
    output = project.run("results/table2.csv", "--config", "seeds=[1]")
    lines = [line for line in output.splitlines()[1:] if line]
    first = next(n for n, line in enumerate(lines) if line == "results/table2.csv")
    assert all(re.match(r"\d+ of \d+ steps done", line) for line in lines[:first])
    assert re.match(r"(\d+) of \1 steps", lines[first - 1])
    assert "Select jobs" in project.run("results/table2.csv", "-R", "table2", "--verbose")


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


def configs(project):
    return {path.name: path.read_text() for path in project.folder.glob("config/datasets/*")}


def test_a_refused_or_failed_train_leaves_the_datasets_as_they_were(project):
    (project.folder / "config/datasets").mkdir()
    (project.folder / "config/datasets/north.yaml").write_text(
        "datasets: {north: {file: north.jsonl}}"
    )
    before, files = configs(project), set(project.folder.iterdir())
    with FileLock(project.folder / "results/.lock"):
        refusal = spkgdiag(project.folder, "train", "south.jsonl", "--name", "north", status=2)
    assert "Another run" in refusal.stderr
    spkgdiag(project.folder, "train", "south.jsonl", "--name", "table2.csv", status=2)
    spkgdiag(project.folder, "train", "south.jsonl", "--", "results/nothing", status=1)
    assert (configs(project), set(project.folder.iterdir())) == (before, files)


def test_train_takes_any_file_name_and_scores_what_predict_answers(tmp_path, built, tiny_encoder):
    """It also runs where LightGBM and the module `resource` are missing, as on other systems."""
    rows = [f"I have {s} and {t},{d}" for d, own in DISEASES.items() for s in own for t in own]
    (tmp_path / "visits {2024}.csv").write_text("\n".join(["text,label", *rows]))
    tested = ["I have a runny nose,cold", "No chills,cold", "Parking,flu", "I have nausea,flu"]
    (tmp_path / "new.csv").write_text("\n".join(["text,label", *tested]))
    (tmp_path / "lightgbm.py").write_text("raise OSError('Library not loaded: libomp.dylib')")
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\nif 'evaluate.py' in str(sys.orig_argv):\n"
        "    os.environ.pop('SPKGDIAG_FORKS')\n    sys.modules['resource'] = None"
    )
    settings = ["seeds=[0]", "methods=[tuned,boosting]", f"embedding={{model: {tiny_encoder}}}"]
    options = ["--test", "new.csv", "--", "--config", *settings]
    shutil.copytree(built.folder / "cache", tmp_path / "cache")
    output = spkgdiag(tmp_path, "train", "visits {2024}.csv", *options, PYTHONPATH=str(tmp_path))
    assert "brew install libomp" in output.stdout
    assert (tmp_path / "config/datasets/visits_2024.yaml").exists()

    model = package.load(tmp_path / "results/visits_2024/model")
    calls = [
        p.diagnoses and p.diagnoses[0].disease for p in model.predict_file(tmp_path / "new.csv")
    ]
    assert calls == ["cold", [], [], "gastritis"]
    _, majority, saved = pl.read_csv(tmp_path / "results/table2.csv").to_dicts()
    assert (saved["accuracy"], saved["declined"]) == (0.25, 0.5)
    assert (majority["method"], majority["accuracy"]) == ("Majority class", 0.5)
    about = json.loads((tmp_path / "results/visits_2024/model/model.json").read_text())["about"]
    assert about["encoder_revision"] == LocalEncoder(tiny_encoder, "cpu").revision


def test_with_a_service_only_its_calls_stay_off_the_cluster(project):
    project.configure(extraction={"extractor": "llm"}, embedding={"provider": "openai"})
    with (project.folder / "Snakefile").open("a") as snakefile:
        snakefile.write(
            '\nprint("local:", *(r.name for r in workflow.rules if r.name in workflow._localrules))'
        )
    local = re.search("local: (.*)", project.run("--list-rules"))[1].split()
    assert {"extract_shard", "embed", "read_folds"} <= set(local)
    assert {"cross_validate", "train"}.isdisjoint(local)
