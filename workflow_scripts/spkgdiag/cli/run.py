"""`spkgdiag run`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from spkgdiag.workflow.location import ROOT


def run(
    arguments: Annotated[list[str] | None, typer.Argument(help="Snakemake's arguments.")] = None,
) -> None:
    """Run the workflow in the current folder."""
    sys.exit(run_snakemake(arguments or []))


def run_snakemake(arguments: Sequence[str]) -> int:
    """Its exit status. Of a repeated option it takes the last, so `arguments` win over ours."""
    from snakemake.cli import main

    has_profile = any(argument.startswith("--profile") for argument in arguments)
    cores = [] if has_profile else ["--cores", "all"]
    ours = [*cores, "--snakefile", str(ROOT / "Snakefile")]
    try:
        main([*ours, *map(_bundled_profile, arguments)])
    except SystemExit as ending:
        return int(ending.code or 0)
    return 0


def _bundled_profile(argument: str) -> str:
    """`profiles/slurm` is ours, unless the current folder has its own."""
    is_ours = argument.startswith("profiles/") and (ROOT / argument).is_dir()
    return str(ROOT / argument) if is_ours and not Path(argument).exists() else argument
