"""What was found, in sentences that follow from the tables."""

from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from spkgdiag.reporting.audit import some
from spkgdiag.reporting.comparisons import against_best_baseline
from spkgdiag.reporting.label_curve import TITLES
from spkgdiag.reporting.tables import published

SIGNIFICANT = 0.05
FEW_LABELS = 5


def conclusions(tables: Mapping[str, pl.DataFrame], key: str) -> list[str]:
    """`key` is the recipe that the report is about."""
    sentences = [
        " ".join(_on_test_records(row, tables))
        for row in tables["statistics"].filter(key=key).iter_rows(named=True)
    ]
    if "table1" in tables:
        sentences += _against_the_paper(tables["statistics"])
    if "crossvalidation" in tables:
        sentences += _in_cross_validation(tables["crossvalidation"])
    if "label_curve" in tables:
        sentences += _with_few_labels(tables["label_curve"])
    if "ablation" in tables:
        graph, none = (_accuracies(tables["ablation"], key) for key in ("mpnn_2_hops", "no_graph"))
        sentences.append(
            "With the paper's inputs, message passing changes test accuracy by "
            f"{_gaps(graph, none)} against the same network with no graph."
        )
    return sentences


def _on_test_records(row: dict[str, Any], tables: Mapping[str, pl.DataFrame]) -> Iterator[str]:
    dataset, method = row["dataset"], row["method"]
    commonest = tables["table5"].filter(dataset=dataset).row(0, named=True)
    yield (
        f"{dataset}: {method} is right on {row['accuracy']:.1%} of {row['n_test']:,} test records "
        f"(95% interval {row['ci_low']:.1%} to {row['ci_high']:.1%}), with a macro-F1 of "
        f"{row['macro_f1']:.2f}. Always naming the majority class, {commonest['disease']}, is "
        f"right on {commonest['test'] / row['n_test']:.1%}."
    )
    recall = tables["class_recall"].filter(dataset=dataset, key=row["key"])
    if missed := recall.filter(recall=0).sort("n_test", descending=True)["label"].to_list():
        yield f"It always misses {len(missed)} of the {len(recall)} classes: {some(missed)}."
    if weak := recall.filter(pl.col("recall").is_between(0, 0.5, "none"))["label"].to_list():
        yield f"It misses most test records of {some(weak)}."
    if row["best_baseline"]:
        sure = "more than" if row["p_value"] < SIGNIFICANT else "within"
        yield (
            f"Its accuracy is {_points(row['difference'])} points against the best baseline, "
            f"{row['best_baseline']}, which is {sure} the noise."
        )
    if "table2" in tables and len(
        saved := tables["table2"].filter(pl.col("declined") > 0, dataset=dataset)
    ):
        yield (
            f"The saved model declines {saved['declined'][0]:.1%} of the test records, for want of "
            f"evidence. With those counted as wrong, it is right on {saved['accuracy'][0]:.1%}."
        )


def _against_the_paper(statistics: pl.DataFrame) -> Iterator[str]:
    theirs, titles = published("SPKGDiag"), dict(statistics.select("key", "method").rows())
    for key in ("paper", "tuned"):
        if gaps := _gaps(_accuracies(statistics, key), theirs):
            yield f"Against the paper's published accuracy, {titles[key]} is at {gaps}."


def _in_cross_validation(table: pl.DataFrame) -> Iterator[str]:
    if len(best := against_best_baseline(table)):
        yield (
            "In cross-validation on training records, the tuned recipe's mean lead over each "
            f"dataset's best baseline is {_points(best['tuned_lead'].to_numpy().mean())} points. "
            f"{_beyond_noise(best, 'It is ahead', 'It is behind')}"
        )
    graph = table.filter(key="without_graph")
    yield (
        f"In the tuned recipe the graph is worth {_points(graph['tuned_lead'].to_numpy().mean())} "
        f"points on average. {_beyond_noise(graph, 'It helps', 'It harms')}"
    )


def _with_few_labels(table: pl.DataFrame) -> Iterator[str]:
    size = min(table["labels_a_class"], key=lambda each: abs(each - FEW_LABELS))
    point = table.filter(labels_a_class=size, chosen=False)
    for key, rival in (
        ("baseline", "the best baseline"),
        ("without_graph", "itself with no graph"),
    ):
        rows = point.filter(method=TITLES[key]).select("dataset", "tuned_lead", "margin").rows()
        leads = (f"{_points(lead)} ± {100 * margin:.1f} on {name}" for name, lead, margin in rows)
        yield (
            f"With {size} random labels a class and the other records unlabelled, the tuned "
            f"recipe's lead over {rival}, in points, is {', '.join(leads)}."
        )


def _beyond_noise(rows: pl.DataFrame, better: str, worse: str) -> str:
    sure, lead = rows.filter(pl.col("p_value") < SIGNIFICANT), pl.col("tuned_lead")
    sides = ((better, sure.filter(lead > 0)), (worse, sure.filter(lead < 0)))
    said = (
        f"{words} by more than the noise on {', '.join(on['dataset'])}."
        for words, on in sides
        if len(on)
    )
    return " ".join(said) or "On every dataset that is within the noise."


def _accuracies(table: pl.DataFrame, key: str) -> dict[str, float]:
    own = table.filter(key=key).group_by("dataset", maintain_order=True)
    return dict(own.agg(pl.mean("accuracy")).rows())


def _gaps(ours: Mapping[str, float], theirs: Mapping[str, float]) -> str:
    both = (name for name in ours if name in theirs)
    return ", ".join(f"{_points(ours[name] - theirs[name])} points on {name}" for name in both)


def _points(difference: float) -> str:
    return f"{100 * difference:+z.1f}"
