"""`spkgdiag to-label`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from spkgdiag.cli.options import (
    Encoding,
    Extras,
    Grouping,
    Id,
    Label,
    LabelSheets,
    Lexicon,
    Records,
    Sheet,
    Symptoms,
    Text,
    column,
)
from spkgdiag.common.errors import InputError
from spkgdiag.common.terminal import printable
from spkgdiag.records.settings import DatasetSettings

logger = logging.getLogger(__name__)


def to_label(
    file: Records,
    count: Annotated[int, typer.Option(min=1, help="How many records to name.")],
    out: Annotated[Path | None, typer.Option(help="Also write a CSV sheet to fill in.")] = None,
    label: Label = None,
    labels: LabelSheets = None,
    text: Text = None,
    symptoms: Symptoms = None,
    id: Id = None,
    patient: Annotated[str | None, column("The patient's id.")] = None,
    date: Annotated[str | None, column("Orders a patient's visits.")] = None,
    extras: Extras = None,
    roll_up: Grouping = None,
    lexicon: Lexicon = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    configfile: Annotated[Path | None, typer.Option(help="May name an LLM or encoder.")] = None,
) -> None:
    """Print the ids of the records that most deserve a diagnosis."""
    from spkgdiag.extraction.preprocessor import read_lexicon
    from spkgdiag.records.label_sheets import refuse_unfit_sheet, save_sheet
    from spkgdiag.records.user_files import read_to_label
    from spkgdiag.workflow.config import load_config
    from spkgdiag.workflow.labelling import records_to_label

    if out:
        refuse_unfit_sheet(out)
    settings = DatasetSettings(
        file,
        label=tuple(label or ()),
        label_sheets=tuple(labels or ()),
        text=text,
        symptoms=tuple(symptoms or ()),
        id=id,
        patient=patient,
        date=date,
        extras=tuple(extras or ()),
        roll_up=roll_up,
        sheet=sheet,
        encoding=encoding,
    )
    config, names = load_config(configfile), read_lexicon(lexicon)
    records = read_to_label(settings).reported().records
    if not records["label"].has_nulls():
        raise InputError(f"Every record of {file} has a diagnosis. Add some that have none.")
    chosen = records_to_label(records, count, config, lexicon=names)
    if out:
        save_sheet(out, chosen)
        logger.info("fill in the diagnoses in %s, and give it to train with --labels", out)
    print(*map(printable, chosen["id"]), sep="\n")
