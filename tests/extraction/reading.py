"""Extraction as the commands do it, markup and all."""

from pathlib import Path

from spkgdiag.extraction.preprocessor import Preprocessor
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.records.schema import record_table

PREPROCESSOR = Preprocessor(ExtractionSettings("offline", None))
SIGNS = {"present": "", "absent": "-", "uncertain": "?"}


def findings_of(*texts):
    return PREPROCESSOR.extract(record_table({"text": text} for text in texts), Path()).to_list()


def as_trained(text):
    return PREPROCESSOR.transform(record_table([{"text": text}]), Path()).row(0, named=True)


def brief(findings):
    """`name` is present, `-name` absent and `?name` uncertain."""
    return ", ".join(SIGNS[found["status"]] + found["symptom"] for found in findings)
