"""What the commands that use a model share."""

from pathlib import Path
from typing import Annotated

import typer

from spkgdiag.common.errors import InputError

Folder = Annotated[Path, typer.Argument(help="The model's folder: results/DATASET/model.")]
Text = Annotated[str | None, typer.Option(help="A sentence or a dialogue.")]
Symptoms = Annotated[
    list[str] | None, typer.Option(metavar="LIST", help="Such as 'cough, headache, no fever'.")
]
Extras = Annotated[
    list[str] | None, typer.Option(metavar="COL=VALUE", help="Further inputs, such as age=40.")
]
CacheDir = Annotated[Path, typer.Option(help="For a chat model's replies.")]
ConfigFile = Annotated[
    Path | None, typer.Option(help="Names the chat model or the plugins that the model needs.")
]


def by_name(extras: list[str] | None) -> dict[str, str]:
    if any("=" not in pair for pair in extras or []):
        raise InputError("Write each of --extras as COL=VALUE, such as sex=f.")
    return dict(pair.split("=", 1) for pair in extras or [])
