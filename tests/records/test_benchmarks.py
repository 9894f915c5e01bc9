import json
import pickle
from pathlib import Path

import pytest

from spkgdiag.common.errors import InputError
from spkgdiag.records.benchmarks.base import BENCHMARKS, read_benchmark
from spkgdiag.records.benchmarks.mz10 import read_mz10
from spkgdiag.records.findings import vocabulary
from spkgdiag.records.goal_sets import read_goal_set
from spkgdiag.records.schema import finding, withhold_test_labels
from tests.cohorts import MIRROR, needs_mirror


def test_a_goal_set_keeps_source_status_and_text():
    goal = {"explicit_inform_slots": {"咳嗽": True}, "implicit_inform_slots": {"发烧": False}}
    row = {"consult_id": 7, "disease_tag": "肺炎", "goal": goal, "dialog": ["咳\n", "烧吗?", "不"]}
    records = read_goal_set(pickle.dumps({"train": [row], "test": [row]}))
    assert records["training"].to_list() == [True, False]
    assert records["text"][0] == "患者：咳\n医生：烧吗?\n患者：不"
    assert records["findings"][0].to_list() == [
        finding("咳嗽"),
        finding("发烧", "absent", "implicit"),
    ]
    blinded, test_labels = withhold_test_labels(records)
    assert blinded["label"].to_list() == ["肺炎", None]
    assert test_labels.rows() == [("7", "肺炎", None, 1)]


def test_mz10_keeps_uncertain_findings():
    row = {"pid": "01", "label": "x", "exp_sxs": {"a": "1"}, "imp_sxs": {"a": "2", "b": "0"}}
    records = read_mz10(json.dumps([row]).encode(), b"[]")
    statuses = [f["status"] for f in records["findings"][0]]
    assert (records["id"][0], statuses) == ("01", ["present", "uncertain", "absent"])


def test_a_pickle_may_hold_only_plain_data():
    with pytest.raises(pickle.UnpicklingError, match="refusing"):
        read_goal_set(pickle.dumps({"train": [Path("x")]}))


def test_a_changed_file_is_not_read(tmp_path):
    (tmp_path / "goal_set.p").write_bytes(pickle.dumps({"train": [], "test": []}))
    with pytest.raises(InputError, match=r"goal_set\.p.*wrong hash"):
        read_benchmark("dxy", [tmp_path / "goal_set.p"])


@needs_mirror
@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("mz4", (568, 142, 4, 66)),
        ("mz10", (3305, 811, 10, 331)),
        ("dxy", (423, 104, 5, 41)),
        ("synthetic", (24000, 6000, 90, 266)),
    ],
)
def test_the_benchmarks_have_their_published_sizes(name, sizes):
    records = read_benchmark(name, [MIRROR / file.path for file in BENCHMARKS[name].files])
    training, symptoms = records["training"], vocabulary(records["findings"])
    assert (training.sum(), (~training).sum(), records["label"].n_unique(), len(symptoms)) == sizes
