"""Write how far the saved models can be trusted, and plot their reliability."""

from pathlib import Path

from spkgdiag.reporting.calibration import calibration_table, reliability
from spkgdiag.reporting.figures import reliability_figure, save_figure
from spkgdiag.reporting.tables import load_frames, save_table
from spkgdiag.workflow.job import run


def main(checks: list[Path], table: Path, figure: Path) -> None:
    assessed = load_frames(checks)
    save_table(table, calibration_table(assessed))
    save_figure(figure, reliability_figure(reliability(assessed)))


if __name__ == "__main__":
    run(main)
