"""Transcripts, a file each, as a table."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.records import sources
from spkgdiag.records.column_names import USUAL_NAMES
from spkgdiag.records.formats import opening, read_table
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.records.spelling import fold
from spkgdiag.records.subtitles import MALFORMED, segment_turns, subtitle_turns
from spkgdiag.records.table import Column, Table
from spkgdiag.records.text_files import Decoded, read_text

TEXT = "transcript file"
"""The column that holds the files' contents."""


def unlabelled_transcripts(path: Path, encoding: str | None) -> Table:
    files = sources.transcripts(path) if path.is_dir() else [path]
    names = [file.relative_to(path).as_posix() if path.is_dir() else file.name for file in files]
    texts, notes = _texts(files, encoding)
    notes += _skipped(sources.other_files(path)) if path.is_dir() else ["read as one transcript"]
    rows = pl.int_range(1, len(files) + 1, eager=True)
    return Table(path, [Column("id", pl.Series(names)), texts], rows, notes)


def labelled_transcripts(
    folder: Path, settings: DatasetSettings, keeps_unnamed: bool = False
) -> tuple[Table, list[Path]]:
    """The label table with each row's transcript, and the transcripts that no row names. Those are
    either given rows of their own, or else listed apart."""
    if not (path := sources.label_table(folder, settings.label_table)):
        raise InputError(f"{folder} needs a table of file names and labels, such as labels.csv.")
    table = read_table(path, settings)
    files = [file for file in sources.transcripts(folder) if file != table.path]
    naming, named = _naming_column(table, folder, files)
    for record, candidates in enumerate(named):
        if len(candidates) > 1:
            rivals = " and ".join(map(str, sorted(candidates)[:2]))
            raise table.fault(record, f"both {rivals} fit. Give the path from the folder.")
    chosen = [min(candidates, default=None) for candidates in named]
    unnamed = sorted(set(files).difference(chosen))
    if keeps_unnamed and unnamed:
        names = [file.relative_to(folder).as_posix() for file in unnamed]
        table, naming = _with_rows_for(names, table, naming)
        chosen, unnamed = [*chosen, *unnamed], []
    texts, notes = _texts(chosen, settings.encoding)
    notes += _skipped([file for file in sources.other_files(folder) if file != table.path])
    columns = [*table.columns, texts]
    if not settings.id and not any(column.key in USUAL_NAMES["id"] for column in columns):
        columns = [replace(c, name="id") if c is naming else c for c in columns]
    notes = [*table.notes, f"'{naming.name}' names the transcripts", *notes]
    return replace(table, columns=columns, notes=notes), unnamed


def _with_rows_for(names: list[str], table: Table, naming: Column) -> tuple[Table, Column]:
    """A file's name is also its id."""
    named, blank = pl.Series(names), pl.Series([None] * len(names), dtype=pl.String)
    columns = []
    for column in table.columns:
        added = named if column is naming or column.key in USUAL_NAMES["id"] else blank
        columns.append(replace(column, cells=pl.concat([column.cells, added])))
    rows = table.rows[-1] + pl.int_range(1, len(names) + 1, eager=True).cast(table.rows.dtype)
    longer = replace(table, columns=columns, rows=pl.concat([table.rows, rows]))
    return longer, next(c for c, old in zip(columns, table.columns, strict=True) if old is naming)


def _naming_column(
    table: Table, folder: Path, files: Sequence[Path]
) -> tuple[Column, list[set[Path]]]:
    """The column that names the most files, and the files that each of its cells could mean."""
    spellings = [(name, file) for file in files for name in _spellings(file, folder)]
    keys = fold(pl.Series([name for name, _ in spellings], dtype=pl.String))
    by_name = defaultdict(set)
    for key, (_, file) in zip(keys, spellings, strict=True):
        by_name[key].add(file)
    matches = []
    for column in table.columns:
        paths = column.cells.str.replace_all("\\", "/", literal=True).str.strip_prefix("./")
        matches.append((column, [by_name.get(key, set()) for key in fold(paths)]))
    # A column of row numbers can fit 1.txt, 2.txt... as well as the column that is meant.
    naming, named = max(matches, key=lambda m: (len(set().union(*m[1])), "file" in m[0].key))
    if not any(named):
        raise InputError(
            f"No column of {table.path} names a transcript in {folder}. Add a column of file names."
        )
    return naming, named


def _spellings(file: Path, folder: Path) -> list[str]:
    inside = file.relative_to(folder)
    paths = [Path(file.name), inside, folder.name / inside]
    return [
        form.as_posix() for path in paths for form in (path, sources.unpacked(path).with_suffix(""))
    ]


def _texts(files: Sequence[Path | None], encoding: str | None) -> tuple[Column, list[str]]:
    read = [_read(file, encoding) if file else Decoded("", []) for file in files]
    texts = pl.Series([each.text.strip() or None for each in read], dtype=pl.String)
    guesses = Counter(note for each in read for note in each.notes)
    return Column(TEXT, texts), [f"{count} of the files {note}" for note, count in guesses.items()]


def _read(file: Path, encoding: str | None) -> Decoded:
    if (suffix := sources.suffix_of(file)) == ".docx":
        return _read_document(file)
    text, notes = read_text(file, encoding)
    if suffix == ".json":
        with opening(file):
            return Decoded(segment_turns(json.loads(text)["segments"]), notes)
    if suffix in sources.SUBTITLES and text.strip():
        if (turns := subtitle_turns(text)) is None:
            raise InputError(f"{file}: {MALFORMED}")
        return Decoded(turns, notes)
    return Decoded(text, notes)


def _read_document(file: Path) -> Decoded:
    import docx
    from docx.table import Table as WordTable

    lines = []
    with opening(file):
        for part in docx.Document(str(file)).iter_inner_content():
            if isinstance(part, WordTable):  # Often a speaker, then their words.
                lines += [": ".join(c.text.strip().rstrip(":") for c in r.cells) for r in part.rows]
            else:
                lines.append(part.text)
    return Decoded("\n".join(lines), [])


def _skipped(files: Sequence[Path]) -> list[str]:
    """By kind, as a file's name can be a patient's."""
    kinds = Counter(file.suffix.lower() or "other" for file in files)
    tally = ", ".join(f"{count} {kind}" for kind, count in kinds.items())
    return [f"skipped other files: {tally}"] if kinds else []
