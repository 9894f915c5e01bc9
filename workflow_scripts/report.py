"""Write the report."""

from pathlib import Path
from typing import Any

from spkgdiag.common.documents import load_json
from spkgdiag.common.files import writing
from spkgdiag.records.provenance import Provenance
from spkgdiag.reporting.report import DatasetPage, render_report
from spkgdiag.reporting.tables import load_frames, load_table
from spkgdiag.workflow.job import run


def main(
    tables: list[Path],
    figures: list[Path],
    provenance: list[Path],
    audits: list[Path],
    confusions: list[Path],
    tsnes: list[Path],
    page: Path,
    titles: list[str],
    key: str,
    config: dict[str, Any],
    ablation: tuple[Path, ...] = (),
) -> None:
    datasets = [
        DatasetPage(title, load_json(origin, Provenance), load_json(audit, dict[str, Any]), plots)
        for title, origin, audit, *plots in zip(
            titles, provenance, audits, confusions, tsnes, strict=True
        )
    ]
    frames = {path.stem: load_table(path) for path in tables}
    if ablation:
        frames["ablation"] = load_frames(ablation).drop_nulls("seed")
    html = render_report(
        frames,
        {path.stem: path for path in figures},
        datasets,
        key,
        config,
        config["report"]["patient_text"],
    )
    with writing(page) as draft:
        draft.write_text(html, "utf-8")


if __name__ == "__main__":
    run(main)
