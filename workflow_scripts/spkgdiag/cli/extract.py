"""`spkgdiag extract`."""

import json
import logging
import sys
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from spkgdiag.cli.options import Encoding, Lexicon, Sheet
from spkgdiag.common.errors import InputError


def extract(
    file: Annotated[Path, typer.Argument(help="A table, a transcript or a folder of them.")],
    text: Annotated[str | None, typer.Option(metavar="COL", help="The text's column.")] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    lexicon: Lexicon = None,
    configfile: Annotated[Path | None, typer.Option(help="May name an LLM to ask.")] = None,
    as_trained: Annotated[
        bool, typer.Option("--as-trained", help="Cut the verdict, as training does.")
    ] = False,
    label: Annotated[
        str | None, typer.Option(metavar="COL", help="With --as-trained: the diagnoses' column.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count LLM requests.")] = False,
) -> None:
    """Print each record's findings as JSON Lines. Trains nothing."""
    from spkgdiag.extraction.preprocessor import Preprocessor, read_lexicon
    from spkgdiag.records.new_files import read_unlabelled
    from spkgdiag.reporting.cut import Cut
    from spkgdiag.workflow.config import load_config

    config = load_config(configfile)
    dataset = read_unlabelled(file, text, sheet=sheet, encoding=encoding, label=label)
    records = dataset.records
    if records["text"].is_null().all() and records["findings"].is_not_null().any():
        raise InputError(f"{file} lists symptoms but has no text. Name a text column with --text.")
    dataset.reported()
    settings, names = config.extraction.in_use(), read_lexicon(lexicon)
    preprocessor = Preprocessor(settings, names)
    if as_trained and dataset.diagnoses:
        lists = dataset.diagnoses()
        labelled = records.with_columns(label=lists.list.first(), other_labels=lists)
        preprocessor = Preprocessor.knowing(labelled, settings, None, names)
    if dry_run:
        print(preprocessor.estimate(records, config.cache_dir, cut=as_trained))
        return
    if as_trained:
        read = preprocessor.transform(records, config.cache_dir)
        logging.getLogger(__name__).info("%s", Cut.of(read))
        read = read.select("id", "findings", kept_text="text")
    else:
        read = records.select("id", preprocessor.extract(records, config.cache_dir))
    code = cache(preprocessor.code_of)
    for row in read.iter_rows(named=True):
        for found in row["findings"]:
            found["code"] = code(found["symptom"])
        sys.stdout.buffer.write(f"{json.dumps(row, ensure_ascii=False)}\n".encode())
