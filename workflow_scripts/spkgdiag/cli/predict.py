"""`spkgdiag predict`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import spkgdiag
from spkgdiag.cli.display import DISCLAIMER, prediction_lines, show
from spkgdiag.cli.model_options import CacheDir, ConfigFile, Folder, Symptoms, Text
from spkgdiag.cli.options import Encoding, Sheet
from spkgdiag.common.errors import InputError


def predict(
    model: Folder,
    file: Annotated[Path | None, typer.Argument(help="A table, a transcript or a folder.")] = None,
    text: Text = None,
    symptoms: Symptoms = None,
    extras: Annotated[
        list[str] | None, typer.Option(metavar="COL=VALUE", help="Further inputs, such as sex=f.")
    ] = None,
    text_column: Annotated[str | None, typer.Option(metavar="COL", help="FILE's text.")] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    json: Annotated[bool, typer.Option("--json", help="Print a line of JSON a record.")] = False,
    reasons: Annotated[bool, typer.Option(help="Weigh each finding, which takes longer.")] = True,
    cache_dir: CacheDir = Path("cache"),
    configfile: ConfigFile = None,
) -> None:
    """Rank a patient's diagnoses, and say why."""
    if (file is None) == (text is None and not symptoms) or (file and extras):
        raise InputError("Give either a FILE, or one patient by --text or --symptoms.")
    if any("=" not in pair for pair in extras or []):
        raise InputError("Write each of --extras as COL=VALUE, such as sex=f.")
    loaded = spkgdiag.load(model, cache_dir, configfile)
    if file:
        predictions = loaded.predict_file(
            file, text_column=text_column, sheet=sheet, encoding=encoding, reasons=reasons
        )
    else:
        named = dict(pair.split("=", 1) for pair in extras or [])
        predictions = iter([loaded.predict(text, symptoms=symptoms, extras=named, reasons=reasons)])
    if json:
        from msgspec.json import encode

        sys.stdout.buffer.writelines(encode(each) + b"\n" for each in predictions)
    else:
        for prediction in predictions:
            show(*([f"Record {prediction.id}"] if file else []), *prediction_lines(prediction), "")
        show(DISCLAIMER)
