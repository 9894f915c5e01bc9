"""One run from a user's file to the model and the report, with embeddings from a mock server."""

import base64
import json
import re
import shutil
from itertools import compress
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest

from spkgdiag.common.arrays import load_arrays
from spkgdiag.common.errors import InputError
from spkgdiag.common.frames import load_frame
from spkgdiag.diagnosis.folder import load_model
from spkgdiag.records.example import write_example
from tests.command import spkgdiag
from tests.openai_mock import MockOpenAI

pytestmark = pytest.mark.xdist_group("cli")

KEY, NAME, MARKUP = "sk-planted-key", "Quetzalxochitl", "<b>x</b> $a$"
ESCAPE = "\x1b[2JWiped"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clinic")
    write_example(folder / "example.jsonl", records=160)
    table = pl.read_ndjson(folder / "example.jsonl").with_row_index()
    planted = pl.col("index") < 10  # Many records, but of three patients.
    classes = dict(zip(table["label"].unique().sort(), ["=1+1", MARKUP, ESCAPE], strict=False))
    table.select(
        id="record-" + pl.col("id"),
        patient=pl.when(planted).then((pl.col("index") % 3).cast(str)).otherwise("patient"),
        text=pl.when(planted)
        .then(f"Patient: I am {NAME} Ngata.\n" + pl.col("text"))
        .otherwise("text"),
        label=pl.col("label").replace(classes),
        sex=pl.when(pl.col("index") % 2 == 0).then(pl.lit("F")).otherwise(pl.lit("M")),
        **{ESCAPE: pl.lit("ignored")},
    ).write_csv(folder / "visits.csv")
    with MockOpenAI() as mock:
        config = {
            "seeds": [0, 1],
            "methods": ["tuned", "asking", "naive_bayes"],
            "benchmarks": {"names": []},
            "embedding": {"provider": "openai", "model": "mock", "base_url": mock.url},
            "cross_validation": {"folds": 2, "repeats": 1},
            "label_curve": {"draws": 2, "labels_a_class": [2]},
        }
        (folder / "mine.yaml").write_text(json.dumps(config))
        targets = ["results/report.html", "results/visits/triples.csv"]
        options = ["--extras", "sex", "--", *targets, "--configfile", "mine.yaml"]
        output = spkgdiag(folder, "train", "visits.csv", *options, OPENAI_API_KEY=KEY)
        assert ESCAPE not in output.stdout + output.stderr
        assert not mock.chats
    return folder


def test_the_saved_model_gives_the_workflow_s_probabilities_and_its_own_score(folder, tmp_path):
    results = folder / "results/visits"
    model = load_model(shutil.copytree(results / "model", tmp_path / "elsewhere"))
    records = load_frame(results / "records.parquet").filter(~pl.col("training"))
    probabilities = model.probabilities(records)
    expected = load_arrays(results / "methods/tuned/predictions.npz")["scores"].mean(axis=0)
    np.testing.assert_allclose(probabilities, expected, atol=1e-5)
    np.testing.assert_allclose(model.probabilities(records[:1]), expected[:1], atol=1e-5)
    calls = np.array(model.classifier.classes)[probabilities.argmax(axis=1)]
    accuracy = (calls == load_frame(results / "test_labels.parquet")["label"].to_numpy()).mean()
    row = pl.read_csv(folder / "results/table2.csv").row(-1, named=True)
    assert row["method"] == "Saved model: the 2-seed ensemble of SPKGDiag (tuned)"
    about = json.loads((results / "model/model.json").read_text())["about"]
    assert row["accuracy"] == pytest.approx(accuracy, abs=1e-4) == about["accuracy"]


def test_the_model_and_the_report_hold_no_name_id_or_quote(folder):
    model = folder / "results/visits/model"
    assert (
        load_frame(folder / "results/visits/records.parquet")
        .filter("training")["text"]
        .str.contains(NAME)
        .sum()
        >= 5
    )
    patients = load_frame(model / "patients.parquet")
    assert patients["findings"].explode().struct.field("quote").is_null().all()
    contents = [path.read_bytes() for path in (*model.iterdir(), folder / "results/report.html")]
    for content in [*contents, patients.write_json().encode()]:
        assert not re.search(
            rb"quetz|xochi|ngata|record-", re.sub(rb"base64,[^\"]*", b"", content), re.IGNORECASE
        )


def test_the_key_reaches_no_file(folder):
    assert not [
        path for path in folder.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()
    ]


@pytest.mark.parametrize(
    "name",
    ["model.json", "classifier.json", "weights.safetensors", "patients.parquet", "graph.npz"],
)
def test_a_truncated_model_file_is_named(folder, tmp_path, name):
    model = shutil.copytree(folder / "results/visits/model", tmp_path / "model")
    (model / name).write_bytes((model / name).read_bytes()[:-20])
    with pytest.raises(InputError, match=f"{name} is (missing or )?damaged"):
        load_model(model)


def test_a_model_from_a_later_release_is_refused(tmp_path):
    (tmp_path / "model.json").write_text('{"format": 99}')
    with pytest.raises(InputError, match="has format 99"):
        load_model(tmp_path)


def test_users_text_stays_text(folder):
    page = (folder / "results/report.html").read_text()
    figures = [base64.b64decode(data).decode() for data in re.findall(r'base64,([^"]*)', page)]
    assert "<b>" not in page + "".join(figures)
    assert "&lt;b&gt;x&lt;/b&gt; $a$" in page
    assert any("&lt;b&gt;x&lt;/b&gt; $a$" in figure for figure in figures)
    assert "\x1b" not in page
    assert sum("Wiped" in "".join(ElementTree.fromstring(f).itertext()) for f in figures) == 2
    for table in ("table5.csv", "class_recall.csv", "visits/triples.csv"):
        assert ",'=1+1," in (folder / "results" / table).read_text()


def test_the_report_says_whether_the_graph_helps(folder):
    assert "In the tuned recipe the graph is worth" in (folder / "results/report.html").read_text()


def test_the_report_checks_the_model_in_use(folder):
    inquiry = pl.read_csv(folder / "results/inquiry.csv")
    assert inquiry["max_questions"].to_list() == ["0", "5", "10", "20", "all"]
    (checks,) = pl.read_csv(folder / "results/calibration.csv").to_dicts()
    assert checks["drop_top_finding"] > 2 * checks["drop_random_finding"] > 0
    assert "Reliability of the saved model" in (folder / "results/report.html").read_text()


def test_a_file_to_predict_is_read_by_the_training_file_s_columns(folder):
    results, model = (
        folder / "results/visits",
        load_model(folder / "results/visits/model", folder / "cache"),
    )
    tested = ~load_frame(results / "records.parquet")["training"]
    predictions = compress(model.predict_file(folder / "visits.csv", reasons=False), tested)
    expected = load_arrays(results / "methods/tuned/predictions.npz")["scores"].mean(axis=0)
    for prediction, own in zip(predictions, expected, strict=True):
        assert prediction.diagnoses[0].probability == pytest.approx(own.max(), abs=1e-5)


def test_all_that_a_run_writes_is_closed_to_others_but_not_to_the_group(folder):
    made = [path for name in ("results", "cache", "config") for path in (folder / name).rglob("*")]
    assert len(made) > 50
    assert not [path for path in made if path.stat().st_mode & 0o007]
    assert not [path for path in made if not path.stat().st_mode & 0o040]
