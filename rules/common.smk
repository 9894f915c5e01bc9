import os
import re

from snakemake.settings.types import DeploymentMethod

from spkgdiag.models.methods import METHODS
from spkgdiag.records.catalogue import BENCHMARKS, dataset_title
from spkgdiag.workflow.run_events import Run
from spkgdiag.workflow.wiring import Jobs

RUN = Run(config)
CONFIG = RUN.config
IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
JOBS = Jobs(
    python="python" if IN_CONDA else sys.executable,
    scripts=ROOT / "workflow_scripts",
    untracked={"cache_dir": CONFIG.cache_dir},
)
# --cores may promise more than the machine has.
MANY_THREADS = min(8, os.cpu_count())


def one_of(names):
    return "|".join(map(re.escape, names))


wildcard_constraints:
    dataset=one_of([*BENCHMARKS, *CONFIG.datasets]),
    method=one_of(METHODS),


def benchmark_files(names):
    files = (file for name in names for file in BENCHMARKS[name].files)
    return [f"results/benchmarks/{file.path}" for file in files]


def source_files(wildcards):
    if source := CONFIG.datasets.get(wildcards.dataset):
        return [source.file, source.test_file]
    # A hash fixes their content, so fetching them again makes nothing stale.
    return [ancient(file) for file in benchmark_files([wildcards.dataset])]


def metrics_files(datasets):
    pattern = "results/{dataset}/methods/{method}/metrics.parquet"
    return expand(pattern, method=CONFIG.methods, dataset=datasets)


def about(wildcards):
    method = METHODS[wildcards.method]
    return {
        "dataset": dataset_title(wildcards.dataset),
        "method": method.title,
        "setting": method.setting,
        "extractor": "annotations",
        "encoder": CONFIG.embedding.model if method.uses_graph else None,
        "input": method.input,
    }
