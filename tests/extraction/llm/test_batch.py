from functools import partial

import pytest

from spkgdiag.common.errors import InputError
from spkgdiag.extraction.llm import batch_files
from spkgdiag.records.schema import finding
from tests.openai_mock import completion, failure, spot_symptoms

TEXTS = ["cough", "rash", "咳嗽"]
EXPECTED = [[finding(text, quote=text)] for text in TEXTS]


@pytest.fixture
def in_batch(extract):
    return partial(extract, TEXTS, batch=True)


def test_batches_keep_to_the_limit_and_leave_no_file(mock, in_batch, monkeypatch, tmp_path):
    monkeypatch.setattr(batch_files, "MAX_REQUESTS", 2)
    assert in_batch() == EXPECTED
    assert (len(mock.batches), len(mock.chats), mock.files) == (2, 3, {})
    assert not list(tmp_path.rglob("*.jsonl"))


@pytest.mark.parametrize("carried_out", [False, True])
@pytest.mark.parametrize("step", range(6), ids=["upload", "create", "poll", "get", "rm1", "rm2"])
def test_a_job_stopped_at_any_step_resumes_and_pays_once(mock, in_batch, step, carried_out):
    route = mock.route

    def break_down(*request):
        if len(mock.requests) <= step:
            return route(*request)
        if carried_out:
            route(*request)
        return failure(500, "server_error")

    mock.route = break_down
    with pytest.raises(InputError, match="HTTP 500"):
        in_batch(retries=0)
    mock.route = route
    assert in_batch() == EXPECTED
    assert (len(mock.batches), sorted(mock.texts), mock.files) == (1, TEXTS, {})


@pytest.mark.parametrize(
    ("bad", "fault"), [(completion("Prose."), "not in the schema"), (failure(400, "x"), "HTTP 400")]
)
def test_only_the_failed_go_into_another_batch(mock, in_batch, bad, fault):
    mock.chat = lambda text: bad if text == "rash" else spot_symptoms(text)
    with pytest.raises(InputError, match=rf"1 of the records: r1 \(.*{fault}\)"):
        in_batch(retries=1)
    assert (sorted(mock.texts), mock.files) == (["cough", "rash", "rash", "咳嗽"], {})


@pytest.mark.parametrize(
    ("end", "message", "batches"),
    [("failed", "early .failed", 1), ("cancelled", "early .cancelled", 1), ("expired", "r0", 3)],
)
def test_a_batch_that_does_not_complete_is_an_error(mock, in_batch, end, message, batches):
    mock.batch_end = end
    with pytest.raises(InputError, match=message):
        in_batch()
    assert (len(mock.batches), mock.files) == (batches, {})


@pytest.mark.parametrize(
    ("path", "answer", "message"),
    [
        ("/v1/files", failure(404, "not_found"), "has no Batch API"),
        ("/v1/batches", failure(400, "billing_hard_limit_reached"), "quota has run out"),
    ],
)
def test_a_batch_that_is_turned_down_leaves_no_file(mock, in_batch, path, answer, message):
    mock.intercept = lambda _, asked: answer if asked == path else None
    with pytest.raises(InputError, match=message):
        in_batch()
    assert mock.files == {}
