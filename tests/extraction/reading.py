"""Extraction as the commands do it, markup and all."""

from pathlib import Path

from spkgdiag.extraction.reader import Reader
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.records.schema import record_table

READER = Reader(ExtractionSettings("offline", None))
SIGNS = {"present": "", "absent": "-", "uncertain": "?"}


def findings_of(*texts):
    return READER.extract(record_table({"text": text} for text in texts), Path()).to_list()


def as_trained(text):
    return READER.read(record_table([{"text": text}]), Path()).row(0, named=True)


def brief(findings):
    """`name` is present, `-name` absent and `?name` uncertain."""
    return ", ".join(SIGNS[found["status"]] + found["symptom"] for found in findings)
