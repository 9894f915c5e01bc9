"""Cut the verdict from each record, and list its findings."""

from pathlib import Path

from spkgdiag.common.documents import save_json
from spkgdiag.common.frames import load_frame, save_frame
from spkgdiag.extraction.reader import Reader, read_lexicon
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.workflow.job import run


def main(
    records: Path,
    findings: Path,
    reader: Path,
    extraction: ExtractionSettings,
    aliases: dict[str, list[str]],
    cache_dir: Path,
    lexicon: Path | None = None,
) -> None:
    table = load_frame(records)
    fitted = Reader.fit(table, extraction, aliases, read_lexicon(lexicon))
    save_frame(findings, fitted.read(table, cache_dir))
    save_json(reader, fitted)


if __name__ == "__main__":
    run(main)
