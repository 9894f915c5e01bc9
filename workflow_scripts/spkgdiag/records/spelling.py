"""One spelling for what people type in several ways."""

import re
import unicodedata
from functools import partial

import polars as pl

PLACEHOLDERS = ("", "-", "--", "na", "n/a", "#n/a", "nan", "null", "none", "nil", "无")
"""What is typed in a cell that has nothing to say, folded."""
_NOBODY = (*PLACEHOLDERS, "unknown", "?", "anonymous", "redacted", "[redacted]")
_DAMAGE = r"&#?\w+;|\x1b\[|[Â-ô√‚][\x80-\xbfÄŒœŠšŽžŸƒˆ˜\u2013-\u2122]"
"""What HTML's and terminals' escapes look like, or UTF-8 that was once read as something else."""


def mended(cells: pl.Series) -> pl.Series:
    if not (is_damaged := cells.str.contains(_DAMAGE)).any():
        return cells
    from ftfy import fix_text

    damaged = cells.filter(is_damaged).unique()
    whole = partial(fix_text, unescape_html=True, uncurl_quotes=False, fix_character_width=False)
    return cells.replace(damaged, list(map(whole, damaged)))


def folded(cells: pl.Expr) -> pl.Expr:
    """Without differences of case, spacing, underscores or Unicode form."""
    plain = cells.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\p{Cf}", "")
    return plain.str.replace_all(r"[\s_]+", " ").str.strip_chars()


def fold(cells: pl.Series) -> pl.Series:
    """`folded`, working on each distinct cell once."""
    distinct = cells.drop_nulls().unique()
    spelt = pl.select(folded(pl.lit(distinct))).to_series()
    return cells.replace(distinct, spelt)


def fold_few(cells: list[str]) -> list[str]:
    """`folded`. Plain numbers and words, which it leaves alone, are spared its query."""
    if re.fullmatch(r"[a-z0-9.,/-]*", "".join(cells)):
        return cells
    return pl.select(folded(pl.lit(pl.Series(cells)))).to_series().to_list()


def extra_inputs(column: str, cells: pl.Series) -> pl.Series:
    """Each cell as `column=value`, or null where it has nothing to say."""
    return f"{name_key(column)}=" + fold(cells).replace(PLACEHOLDERS, None)


def name_key(name: str) -> str:
    """What `Patient ID`, `patient_id` and `PatientId` have in common."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"[\s_\-.:*\ufeff\u200b]+", "", plain)


def patient_keys(patients: pl.Series) -> pl.Series:
    """Null where the cell identifies nobody. A spreadsheet may have turned 12 into 12.0."""
    return fold(patients).replace(_NOBODY, None).str.replace(r"^(\d+)\.0$", "$1")


def class_keys(labels: pl.Series) -> pl.Series:
    """A spreadsheet turns class 2 into 2.0. Among codes such as 250.0 and 007, zeros matter."""
    keys = fold(labels).str.strip_chars_end(".。")
    are_small = keys.str.contains(r"^(0|[1-9]\d?)([.,]0+)?$").all()
    return keys.str.replace(r"[.,]0+$", "") if are_small else keys


def numeric_class_notes(labels: pl.Series) -> list[str]:
    """What became of labels that are one number, written in several ways."""
    table = pl.DataFrame({"typed": labels, "key": class_keys(labels)}).unique().sort("typed")
    number = pl.col("typed").str.replace(",", ".").cast(pl.Float64, strict=False)
    alike = table.group_by(number=number, maintain_order=True).agg(
        "typed", pl.col("key").n_unique()
    )
    twins = alike.drop_nulls("number").filter(pl.col("typed").list.len() > 1)
    return [
        f"the labels {' and '.join(typed)} are "
        + ("one class" if keys == 1 else "different classes; if they are one, write them alike")
        for _, typed, keys in twins.head(5).rows()
    ]


def class_names(labels: pl.Series, training: pl.Series) -> pl.Series:
    """Each label as its class is most often spelt in training."""
    typed = labels.str.normalize("NFC").str.replace_all(r"\s+", " ")
    table = pl.DataFrame({"key": class_keys(labels), "name": typed, "training": training})
    uses = table.group_by("key", "name").agg(pl.col("training").sum())
    usual = uses.sort("training", "name", descending=[True, False]).unique("key", keep="first")
    return table["key"].replace(usual["key"], usual["name"])
