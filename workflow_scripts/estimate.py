"""Say what extraction would send to the LLM, and send nothing."""

from pathlib import Path

from spkgdiag.common.documents import load_json
from spkgdiag.common.files import writing
from spkgdiag.common.frames import load_frame
from spkgdiag.extraction.reader import Reader
from spkgdiag.workflow.job import logger, run


def main(records: Path, reader: Path, estimate: Path, cache_dir: Path) -> None:
    fitted = load_json(reader, Reader)
    message = fitted.estimate(load_frame(records).filter(fitted.reads_text), cache_dir, cut=True)
    logger.info("%s", message)
    with writing(estimate) as draft:
        draft.write_text(message, "utf-8")


if __name__ == "__main__":
    run(main)
