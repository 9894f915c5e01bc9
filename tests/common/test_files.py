import csv

import numpy as np
import polars as pl
import pytest
import scipy.sparse as sp

from spkgdiag.common.arrays import load_arrays, save_arrays
from spkgdiag.common.errors import InputError
from spkgdiag.common.files import writing
from spkgdiag.common.frames import load_frame, save_csv, save_frame


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def write_half():
        with writing(tmp_path / "file") as draft:
            draft.write_text("half")
            raise KeyboardInterrupt

    (tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_half()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_sparse_arrays_keep_their_stored_zeros(tmp_path):
    matrix = sp.csr_array(([0.0, 2.0], [1, 2], [0, 2, 2]), shape=(2, 4))
    save_arrays(tmp_path / "a.npz", matrix=matrix, names=np.array(["咳嗽"]))
    loaded = load_arrays(tmp_path / "a.npz")
    assert (loaded["matrix"].indices.tolist(), loaded["matrix"].shape) == ([1, 2], (2, 4))
    assert loaded["names"].tolist() == ["咳嗽"]


@pytest.mark.parametrize("kept", [0, 0.3, 0.99])
@pytest.mark.parametrize("load", [load_arrays, load_frame])
def test_a_truncated_file_is_an_error_that_names_it(tmp_path, load, kept):
    path = tmp_path / "stage.data"
    if load is load_arrays:
        save_arrays(path, values=np.arange(500))
    else:
        save_frame(path, pl.DataFrame({"values": range(500)}))
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(InputError, match=r"stage\.data is missing or damaged"):
        load(path)


def test_text_in_a_csv_cannot_be_a_formula(tmp_path):
    save_csv(tmp_path / "t.csv", pl.DataFrame({"a": ["=1+1", "@x", "a=b"], "b": [-1, 2, 3]}))
    rows = list(csv.reader((tmp_path / "t.csv").read_text().splitlines()))
    assert rows[1:] == [["'=1+1", "-1"], ["'@x", "2"], ["a=b", "3"]]
