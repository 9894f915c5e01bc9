"""ICD-9 and ICD-10 codes, rolled up to their category or chapter."""

from bisect import bisect_right

import polars as pl

from spkgdiag.records.settings import RollUp

_LETTERED = r"E\d{3}[.,]\d|[A-Z]\d[\dA-Z](?:[.,]?[\dA-Z]{1,4})?"
_CODE = rf"{_LETTERED}|\d{{3,5}}(?:[.,]\d\d?)?|\d\d?[.,]\d\d?"
BARE_CODE = rf"(?i)^(?:{_CODE})$"
_PLACES = rf"^({_CODE})(?:$|[^\w.]|\.\W)", rf"[(\[]({_CODE})[)\]]", rf"[-–:] ({_CODE})$"
"""Before the name, in brackets, or after it."""
_ICD9_LETTERED = r"^(V\d\d|E[089]\d\d)"
"""Both revisions have codes that start so."""

_ICD9_CHAPTERS = (
    "001-139 Infections", "140-239 Neoplasms", "240-279 Endocrine, metabolic and immune",
    "280-289 Blood", "290-319 Mental disorders", "320-389 Nervous system and sense organs",
    "390-459 Circulatory system", "460-519 Respiratory system", "520-579 Digestive system",
    "580-629 Genitourinary system", "630-679 Pregnancy and childbirth", "680-709 Skin",
    "710-739 Musculoskeletal system", "740-759 Congenital anomalies", "760-779 Perinatal period",
    "780-799 Symptoms and signs", "800-999 Injury and poisoning", "E000-E999 External causes",
    "V01-V91 Contact with health services",
)  # fmt: skip
_ICD10_CHAPTERS = (
    "A00-B99 Infections", "C00-D49 Neoplasms", "D50-D89 Blood and immune",
    "E00-E90 Endocrine and metabolic", "F00-F99 Mental disorders", "G00-G99 Nervous system",
    "H00-H59 Eye", "H60-H95 Ear", "I00-I99 Circulatory system", "J00-J99 Respiratory system",
    "K00-K95 Digestive system", "L00-L99 Skin", "M00-M99 Musculoskeletal system",
    "N00-N99 Genitourinary system", "O00-O9A Pregnancy and childbirth",
    "P00-P96 Perinatal period", "Q00-Q99 Congenital anomalies", "R00-R99 Symptoms and signs",
    "S00-T98 Injury and poisoning", "U00-U99 Special purposes", "V00-Y99 External causes",
    "Z00-Z99 Contact with health services",
)  # fmt: skip


def rolled_up(names: pl.Series, level: RollUp) -> list[str | None]:
    """None for a name that has no code.

    >>> rolled_up(pl.Series(["J18.9 Pneumonia", "Asthma (j45909)", "flu"]), "category")
    ['J18', 'J45', None]
    """
    upper = names.str.to_uppercase()
    codes = pl.select(pl.coalesce(upper.str.extract(place) for place in _PLACES)).to_series()
    is_numeric, is_shared = codes.str.contains(r"^\d"), codes.str.contains(_ICD9_LETTERED)
    is_shared &= ~codes.str.contains(r"^E\d\d[.,]").fill_null(False)
    mostly_icd9 = is_numeric.sum() > (~is_numeric & ~is_shared).sum()
    are_icd9 = is_numeric | (is_shared & mostly_icd9)
    pairs = zip(codes, are_icd9, strict=True)
    return [code and _rolled_up(code, is_icd9, level) for code, is_icd9 in pairs]


def _rolled_up(code: str, is_icd9: bool, level: RollUp) -> str:
    # A spreadsheet turns 038.9 into 38.9.
    stem = code.replace(",", ".").partition(".")[0].zfill(3)
    category = stem[: 4 if is_icd9 and stem[0] == "E" else 3]
    if level == "category":
        return category
    chapters = _ICD9_CHAPTERS if is_icd9 else _ICD10_CHAPTERS
    return chapters[max(bisect_right(chapters, category, key=lambda name: name[:3]) - 1, 0)]
