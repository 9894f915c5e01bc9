"""`Diagnoser` beside scikit-learn's usual text classifier, from texts to predictions, in one run.

python benchmarks/diagnoser.py FILE [--label COL] [--text COL] [--records 2000]

Each side runs in a new process, whose time counts the imports. The embedding cache is warm.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

SPLITS = 3


def ours(cache_dir: Path) -> Any:
    from spkgdiag import Diagnoser

    return Diagnoser(seeds=[0], config={"cache_dir": cache_dir, "device": "cpu"})


def theirs(_: Path) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import make_pipeline, make_union

    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    pieces = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    # The texts are vectorised once, and not again in each fold, which favours this side.
    search = GridSearchCV(LogisticRegression(max_iter=1000), {"C": [1, 10, 100]}, cv=3)
    return make_pipeline(make_union(words, pieces), search)


def fit_and_predict(side: str, split: Path) -> None:
    texts, labels, new_texts, truth = json.loads(split.read_bytes())
    estimator, started = globals()[side](split.parent), time.perf_counter()
    calls = estimator.fit(texts, labels).predict(new_texts)
    print(json.dumps([time.perf_counter() - started, (calls == truth).mean()]))


def timed(side: str, split: Path) -> list[float]:
    started = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-W", "ignore", __file__, side, split])
    return [time.perf_counter() - started, *json.loads(output)]


def main() -> None:
    import polars as pl
    from tabulate import tabulate

    from spkgdiag.records.settings import DatasetSettings
    from spkgdiag.records.user_files import read_dataset

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--label")
    parser.add_argument("--text")
    parser.add_argument("--records", type=int, default=2000, help="at most")
    options, runs = parser.parse_args(), dict[str, list[list[float]]](theirs=[], ours=[])
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(SPLITS):
            given = options.file, None, options.label, options.text
            records = read_dataset(DatasetSettings(*given, split_seed=seed)).records.drop_nulls(
                "text"
            )
            records = records.sample(min(options.records, len(records)), seed=seed)
            sides = records.filter("training"), records.filter(~pl.col("training"))
            columns = [side[name].to_list() for side in sides for name in ("text", "label")]
            (split := Path(folder, "split.json")).write_text(json.dumps(columns))
            timed("ours", split)
            for side, own in runs.items():
                own.append(timed(side, split))
    means = {side: [*map(statistics.mean, zip(*own, strict=True))] for side, own in runs.items()}
    titles = "The whole process, s", "fit and predict, s", "Accuracy"
    rows = [(title, a, b, a / b) for title, a, b in zip(titles, *means.values(), strict=True)]
    print(tabulate(rows, ["", "scikit-learn", "Diagnoser", "Ratio"], "pipe", floatfmt=".3f"))


if __name__ == "__main__":
    if sys.argv[1:2] in (["ours"], ["theirs"]):
        fit_and_predict(sys.argv[1], Path(sys.argv[2]))
    else:
        main()
