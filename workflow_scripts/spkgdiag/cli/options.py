"""Options of every command that reads a file."""

from typing import Annotated, Any

import typer

Sheet = Annotated[str | None, typer.Option(help="A workbook's sheet.")]
Encoding = Annotated[str | None, typer.Option(help="A text file's, such as gbk or mac_roman.")]


def column(role: str) -> Any:
    return typer.Option(metavar="COL", help=role)
