# ingest → extract → embed ────┐
#             └────→ adjacency ┴→ sample → train → evaluate → tables, figures, report
import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

ROOT = Path(workflow.basedir)
sys.path.insert(0, str(ROOT / "workflow_scripts"))

from spkgdiag.workflow.display import Display
from spkgdiag.workflow.location import DATASET_CONFIGS, dataset_configs

DISPLAY = Display.take_over(workflow)


configfile: ROOT / "config/config.yaml"


# Written by `spkgdiag train`.
for dataset_config in dataset_configs():

    configfile: dataset_config


include: "rules/common.smk"
include: "rules/methods.smk"
include: "rules/targets.smk"
include: "rules/ingest.smk"
include: "rules/extract.smk"
include: "rules/embed.smk"
include: "rules/adjacency.smk"
include: "rules/sample.smk"
include: "rules/train.smk"
include: "rules/evaluate.smk"
include: "rules/model.smk"
include: "rules/inquiry.smk"
include: "rules/cross_validate.smk"
include: "rules/label_curve.smk"
include: "rules/tables.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        "results/report.html",


onstart:
    RUN.start(on_cluster=workflow.non_local_exec, in_conda=IN_CONDA)


onsuccess:
    RUN.succeed()


onerror:
    RUN.fail()
