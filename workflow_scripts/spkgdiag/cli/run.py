"""`spkgdiag run`."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from spkgdiag.workflow.location import ROOT


def run(
    arguments: Annotated[list[str] | None, typer.Argument(help="Snakemake's arguments.")] = None,
) -> None:
    """Run the workflow in the current folder."""
    start_snakemake(arguments or [])


def start_snakemake(arguments: Sequence[str], options: Sequence[str] = ()) -> NoReturn:
    """Become Snakemake. Of a repeated option it takes the last, so `arguments` win over ours."""
    has_profile = any(argument.startswith("--profile") for argument in arguments)
    cores = [] if has_profile else ["--cores", "all"]
    ours = [*options, *cores, "--snakefile", str(ROOT / "Snakefile")]
    os.execv(
        sys.executable,
        [sys.executable, "-m", "snakemake", *ours, *map(_bundled_profile, arguments)],
    )


def _bundled_profile(argument: str) -> str:
    """`profiles/slurm` is ours, unless the current folder has its own."""
    is_ours = argument.startswith("profiles/") and (ROOT / argument).is_dir()
    return str(ROOT / argument) if is_ours and not Path(argument).exists() else argument
