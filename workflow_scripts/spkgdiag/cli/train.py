"""`spkgdiag train`."""

import os
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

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
from spkgdiag.cli.run import run_snakemake
from spkgdiag.common.errors import InputError
from spkgdiag.common.files import writing
from spkgdiag.workflow.forks import fork_server
from spkgdiag.workflow.location import DATASET_CONFIGS, DRAFT_VARIABLE


@fork_server()  # It gets ready while the file is checked.
def train(
    file: Records,
    snakemake: Annotated[list[str] | None, typer.Argument(help="Its arguments, after --.")] = None,
    test: Annotated[Path | None, typer.Option(help="Test records. Else FILE is split.")] = None,
    label: Label = None,
    labels: LabelSheets = None,
    text: Text = None,
    symptoms: Symptoms = None,
    id: Id = None,
    patient: Annotated[str | None, column("Keeps a patient's visits on one side.")] = None,
    date: Annotated[str | None, column("Splits by time, and orders a patient's visits.")] = None,
    extras: Extras = None,
    roll_up: Grouping = None,
    lexicon: Lexicon = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    name: Annotated[str | None, typer.Option(help="The dataset's name. Else the file's.")] = None,
) -> None:
    """Train and compare models on your own records."""
    from spkgdiag.extraction.preprocessor import read_lexicon
    from spkgdiag.records.user_files import read_dataset
    from spkgdiag.workflow.config import load_config

    given = {"file": file, "test_file": test, "lexicon": lexicon, "text": text}
    given |= {"id": id, "patient": patient, "date": date, "roll_up": roll_up}
    lists = {"symptoms": symptoms, "extras": extras, "label": label}
    lists["label_sheets"] = [str(path) for path in labels or ()]
    entry: dict[str, Any] = {key: str(value) for key, value in given.items() if value}
    entry |= {key: value for key, value in lists.items() if value}
    if label and len(label) == 1:
        entry["label"] = label[0]
    dataset = name or _name_for(file)
    path = DATASET_CONFIGS / f"{dataset}.yaml"
    if path.exists():
        earlier = _earlier_entry(path, dataset, file, named=bool(name))
        # What the user added to the file, beyond this command's options, stays.
        entry |= {key: value for key, value in earlier.items() if key not in {*given, *lists}}
    entry |= {key: value for key, value in (("sheet", sheet), ("encoding", encoding)) if value}
    config = {"datasets": {dataset: entry}}
    # A mistake is then one line, and not Snakemake's account of a failed job.
    settings = load_config(config).datasets[dataset]
    read_lexicon(settings.lexicon)
    read_dataset(settings)
    _run_then_keep(config, path, snakemake or [])
    print(f"The dataset's config is {path}")


def _run_then_keep(config: dict[str, Any], path: Path, arguments: list[str]) -> None:
    """Every later run in this folder reads `path`, so a run that fails must leave it as it was."""
    import yaml

    content = yaml.safe_dump(config, allow_unicode=True)
    # In the working folder, which a cluster's jobs can see.
    with TemporaryDirectory(prefix=".train-", dir=".") as folder:
        (trial := Path(folder) / path.name).write_text(content, "utf-8")
        os.environ[DRAFT_VARIABLE] = str(trial)
        if status := run_snakemake(["results/table2.csv", *arguments]):
            sys.exit(status)
    with writing(path) as draft:
        draft.write_text(content, "utf-8")


def _name_for(file: Path) -> str:
    from spkgdiag.records.sources import unpacked
    from spkgdiag.workflow.config import RESERVED_NAMES, RESULT_FILE

    name = re.sub(r"[^\w.-]+", "_", unpacked(file.resolve()).stem).strip("_.-") or "records"
    is_taken = name.casefold() in RESERVED_NAMES or re.fullmatch(RESULT_FILE, name)
    return f"{name}_records" if is_taken else name


def _earlier_entry(path: Path, dataset: str, file: Path, named: bool) -> dict[str, Any]:
    from spkgdiag.workflow.config import read_yaml

    earlier: dict[str, Any] = read_yaml(path).get("datasets", {}).get(dataset, {})
    if not named and Path(earlier.get("file", file)).resolve() != file.resolve():
        raise InputError(
            f"The dataset '{dataset}' was trained from {earlier['file']}. Pass --name with a new "
            f"name to keep its model, or --name {dataset} to replace it."
        )
    return earlier
