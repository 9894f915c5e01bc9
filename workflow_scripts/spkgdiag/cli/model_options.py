"""What `predict` and `ask` share."""

from pathlib import Path
from typing import Annotated

import typer

Folder = Annotated[Path, typer.Argument(help="The model's folder: results/DATASET/model.")]
Text = Annotated[str | None, typer.Option(help="A sentence or a dialogue.")]
Symptoms = Annotated[
    list[str] | None, typer.Option(metavar="LIST", help="Such as 'cough, headache, no fever'.")
]
CacheDir = Annotated[Path, typer.Option(help="For a chat model's replies.")]
ConfigFile = Annotated[
    Path | None, typer.Option(help="Names the chat model or the plugins that the model needs.")
]
