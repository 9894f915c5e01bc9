"""`spkgdiag evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

import spkgdiag
from spkgdiag.cli.display import DISCLAIMER, show
from spkgdiag.cli.model_options import CacheDir, ConfigFile, Folder
from spkgdiag.cli.options import Encoding, Sheet, column
from spkgdiag.common.errors import InputError
from spkgdiag.common.files import writing
from spkgdiag.common.terminal import printable
from spkgdiag.records.settings import DatasetSettings


def evaluate(
    model: Folder,
    file: Annotated[Path, typer.Argument(help="A labelled table, or a folder of transcripts.")],
    by: Annotated[list[str] | None, column("Subgroups, such as sex or age.")] = None,
    label: Annotated[list[str] | None, column("The diagnoses, if not as in training.")] = None,
    text_column: Annotated[str | None, column("FILE's text.")] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
    page: Annotated[Path | None, typer.Option(help="Else results/evaluation_FILE.html.")] = None,
    cache_dir: CacheDir = Path("cache"),
    configfile: ConfigFile = None,
) -> None:
    """Score a saved model on a labelled file, overall and by subgroup."""
    from msgspec.json import encode
    from tabulate import tabulate

    from spkgdiag.records.new_files import read_labelled
    from spkgdiag.reporting.assessment import assess
    from spkgdiag.reporting.evaluation import evaluation, score_table
    from spkgdiag.reporting.evaluation_page import evaluation_page, summary

    page = page or Path("results", f"evaluation_{file.resolve().stem}.html")
    if page.suffix != ".html":
        raise InputError(f"The page is {page}. Give --page a name that ends in .html.")
    loaded = spkgdiag.load(model, cache_dir, configfile)
    known, aim = loaded.classifier.patients, loaded.calibration.coverage
    given = DatasetSettings(
        file, None, tuple(label or ()), text_column, sheet=sheet, encoding=encoding
    )
    dataset, subgroups = read_labelled(given, loaded.columns, known.diseases, by or ())
    records = dataset.reported().records
    blocks = (scored for _, scored in loaded.scored(loaded.read(records), reasons=False))
    assessed = assess(blocks, known, records).with_columns(records["group"])
    scores = evaluation(assessed, subgroups)
    html = evaluation_page(f"{model} on {file.name}", scores, assessed, aim, dataset.notes)
    with writing(page) as draft:
        draft.write_text(html, "utf-8")
    if json:
        print(encode(scores).decode())
        return
    table = score_table(scores)
    rows = [(printable(name), *cells) for name, *cells in table.rows()]
    show(*summary(scores, aim), "", *tabulate(rows, table.columns, floatfmt=".3f").splitlines())
    show("", f"Page: {page}", DISCLAIMER)
