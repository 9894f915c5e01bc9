"""How well extracted findings agree with a dataset's annotations."""

import polars as pl

from spkgdiag.records.findings import flatten, last_words

_MATCHES = {"symptom": ["record", "symptom"], "symptom and status": ["record", "symptom", "status"]}


def extraction_scores(found: pl.Series, annotated: pl.Series) -> pl.DataFrame:
    """Micro scores, a row for each kind of `match`, over the records that have annotations."""
    scored = annotated.is_not_null()
    ours, theirs = (last_words(flatten(findings.filter(scored))) for findings in (found, annotated))
    rows = []
    for match, columns in _MATCHES.items():
        agreed = len(ours.join(theirs, on=columns))
        rows.append(
            {
                "match": match,
                "precision": agreed / max(len(ours), 1),
                "recall": agreed / max(len(theirs), 1),
                "f1": 2 * agreed / max(len(ours) + len(theirs), 1),
                "records": scored.sum(),
            }
        )
    return pl.DataFrame(rows)
