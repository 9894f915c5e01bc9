"""Digests of what a job rests on. Snakemake doesn't see what a script imports, and it trusts the
dates of files."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from spkgdiag.common.digests import content_digest
from spkgdiag.common.plugins import PACKAGE

_digest = cache(content_digest)


@cache
def code_digest(*scripts: Path) -> str:
    """Changes with the content of the scripts, the modules they use, and data beside those."""
    modules = {module for script in scripts for module in modules_used(script)}
    data = {file for module in modules for file in _data_files(module.parent)}
    digests = sorted(_digest(file) for file in {*scripts, *modules, *data})
    return hashlib.sha256("".join(digests).encode()).hexdigest()


def files_digest(files: Iterable[Path]) -> str:
    """Changes with the files' names and content, whatever their dates."""
    stamps = (f"{file}\0{_digest(file)}" for file in files)
    return hashlib.sha256(repr(list(stamps)).encode()).hexdigest()[:32]


def history_marker() -> Path:
    """A file as old as Snakemake's record of params. If that is lost, what depends on it reruns."""
    marker = Path(".snakemake/history_began")
    if not marker.exists():
        marker.touch()
    return marker


def job_digest(scripts: Iterable[Path], inputs: Iterable[Path], settings: object) -> str:
    """Changes with a job's code, its inputs' content and its settings."""
    parts = code_digest(*scripts), settings, files_digest(inputs)
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def modules_used(script: Path) -> set[Path]:
    found: set[Path] = set()
    fresh = _imports(script)
    while fresh:
        found |= fresh
        fresh = {module for importer in fresh for module in _imports(importer)} - found
    return found


@cache
def _imports(file: Path) -> set[Path]:
    """The library's modules that a file imports, at its top or inside a function."""
    names = []
    for node in _statements(ast.parse(file.read_bytes(), file)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    ours = (name.split(".") for name in names if name.startswith(f"{PACKAGE.name}."))
    paths = (PACKAGE.parent.joinpath(*parts).with_suffix(".py") for parts in ours)
    return {path for path in paths if path.is_file()}


def _statements(parent: ast.AST) -> Iterator[ast.AST]:
    """Those that can run, at any depth."""
    for node in ast.iter_child_nodes(parent):
        is_for_types = isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING"
        if not (isinstance(node, ast.expr) or is_for_types):
            yield node
            yield from _statements(node)


@cache
def _data_files(folder: Path) -> list[Path]:
    return [
        file for pattern in ("*.csv", "*.html", "*.tsv", "*.txt") for file in folder.rglob(pattern)
    ]
