"""Plot one dataset's confusion matrix and learned patient vectors."""

from pathlib import Path

from spkgdiag.common.arrays import load_arrays
from spkgdiag.common.frames import load_frame
from spkgdiag.reporting.figures import confusion_figure, save_figure, tsne_figure
from spkgdiag.workflow.job import run


def main(calls: Path, predictions: Path, test_labels: Path, confusion: Path, tsne: Path) -> None:
    save_figure(confusion, confusion_figure(load_frame(calls).drop_nulls("seed")))
    save_figure(
        tsne, tsne_figure(load_arrays(predictions)["vectors"], load_frame(test_labels)["label"])
    )


if __name__ == "__main__":
    run(main)
