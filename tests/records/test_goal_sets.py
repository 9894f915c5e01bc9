"""A user's own `goal_set.p`."""

import gzip
import pickle
from pathlib import Path

import pytest

from spkgdiag.common.errors import InputError
from spkgdiag.records.benchmarks.base import read_benchmark
from spkgdiag.records.new_files import read_unlabelled
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.records.user_files import read_dataset
from tests.cohorts import MIRROR, needs_mirror


def goals(count, value=True):
    return [
        {"disease_tag": f"d{n % 2}"}
        | {"goal": {"explicit_inform_slots": {f"s{n}": value}, "implicit_inform_slots": {}}}
        for n in range(count)
    ]


def read(tmp_path, content):
    (path := tmp_path / "goal_set.p").write_bytes(
        content if isinstance(content, bytes) else pickle.dumps(content)
    )
    return read_dataset(DatasetSettings(path))


@needs_mirror
@pytest.mark.parametrize("name", ["dxy", "mz4"])
def test_a_published_file_gives_its_benchmark_s_records(name):
    path = MIRROR / name / "goal_set.p"
    assert read_dataset(DatasetSettings(path)).records.equals(read_benchmark(name, [path]))
    assert not read_unlabelled(path).records["label"].count()


def test_a_file_without_a_test_set_is_split_and_other_splits_are_named(tmp_path):
    for content in (goals(20), {"train": goals(20), "validate": goals(3)}):
        dataset = read(tmp_path, content)
        assert (len(dataset.records), dataset.records["training"].sum()) == (20, 16)
    assert "goal_set.p: ignored the split 'validate'" in dataset.notes


def test_copies_stay_on_one_side_of_a_packed_file_s_split(tmp_path):
    rows = goals(20)
    for row in rows:
        row["goal"]["implicit_inform_slots"] = dict.fromkeys("abcde", True)
    (path := tmp_path / "goal_set.p.gz").write_bytes(gzip.compress(pickle.dumps(rows * 3)))
    records = read_dataset(DatasetSettings(path)).records
    assert records.select("findings", "training").n_unique() == 20
    with pytest.raises(InputError, match="has no columns"):
        read_dataset(DatasetSettings(path, label="disease_tag"))


def test_a_pickle_runs_no_code(tmp_path):
    class Touches:
        def __reduce__(self):
            return Path.touch, (tmp_path / "touched",)

    with pytest.raises(InputError, match="refusing to load pathlib"):
        read(tmp_path, {"train": [Touches()]})
    assert not (tmp_path / "touched").exists()


@pytest.mark.parametrize(
    "content",
    [b"", b"text,label\n", 7, {}, {"train": [1]}, {"test": goals(4)}, goals(4, "perhaps")],
)
def test_anything_else_gets_one_message(tmp_path, content):
    with pytest.raises(InputError, match=r"goal_set\.p .*'train'"):
        read(tmp_path, content)
