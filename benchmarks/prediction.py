"""A saved model's speed through Python and the command, on its dataset's test records.

python benchmarks/prediction.py results/synthetic [--patients 300] [--records N]
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

import polars as pl
from tabulate import tabulate

import spkgdiag
from spkgdiag.common.frames import load_frame


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def typical(action: Callable[[], object]) -> float:
    return statistics.median(seconds(action) for _ in range(3))


def command(*arguments: str | Path) -> float:
    words = [str(word) for word in (Path(sys.executable).with_name("spkgdiag"), *arguments)]
    return typical(partial(subprocess.run, words, stdout=subprocess.DEVNULL, check=True))


def time_file(folder: Path, file: Path, reasons: bool) -> float:
    """With a model that has answered one patient, since a model gets faster as it is used."""
    model = spkgdiag.load(folder)
    model.predict(symptoms=model.classifier.tokens.symptoms[:1])
    return seconds(lambda: deque(model.predict_file(file, reasons=reasons), maxlen=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path, help="its folder under results/")
    parser.add_argument("--patients", type=int, default=300, help="to time one by one")
    parser.add_argument("--records", type=int, help="at most, in the file")
    options = parser.parse_args()
    folder = options.dataset / "model"
    model = spkgdiag.load(folder)
    records = load_frame(options.dataset / "findings.parquet").filter(~pl.col("training"))
    records = records[: options.records]
    has_text = not records["text"].has_nulls()
    lists = [[found["symptom"] for found in own] for own in records["findings"].to_list()]
    calls = {"a symptom list": [partial(model.predict, symptoms=own) for own in lists]}
    if has_text:
        calls["a text"] = [partial(model.predict, text) for text in records["text"]]
    rows = []
    for kind, each in calls.items():
        times = [1000 * seconds(call) for call in each[: options.patients]]
        rows.append((f"Python, {kind}: median ms", statistics.median(times)))
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "patients.jsonl")
        records.select("text" if has_text else "findings").write_ndjson(file)
        for reasons, title in ((True, "with reasons"), (False, "without")):
            taken = statistics.median(time_file(folder, file, reasons) for _ in range(3))
            rows.append((f"Python, a file {title}: patients a second", len(records) / taken))
        rows.append(
            (
                f"Command, {len(records):,} records as JSON: s",
                command("predict", folder, file, "--json"),
            )
        )
    rows.append(("Command, a symptom list: s", command("predict", folder, "--symptoms", *lists[0])))
    rows.append(("Command, --help: s", command("--help")))
    print(tabulate(rows, floatfmt=".2f"))


if __name__ == "__main__":
    main()
