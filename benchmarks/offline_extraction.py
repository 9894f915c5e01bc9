"""The offline extractor's agreement with MZ-10's annotations, and its speed on one core.

python benchmarks/offline_extraction.py [--mirror DIR] [--dialogues FILE]
"""

import argparse
import time
from pathlib import Path

import polars as pl
from tabulate import tabulate

from samples import SHARED, read_lines
from spkgdiag.extraction.offline.extractor import OfflineExtractor
from spkgdiag.extraction.turns import split_turns
from spkgdiag.records.benchmarks.base import read_benchmark
from spkgdiag.records.findings import vocabulary
from spkgdiag.records.schema import FINDINGS, finding
from spkgdiag.reporting.extraction_scores import extraction_scores


def training_names(mirror: Path) -> list[str]:
    files = [mirror / "mz10" / name for name in ("train_set.json", "test_set.json")]
    return vocabulary(read_benchmark("mz10", files).filter("training")["findings"])


def read_dialogues(path: Path) -> tuple[list[str], pl.Series]:
    rows = read_lines(path)
    gold = [[finding(*item) for item in row["gold"].items()] for row in rows]
    return [row["text"] for row in rows], pl.Series(gold, dtype=FINDINGS)


def turns_a_second(extractor: OfflineExtractor, texts: list[str]) -> int:
    turns = sum(len(split_turns(text)) for text in texts)
    start = time.process_time()
    extractor.extract(texts)
    return round(turns / (time.process_time() - start))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirror", type=Path, default=SHARED / "benchmarks")
    parser.add_argument("--dialogues", type=Path, default=SHARED / "samples/mz10_dialogues.jsonl")
    parser.add_argument("--interviews", type=Path, default=SHARED / "samples/interviews.jsonl")
    arguments = parser.parse_args()
    extractor = OfflineExtractor(training_names(arguments.mirror))
    texts, gold = read_dialogues(arguments.dialogues)
    found = extractor.extract(texts)
    parts = {"even": slice(0, None, 2), "odd": slice(1, None, 2), "all": slice(None)}
    scores = [
        {"dialogues": name, **row}
        for name, part in parts.items()
        for row in extraction_scores(found[part], gold[part]).to_dicts()
    ]
    print(tabulate(scores, "keys", floatfmt=".3f"), end="\n\n")
    interviews = [row["text"] for row in read_lines(arguments.interviews)]
    speeds = [
        (language, turns_a_second(extractor, some), turns_a_second(extractor, ["\n".join(some)]))
        for language, some in (("Chinese", texts), ("English", interviews))
    ]
    print(tabulate(speeds, ["turns a second", "as they are", "joined into one record"]))


if __name__ == "__main__":
    main()
