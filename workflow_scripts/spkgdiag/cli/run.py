"""`spkgdiag run`."""

import os
import sys
from typing import Annotated

import typer

from spkgdiag.workflow.location import ROOT


def run(
    arguments: Annotated[list[str] | None, typer.Argument(help="Snakemake's arguments.")] = None,
) -> None:
    """Run the workflow in the current folder."""
    # Snakemake takes the last --cores, so the user's wins.
    options = ["--cores", "all", "--snakefile", str(ROOT / "Snakefile"), *(arguments or [])]
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *options])
