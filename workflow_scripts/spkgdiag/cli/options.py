"""Options of the commands that read a file."""

from pathlib import Path
from typing import Annotated, Any

import typer

from spkgdiag.records.settings import RollUp

Sheet = Annotated[str | None, typer.Option(help="A workbook's sheet.")]
Encoding = Annotated[str | None, typer.Option(help="A text file's, such as gbk or mac_roman.")]


def column(role: str) -> Any:
    return typer.Option(metavar="COL", help=role)


Records = Annotated[Path, typer.Argument(help="A table, or a folder of transcripts.")]
Label = Annotated[list[str] | None, column("The diagnoses, the main one first.")]
Text = Annotated[str | None, column("Free text or a dialogue.")]
Symptoms = Annotated[list[str] | None, column("Symptom lists, slots or 0/1 columns.")]
Id = Annotated[str | None, column("The record's id.")]
Extras = Annotated[list[str] | None, column("Further inputs, such as age or sex.")]
Grouping = Annotated[RollUp | None, typer.Option(help="Group ICD codes.")]
Lexicon = Annotated[Path | None, typer.Option(help="Symptom names, one a line.")]
LabelSheets = Annotated[
    list[Path] | None, typer.Option(metavar="SHEET", help="Sheets from to-label, filled in.")
]
