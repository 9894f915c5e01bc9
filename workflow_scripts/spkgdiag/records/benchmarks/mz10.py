"""MZ-10: ten diseases of children, annotated from online consultations."""

import json

import polars as pl

from spkgdiag.records.benchmarks.base import Benchmark, BenchmarkFile, register_benchmark
from spkgdiag.records.goal_sets import slot_findings
from spkgdiag.records.schema import record_table

_DXFORMER = "lemuria-wchen/DxFormer/0e56c10518fe62aed38c96c2e67b9564d8269e70/data"
_HASHES = {
    "mz10/train_set.json": "ddc43001cedb11e3b7fcf2becb2f22ac9ebc4704807e0256e69893226c983403",
    "mz10/test_set.json": "58f1bb9010920fabbb30998645b77955e09eabd8e5cbabe34dcb4af1aa6f1bc4",
}


def read_mz10(train: bytes, test: bytes) -> pl.DataFrame:
    return record_table(
        {"id": row["pid"], "training": training, "label": row["label"]}
        | {"findings": slot_findings(row["exp_sxs"], row["imp_sxs"])}
        for training, content in ((True, train), (False, test))
        for row in json.loads(content)
    )


FILES = [BenchmarkFile(path, f"{_DXFORMER}/{path}", sha256) for path, sha256 in _HASHES.items()]
register_benchmark(Benchmark("mz10", "MZ-10", read_mz10, FILES, has_text=False))
