"""`spkgdiag serve`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from spkgdiag.cli.model_options import CacheDir, ConfigFile, Folder

WORKERS = 2 if (os.cpu_count() or 1) < 4 else 4


def serve(
    model: Folder,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    host: Annotated[
        str, typer.Option(help="Any but this machine's own needs a token in SPKGDIAG_TOKEN.")
    ] = "127.0.0.1",
    workers: Annotated[int, typer.Option(min=2, max=64, help="Each holds the model.")] = WORKERS,
    cache_dir: CacheDir = Path("cache"),
    configfile: ConfigFile = None,
) -> None:
    """Offer a model as a page for clinicians, and as an HTTP API."""
    from spkgdiag.server.forking import start_importing
    from spkgdiag.server.source import ModelSource

    start_importing()
    from spkgdiag.server.listening import listen  # Meanwhile.

    listen(ModelSource(model, cache_dir, configfile), host, port, workers)
