"""A digest of the code behind a job, since Snakemake doesn't see what a script imports."""

import ast
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]


def code_digest(script: Path) -> str:
    """Changes with the content of the script, the modules it uses, and data beside those."""
    modules = modules_used(script)
    data = {file for module in modules for file in _data_files(module.parent)}
    digests = sorted(_digest(file) for file in {script, *modules, *data})
    return hashlib.sha256(b"".join(digests)).hexdigest()


def job_digest(script: Path, inputs: Iterable[Path], settings: object) -> str:
    """Changes with a job's code, its inputs' content and its settings."""
    digest = hashlib.sha256(f"{code_digest(script)}{settings!r}".encode())
    for file in inputs:
        digest.update(_digest(file))
    return digest.hexdigest()[:32]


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
    for node in ast.walk(ast.parse(file.read_bytes(), file)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    ours = (name.split(".") for name in names if name.startswith(f"{PACKAGE.name}."))
    paths = (PACKAGE.parent.joinpath(*parts).with_suffix(".py") for parts in ours)
    return {path for path in paths if path.is_file()}


@cache
def _data_files(folder: Path) -> list[Path]:
    return [
        file for pattern in ("*.csv", "*.html", "*.tsv", "*.txt") for file in folder.rglob(pattern)
    ]


@cache
def _digest(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()
