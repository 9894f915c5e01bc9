"""Say what extraction would send to the LLM, and send nothing."""

from pathlib import Path

from spkgdiag.common.files import writing
from spkgdiag.common.frames import load_frame
from spkgdiag.extraction.reader import Reader, read_lexicon
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.workflow.job import logger, run


def main(
    records: Path,
    estimate: Path,
    extraction: ExtractionSettings,
    aliases: dict[str, list[str]],
    cache_dir: Path,
    lexicon: Path | None = None,
) -> None:
    table = load_frame(records)
    reader = Reader.fit(table, extraction, aliases, read_lexicon(lexicon))
    message = reader.estimate(reader.clean(table.filter(reader.reads_text)), cache_dir)
    logger.info("%s", message)
    with writing(estimate) as draft:
        draft.write_text(message, "utf-8")


if __name__ == "__main__":
    run(main)
