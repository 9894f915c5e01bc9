"""The files that a dataset is read from. The workflow imports this, so it stays light."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from spkgdiag.common.errors import InputError
from spkgdiag.records.settings import DatasetSettings

DELIMITED = (".csv", ".tsv", ".tab")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
JSON = (".jsonl", ".ndjson", ".json")
PARQUET = (".parquet", ".pq")
PICKLES = (".p", ".pk", ".pkl", ".pickle")
SUBTITLES = (".vtt", ".srt", ".sbv")
TRANSCRIPTS = (".txt", ".md", ".docx", *SUBTITLES)
_SEGMENTS = re.compile(
    rb'[^\[{"]{0,9}\{(?:\s*"\w+"\s*:\s*(?:"(?:[^"\\]++|\\.)*+"|[\w.]+)\s*,)*+\s*"segments"\s*:\s*\['
)


def input_files(settings: DatasetSettings) -> list[Path]:
    files: list[Path] = []
    for path in filter(None, (settings.file, settings.test_file)):
        if existing(path).is_dir():
            files += filter(None, [label_table(path, settings.label_table), *transcripts(path)])
        else:
            files.append(path)
    return list(dict.fromkeys([*files, *map(existing, settings.label_sheets)]))


def unpacked(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def suffix_of(path: Path) -> str:
    return unpacked(path).suffix.lower()


def existing(path: Path) -> Path:
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the path.")
    return path


def is_transcript_file(path: Path) -> bool:
    """By its ending, or for JSON by the segments that a speech recogniser saves."""
    if path.suffix.lower() == ".json":
        return bool(_SEGMENTS.match(path.read_bytes()))
    return suffix_of(path) in TRANSCRIPTS


def transcripts(folder: Path) -> list[Path]:
    """A speech recogniser saves one recording in several formats. The plainest is read."""
    files = list(filter(is_transcript_file, _visible(folder, folder.rglob("*"))))
    if not files:
        raise InputError(
            f"{folder} holds no transcripts. Save each as a .txt file, or name a table."
        )
    plainest: dict[Path, int] = {}
    for file in sorted(files, key=_rank):
        plainest.setdefault(unpacked(file).with_suffix(""), _rank(file))
    return [file for file in files if _rank(file) == plainest[unpacked(file).with_suffix("")]]


def _rank(file: Path) -> int:
    timed = (*SUBTITLES, ".json")
    return 1 + timed.index(suffix_of(file)) if suffix_of(file) in timed else 0


def other_files(folder: Path) -> list[Path]:
    return sorted({*_visible(folder, folder.rglob("*"))}.difference(transcripts(folder)))


def label_table(folder: Path, name: str | None) -> Path | None:
    if name:
        return existing(folder / name)
    tables = _visible(folder, folder.iterdir(), (*DELIMITED, *WORKBOOKS, *JSON, *PARQUET))
    tables = [table for table in tables if not is_transcript_file(table)]
    if len(tables) > 1:
        raise InputError(
            f"{folder} needs one table of file names and labels, but holds "
            f"{', '.join(table.name for table in tables)}. Keep one there, or set label_table."
        )
    return next(iter(tables), None)


def _visible(folder: Path, paths: Iterable[Path], suffixes: Collection[str] = ()) -> list[Path]:
    """Without hidden files, and the lock files of open workbooks."""
    return sorted(
        path
        for path in paths
        if (not suffixes or suffix_of(path) in suffixes)
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        and path.is_file()
    )
