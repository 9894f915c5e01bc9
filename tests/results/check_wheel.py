"""The wheel, in a clean environment outside the checkout. CI names this file."""

import json
import subprocess
import sys

import polars as pl
import pytest

from tests.cohorts import MIRROR, ROOT
from tests.server.serving import STORED, Server


@pytest.fixture(scope="module")
def spkgdiag(tmp_path_factory):
    home = tmp_path_factory.mktemp("installed")

    def run(*command):
        return subprocess.run(
            command, cwd=home, stdout=subprocess.PIPE, text=True, check=True
        ).stdout

    pip = [sys.executable, "-m", "pip", "-qq"]
    run(*pip, "wheel", "--no-deps", "--no-build-isolation", ROOT)
    run(sys.executable, "-m", "venv", "env")
    wheel, pins = next(home.glob("*.whl")), ROOT / "requirements.lock"
    run("env/bin/pip", "install", "-qq", "--no-compile", "--constraint", pins, wheel)
    return home, lambda *arguments: run("env/bin/spkgdiag", *arguments)


def test_train_predict_and_table1(spkgdiag):
    home, run = spkgdiag
    quick = ["--config", "seeds=[0]", "methods=[tuned,asking]", f"cache_dir={ROOT / 'cache'}"]
    run("train", MIRROR.parent / "samples/symptom_slots.csv", "--name", "slots", "--", *quick)
    line = run("predict", "results/slots/model", "--symptoms", "itching,skin rash", "--json")
    assert sum(each["probability"] for each in json.loads(line)["diagnoses"]) == pytest.approx(1)
    run("run", "results/table1.csv", *quick, f"benchmarks={{names: [mz4], mirror: '{MIRROR}'}}")
    measured = pl.read_csv(home / "results/table1.csv").filter(source="measured")
    assert measured["setting"].to_list() == ["whole record", "asks questions"]
    assert measured["MZ-4"].min() > 0.6


def test_serve_has_its_page_and_opens_a_released_model(spkgdiag):
    home, run = spkgdiag
    printed = run("predict", STORED / "format_3", "--text", "A cough and a fever", "--json")
    with Server(home, STORED / "format_3", command=home / "env/bin/spkgdiag") as server:
        assert server.send("/predict", {"text": "A cough and a fever"}).json == json.loads(printed)
        for file in (ROOT / "workflow_scripts/spkgdiag/server/page").iterdir():
            assert server.send(f"/{file.name.removesuffix('index.html')}").body == file.read_bytes()


NOTEBOOK = """
import sys
import pandas as pd
from sklearn.model_selection import GroupKFold, cross_val_score
from spkgdiag import Diagnoser

visits = pd.read_csv(sys.argv[1])
diagnoser = Diagnoser(seeds=[0], config={"cache_dir": sys.argv[2]})
for given in (visits["text"], visits[["text"]]):
    folds = GroupKFold(4).split(given, groups=visits["text"])
    print(cross_val_score(diagnoser, given, visits["label"], cv=folds).mean())
"""


def test_the_diagnoser_takes_pandas(spkgdiag, tmp_path):
    """Pandas is kept out of the lock: where it is installed, other libraries pay to import it."""
    python = spkgdiag[0] / "env/bin/python"
    subprocess.check_call([python, "-m", "pip", "install", "-qq", "pandas"])
    given = MIRROR.parent / "samples/Symptom2Disease.csv", ROOT / "cache"
    output = subprocess.check_output([python, "-c", NOTEBOOK, *given], cwd=tmp_path)
    as_series, as_frame = map(float, output.split())
    assert as_series == as_frame > 0.93
