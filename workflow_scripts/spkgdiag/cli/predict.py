"""`spkgdiag predict`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import spkgdiag
from spkgdiag.cli.display import DISCLAIMER, SHOWN, prediction_lines, show
from spkgdiag.cli.model_options import CacheDir, ConfigFile, Extras, Folder, Symptoms, Text, by_name
from spkgdiag.cli.options import Encoding, Sheet
from spkgdiag.common.errors import InputError


def predict(
    model: Folder,
    file: Annotated[Path | None, typer.Argument(help="A table, a transcript or a folder.")] = None,
    text: Text = None,
    symptoms: Symptoms = None,
    extras: Extras = None,
    text_column: Annotated[str | None, typer.Option(metavar="COL", help="FILE's text.")] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    json: Annotated[bool, typer.Option("--json", help="Print a line of JSON a record.")] = False,
    reasons: Annotated[bool, typer.Option(help="Weigh each input, which takes longer.")] = True,
    top: Annotated[int | None, typer.Option(min=1, help="Only so many diagnoses.")] = None,
    cache_dir: CacheDir = Path("cache"),
    configfile: ConfigFile = None,
) -> None:
    """Rank a patient's diagnoses, and say why."""
    if (file is None) == (text is None and not symptoms) or (file and extras):
        raise InputError("Give either a FILE, or one patient by --text or --symptoms.")
    named = by_name(extras)
    loaded = spkgdiag.load(model, cache_dir, configfile)
    top = top or (None if json else SHOWN)
    if file:
        predictions = loaded.predict_file(
            file, text_column=text_column, sheet=sheet, encoding=encoding, reasons=reasons, top=top
        )
    else:
        one = loaded.predict(text, symptoms=symptoms, extras=named, reasons=reasons, top=top)
        predictions = iter([one])
    if json:
        from msgspec.json import encode

        sys.stdout.buffer.writelines(encode(each) + b"\n" for each in predictions)
    else:
        for prediction in predictions:
            show(*([f"Record {prediction.id}"] if file else []), *prediction_lines(prediction), "")
        show(DISCLAIMER)
