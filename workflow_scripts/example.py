"""Generate the bundled example."""

from pathlib import Path

from spkgdiag.records.example import write_example
from spkgdiag.workflow.job import run


def main(file: Path) -> None:
    write_example(file)


if __name__ == "__main__":
    run(main)
