"""One spelling for what people type in several ways."""

import re
import unicodedata

import polars as pl

PLACEHOLDERS = ("", "-", "--", "na", "n/a", "#n/a", "nan", "null", "none", "nil", "无")
"""What is typed in a cell that has nothing to say, folded."""
_DENIAL = re.compile(r"(?:no|not|without|denies|không) +(.+)|(?:没有|无|不)(.+)", re.IGNORECASE)


def denied_in(wording: str) -> str | None:
    """What a wording such as "no fever" denies."""
    denial = _DENIAL.fullmatch(wording)
    return denial[1] or denial[2] if denial else None


def folded(cells: pl.Expr) -> pl.Expr:
    """Without differences of case, spacing, underscores or Unicode form."""
    plain = cells.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\p{Cf}", "")
    return plain.str.replace_all(r"[\s_]+", " ").str.strip_chars()


def fold(cells: pl.Series) -> pl.Series:
    """`folded`, working on each distinct cell once."""
    distinct = cells.drop_nulls().unique()
    spelt = pl.select(folded(pl.lit(distinct))).to_series()
    return cells.replace(distinct, spelt)


def extra_inputs(column: str, cells: pl.Series) -> pl.Series:
    """Each cell as `column=value`, or null where it has nothing to say."""
    return f"{fold(pl.Series([column]))[0]}=" + fold(cells).replace(PLACEHOLDERS, None)


def name_key(name: str) -> str:
    """What `Patient ID`, `patient_id` and `PatientId` have in common."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"[\s_\-.:*\ufeff\u200b]+", "", plain)


def class_keys(labels: pl.Series) -> pl.Series:
    return fold(labels).str.strip_chars_end(".。")


def class_names(labels: pl.Series, training: pl.Series) -> pl.Series:
    """Each label as its class is most often spelt in training."""
    typed = labels.str.normalize("NFC").str.replace_all(r"\s+", " ")
    table = pl.DataFrame({"key": class_keys(labels), "name": typed, "training": training})
    uses = table.group_by("key", "name").agg(pl.col("training").sum())
    usual = uses.sort("training", "name", descending=[True, False]).unique("key", keep="first")
    return table["key"].replace(usual["key"], usual["name"])
