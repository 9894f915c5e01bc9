"""The examples in docstrings and in the manual."""

import doctest
import importlib

import pytest

from spkgdiag import Diagnoser
from spkgdiag.common.plugins import PACKAGE
from tests.cohorts import ROOT
from tests.diagnoser.conftest import LABELS, TEXTS

MODULES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
    for path in sorted(PACKAGE.rglob("*.py"))
    if ">>> " in path.read_text()
]
GIVEN = {"Diagnoser": Diagnoser, "texts": TEXTS, "labels": LABELS}


@pytest.mark.parametrize("name", MODULES)
def test_a_docstring_s_examples_run(name):
    result = doctest.testmod(importlib.import_module(name), extraglobs=GIVEN)
    assert result.attempted
    assert not result.failed


def test_the_page_on_python_runs():
    result = doctest.testfile(str(ROOT / "docs/python.md"), False, globs=GIVEN)
    assert result.attempted
    assert not result.failed
