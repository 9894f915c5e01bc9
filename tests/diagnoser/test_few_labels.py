import json

import numpy as np
import polars as pl
import pytest

import spkgdiag
from spkgdiag import Diagnoser
from spkgdiag.common.errors import InputError
from tests import command
from tests.diagnoser.conftest import LABELS, TEXTS

NEW = ["I have a cough and chills", "nausea and heartburn", "a headache, nausea"]


def fitted(shown, texts=TEXTS, labels=LABELS):
    given = [label if place in shown else None for place, label in enumerate(labels)]
    return Diagnoser(seeds=[0], recipe={"epochs": 1}).fit(texts, given)


def test_a_saved_model_answers_alike_and_shows_only_real_diagnoses(tmp_path):
    diagnoser = fitted(range(6))
    diagnoser.save(tmp_path / "model")
    model = spkgdiag.load(tmp_path / "model")
    answers = [model.predict(text) for text in NEW]
    assert [each.diagnoses[0].disease for each in answers] == ["Flu", "Gastritis", "Migraine"]
    stated = [each.diagnoses[0].probability for each in answers]
    assert stated == pytest.approx(diagnoser.predict_proba(NEW).max(axis=1), abs=1e-5)
    # Thirty patients have flu, and two are known to.
    assert [patient.disease for patient in answers[0].similar_patients] in (["Flu"], ["Flu"] * 2)
    assert "the diagnoses of 6" in (tmp_path / "model/README.md").read_text()
    assert model.ask("I feel nausea").question


@pytest.mark.parametrize("shown", [range(2), range(3), [0, 3, 6, 1]])
def test_the_fewest_labels_give_probabilities_and_sets_that_rule_nothing_out(shown):
    diagnoser = fitted(shown)
    assert diagnoser.predict_proba(NEW).sum(axis=1) == pytest.approx(1)
    assert diagnoser.model_.calibration.least == 0


def test_places_are_counted_past_empty_records_and_none_is_labelled():
    texts, labels = ["", *TEXTS], [None, *LABELS[:85], *[None] * 5]
    assert sorted(Diagnoser().to_label(texts, labels, 9)) == [86, 87, 88, 89, 90]
    with pytest.raises(InputError, match="1 to 10,000"):
        Diagnoser().to_label(texts, labels, 0)


def test_the_command_prints_ids_and_never_overwrites_a_sheet(tmp_path, tiny_encoder):
    ids = [f"v{number}" for number in range(len(TEXTS))]
    pl.DataFrame({"id": ids, "text": TEXTS}).write_csv("visits.csv")
    config = {"embedding": {"model": tiny_encoder}, "cache_dir": str(tmp_path.parent / "c")}
    (tmp_path / "mine.yaml").write_text(json.dumps(config))
    chosen = Diagnoser(config=config).to_label(TEXTS, [None] * len(TEXTS), 6)
    options = ["to-label", "visits.csv", "--count", "6"]
    options += ["--out", "sheet.csv", "--configfile", "mine.yaml"]
    printed = command.spkgdiag(tmp_path, *options).stdout.split()
    assert printed == np.array(ids)[chosen].tolist() == pl.read_csv("sheet.csv")["id"].to_list()
    assert "may hold diagnoses" in command.spkgdiag(tmp_path, *options, status=2).stderr
