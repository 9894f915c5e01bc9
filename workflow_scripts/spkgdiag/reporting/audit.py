"""Checks that a score was earned: leaks, repeats across the splits, and gaps in the data."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from spkgdiag.common.privacy import MIN_PATIENTS
from spkgdiag.extraction.verdict.filter import VerdictFilter
from spkgdiag.records.findings import flatten
from spkgdiag.reporting.cut import Cut

GIVEAWAY_PRECISION = 0.95
"""A term gives a class away if this share of its records have the class,"""
GIVEAWAY_COVERAGE = 0.5
"""and this share of the class's records have the term."""
MOST_LISTED = 50
MOST_NAMED = 5
NOTABLE_SHARE = 0.05

_SPELT_WORD = r"[\p{L}\p{M}\p{N}&&\P{Han}]{2,}"


def audit(
    records: pl.DataFrame, inputs: pl.DataFrame, seen: pl.Series, verdicts: VerdictFilter
) -> dict[str, Any]:
    """`inputs` holds the `findings`, cleaned `text` and `characters_cut` of each record, and
    `seen` says of each test record whether training has its input."""
    given = records.select("group", "training", "label", "extras").with_columns(
        findings=inputs["findings"], text=inputs["text"].cast(pl.String)
    )
    report = {
        "records": {"train": given["training"].sum(), "test": (~given["training"]).sum()},
        "test_seen_in_train": seen.mean() or 0.0,
        "names_in_text": _names_left(given["text"], verdicts),
        "names_in_findings": _names_left(_symptoms_as_text(given["findings"]), verdicts),
        "giveaway_terms": _giveaways(given.filter("training").drop_nulls("label")),
        **_class_gaps(given),
        "records_without_findings": (given["findings"].list.len().fill_null(0) == 0).sum(),
        **_shortened(records["text"], inputs),
    }
    return {"warnings": list(audit_warnings(report, quoting=True)), **report}


def _symptoms_as_text(findings: pl.Series) -> pl.Series:
    return findings.list.eval(pl.element().struct.field("symptom")).list.join("\n")


def _names_left(texts: pl.Series, verdicts: VerdictFilter) -> list[dict[str, Any]]:
    counts: Counter[str] = Counter()
    for text, repeats in Counter(texts.drop_nulls()).items():
        counts.update(dict.fromkeys(verdicts.names_in(text), repeats))
    return [
        {"name": name, "records": count, "also_a_symptom": verdicts.is_symptom(name)}
        for name, count in sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    ]


def _terms(training: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
    """For each kind of input, a row for each `record` and `term` in it."""
    status = pl.col("status")
    stated = pl.when(status == "present").then("symptom")
    term = stated.otherwise(pl.format("{} ({})", "symptom", status))
    yield "finding", flatten(training["findings"]).select("record", term=term)
    text = pl.col("text").str.normalize("NFC").str.to_lowercase()
    # Chinese has no spaces, so its words are pairs of characters, at even and at odd places.
    odd_pairs = text.str.replace_all(r"\p{Han}(\p{Han}*)", " $1").str.extract_all(r"\p{Han}{2}")
    words = pl.concat_list(text.str.extract_all(rf"{_SPELT_WORD}|\p{{Han}}{{2}}"), odd_pairs)
    for kind, terms in (("extra", pl.col("extras")), ("word", words)):
        rows = training.select(term=terms).with_row_index("record")
        yield kind, rows.filter(pl.col("term").list.len() > 0).explode("term")


def _giveaways(training: pl.DataFrame) -> list[dict[str, Any]]:
    if training["label"].n_unique() < 2:
        return []
    owners = training.select("label", "group", size=pl.len().over("label")).with_row_index("record")
    share = pl.col("size") / len(training)
    counted = pl.concat(
        terms.unique().join(owners, on="record").with_columns(kind=pl.lit(kind))
        for kind, terms in _terms(training)
    )
    return (
        counted.group_by("kind", "term", "label", "size")
        .agg(records=pl.len(), groups=pl.col("group").n_unique())
        .with_columns(
            precision=pl.col("records") / pl.col("records").sum().over("kind", "term"),
            coverage=pl.col("records") / pl.col("size"),
        )
        .filter(
            pl.col("groups") >= MIN_PATIENTS,
            pl.col("coverage") >= GIVEAWAY_COVERAGE,
            pl.col("precision") >= GIVEAWAY_PRECISION,
            # Where one class is nearly everyone, any word is that precise.
            1 - pl.col("precision") <= (1 - share) / 5,
        )
        .sort("coverage", "precision", "kind", "term", descending=[True, True, False, False])
        .select("term", "kind", "label", "records", pl.col("precision", "coverage").round(3))
        .head(MOST_LISTED)
        .to_dicts()
    )


def _class_gaps(given: pl.DataFrame) -> dict[str, list[str]]:
    classes = given.drop_nulls("label").group_by("label").agg(pl.col("training").sum(), pl.len())
    gaps = {
        "classes_missing_from_train": pl.col("training") == 0,
        "classes_missing_from_test": pl.col("training") == pl.col("len"),
        "classes_with_one_record": pl.col("len") == 1,
    }
    return {name: sorted(classes.filter(gap)["label"]) for name, gap in gaps.items()}


def _shortened(before: pl.Series, inputs: pl.DataFrame) -> dict[str, Any]:
    cut, after = Cut.of(inputs), inputs["text"].cast(pl.String)
    return {
        "records_cut": cut.records,
        "text_cut": round(cut.share, 4),
        "records_emptied": ((before != after) & (after.str.strip_chars() == "")).sum(),
    }


def audit_warnings(report: dict[str, Any], quoting: bool) -> Iterator[str]:
    """Unless `quoting`, they hold none of the patients' words."""
    total = sum(report["records"].values())
    for place in ("text", "findings"):
        names = [row["name"] for row in report[f"names_in_{place}"] if not row["also_a_symptom"]]
        if names:
            yield f"Disease names are left in the {place}: {some(names)}."
    named = "'{term}' for {label}" if quoting else "a term for {label}"
    if terms := list(dict.fromkeys(named.format(**row) for row in report["giveaway_terms"])):
        yield f"Some terms nearly give a class away: {some(terms)}. Check that they are fair."
    if (seen := report["test_seen_in_train"]) >= NOTABLE_SHARE:
        yield f"{seen:.0%} of test records have the same findings or text as a training record."
    for key, sentence in (
        ("classes_missing_from_train", "have no training record, so are never predicted"),
        ("classes_missing_from_test", "have no test record, so are not scored"),
        ("classes_with_one_record", "have only one record"),
    ):
        if report[key]:
            yield f"These classes {sentence}: {some(report[key])}."
    if (blank := report["records_without_findings"]) >= max(NOTABLE_SHARE * total, 1):
        yield f"{blank} of {total} records have no findings."
    if emptied := report["records_emptied"]:
        yield f"{emptied} of {total} records have no text left once the verdict is removed."


def some(items: Sequence[str]) -> str:
    more = len(items) - MOST_NAMED
    return ", ".join(items[:MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
