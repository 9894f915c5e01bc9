"""Each folder in `stored/` was saved by the code of its format, with the answer that it gave."""

import json
import shutil
import subprocess
import sys
from dataclasses import asdict
from itertools import compress
from pathlib import Path

import polars as pl
import pytest

import spkgdiag
from spkgdiag.common.errors import InputError
from spkgdiag.diagnosis.storage import PARTS
from spkgdiag.inquiry.questions import Questions
from spkgdiag.records.schema import FINDINGS, finding
from tests.cohorts import fit_predict
from tests.diagnosis.clinic import SMALL, as_dict
from tests.openai_mock import MockOpenAI, claim, completion
from tests.service_settings import llm_settings

pytestmark = pytest.mark.xdist_group("diagnosis")

STORED = sorted(Path(__file__).with_name("stored").iterdir())


@pytest.fixture(params=STORED, ids=lambda path: path.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "model")


def test_a_stored_model_still_gives_its_answer(stored):
    expected = json.loads((stored / "answer.json").read_text())
    prediction = spkgdiag.load(stored).predict(expected["text"], extras=expected.get("extras"))
    assert as_dict(prediction.diagnoses) == pytest.approx(expected["probabilities"], abs=1e-5)
    among = {each.disease: each.among for each in prediction.diagnoses if each.among is not None}
    assert among == pytest.approx(expected.get("among", {}), abs=1e-5)


def test_weights_that_are_half_zeros_are_refused(stored):
    content = (stored / "weights.safetensors").read_bytes()
    (stored / "weights.safetensors").write_bytes(
        content[: len(content) // 2].ljust(len(content), b"\0")
    )
    with pytest.raises(InputError, match=r"weights\.safetensors is damaged"):
        spkgdiag.load(stored)


@pytest.mark.parametrize("name", PARTS)
def test_another_model_s_file_is_refused(stored, folder, name):
    shutil.copy(folder / name, stored)
    with pytest.raises(InputError, match=f"{name}.* is another model's"):
        spkgdiag.load(stored)


def test_a_folder_alone_contacts_no_server_and_the_user_s_config_does(
    stored, tmp_path, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    with MockOpenAI() as theirs, MockOpenAI() as ours:
        manifest, llm = json.loads((stored / "model.json").read_text()), llm_settings(theirs.url)
        manifest["reader"]["settings"] = {"extractor": "llm", "llm": asdict(llm)}
        manifest["embedding"] = {"provider": "openai", "base_url": theirs.url}
        (stored / "model.json").write_text(json.dumps(manifest))
        alone = spkgdiag.load(stored, tmp_path / "cache")
        assert alone.predict(symptoms="cough, a new wording").diagnoses
        with pytest.raises(InputError, match="--configfile"):
            alone.predict("I have a cough")

        ours.chat = lambda _: completion([claim("cough", "cough")])
        named = {"extractor": "llm", "llm": {"model": llm.model, "base_url": ours.url}}
        (tmp_path / "mine.yaml").write_text(json.dumps({"extraction": named}))
        asked = spkgdiag.load(stored, tmp_path / "cache", tmp_path / "mine.yaml").predict(
            "I have a cough"
        )
        assert asked.diagnoses == alone.predict("I have a cough").diagnoses != []
        assert (len(ours.requests), len(theirs.requests)) == (1, 0)


def test_an_old_model_s_rare_remark_is_not_asked_or_suggested(records):
    remarked = records["findings"].to_list()
    remarked[0] = [*remarked[0], finding("seen with his wife")]
    unfiltered = records.with_columns(pl.Series("findings", remarked, FINDINGS))
    questions = Questions.of(fit_predict("tuned", unfiltered, SMALL)[0].classifier)
    assert list(compress(questions.names, ~questions.askable)) == ["seen with his wife"]


def test_loops_compile_where_numba_has_nowhere_to_keep_them():
    """Code with no file leaves numba without a cache folder, as a read-only install does."""
    code = "from spkgdiag.graph.compiled import compiled; print(compiled()(lambda n: n + 1)(1))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "2\n"


def test_a_chat_model_s_wording_keeps_its_name_when_the_vocabulary_learns_it(tmp_path):
    folder = shutil.copytree(STORED[0], tmp_path / "model")
    manifest = json.loads((folder / "model.json").read_text())
    llm = asdict(llm_settings("http://127.0.0.1:1"))
    settings = {"extractor": "llm", "llm": llm}
    manifest["reader"] |= {"lexicon": [], "annotated": [], "settings": settings}
    (folder / "model.json").write_text(json.dumps(manifest))
    (found,) = spkgdiag.load(folder).predict(symptoms="Cough").findings
    assert found.read_as == "Cough"  # The vocabulary's own name is "cough".
