import json

import pytest

from spkgdiag.extraction.verdict.filter import VerdictFilter
from spkgdiag.records.example import write_example


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    path = tmp_path_factory.mktemp("example") / "example.jsonl"
    write_example(path)
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_the_seed_decides_the_file(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        write_example(tmp_path / name, records=20, seed=seed)
    first, again, other = ((tmp_path / name).read_text() for name in "abc")
    assert first == again != other
    assert len(first.splitlines()) == 20


def test_records_are_varied_and_marked_as_simulated(records):
    distinct = {key: len({record[key] for record in records}) for key in records[0]}
    assert distinct.pop("patient") in range(240, 300)
    assert min(distinct.pop(key) for key in ("date", "age", "pulse", "saturation")) > 10
    assert distinct == {"id": 400, "label": 8, "text": 400, "simulated": 1}
    assert records[0]["simulated"] is True
    speakers = {line.split(":")[0] for record in records for line in record["text"].splitlines()}
    assert speakers == {"Doctor", "Patient", "Parent"}


@pytest.mark.parametrize("coded", [False, True])
def test_the_filter_keeps_every_answer_and_no_verdict(records, coded):
    verdicts = VerdictFilter([] if coded else sorted({record["label"] for record in records}))
    for record in records:
        turns = record["text"].splitlines()
        asks = [turn.endswith("?") for turn in turns]
        verdict = next(n for n in range(2, len(turns), 2) if not asks[n])
        assert verdicts.cut(record["text"]) == "\n".join(turns[:verdict])
