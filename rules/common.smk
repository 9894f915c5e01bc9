import re
from contextlib import contextmanager

from snakemake.settings.types import DeploymentMethod

from spkgdiag.common.device import MANY_THREADS
from spkgdiag.common.errors import InputError
from spkgdiag.embedding.revisions import encoder_revision
from spkgdiag.extraction.extractors.base import EXTRACTORS
from spkgdiag.methods.base import METHODS
from spkgdiag.methods.layers import LAYERS
from spkgdiag.records.benchmarks.base import BENCHMARKS
from spkgdiag.records.settings import EXAMPLE_FILE, Columns
from spkgdiag.records.sources import existing, input_files
from spkgdiag.workflow.resources import cores, needs
from spkgdiag.workflow.run_events import Run, stop
from spkgdiag.workflow.staleness import files_digest, history_marker
from spkgdiag.workflow.wiring import Jobs

RUN = Run(config, chosen=workflow.config_settings.overwrite_config, display=DISPLAY)
CONFIG = RUN.config
IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
JOBS = Jobs(
    python="python" if IN_CONDA else sys.executable,
    scripts=ROOT / "workflow_scripts",
    # Hashes fix the benchmarks, wherever they come from.
    untracked={
        "cache_dir": CONFIG.cache_dir,
        "checkpoint_seconds": CONFIG.checkpoint_seconds,
        "mirror": CONFIG.benchmarks.mirror,
        "host": CONFIG.benchmarks.host,
        "needed": [file for key in CONFIG.benchmarks.names for file in BENCHMARKS[key].files],
    },
)
# Stages that others wait for go first, then the slow ones, so that no core is left idle.
FIRST, EARLY = 2, 1
# On small data, a job takes half the cores if there are other methods to use the rest.
CORES = workflow.resource_settings.cores
FEW_THREADS = max(1, CORES // 2) if CORES and len(CONFIG.methods) > 2 else MANY_THREADS
ENCODER_REVISION = encoder_revision(CONFIG.embedding)
SAVED = "tuned" if "tuned" in CONFIG.methods else "paper"
GPUS = int(CONFIG.device != "cpu")
GPU_ENV = "../envs/gpu.yaml" if GPUS else "../envs/cpu.yaml"


scattergather:
    **vars(CONFIG.shards),


# Compute nodes often have no network, so jobs that call a service stay where Snakemake runs.
if EXTRACTORS[CONFIG.extraction.extractor].calls_service:

    localrules:
        extract_shard,
        score_extraction,
        read_folds,


if CONFIG.embedding.provider != "local":

    localrules:
        embed,
        read_folds,


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    dataset=one_of([*BENCHMARKS, *CONFIG.datasets]),
    method=one_of(METHODS),
    repeat=r"\d+",
    draw=r"\d+",


def source(wildcards):
    return CONFIG.datasets.get(wildcards.dataset)


def title(wildcards):
    return title_of(wildcards.dataset)


def title_of(dataset):
    return BENCHMARKS[dataset].title if dataset in BENCHMARKS else dataset


def benchmark_file(wildcards):
    files = {file.path: file for file in BENCHMARKS[wildcards.dataset].files}
    return files[f"{wildcards.dataset}/{wildcards.name}"]


def benchmark_code(wildcards):
    return [] if source(wildcards) else [BENCHMARKS.files[wildcards.dataset]]


def extractor_code(wildcards):
    return [EXTRACTORS.files[CONFIG.extraction.extractor]]


def made_files(wildcards):
    """What a dataset needs that the workflow itself fetches or makes."""
    settings = source(wildcards)
    if not settings and (files := BENCHMARKS[wildcards.dataset].files):
        return {"files": [f"results/benchmarks/{file.path}" for file in files]}
    is_example = settings and settings.file == EXAMPLE_FILE
    return {"made": str(EXAMPLE_FILE if is_example else history_marker())}


def data_files(wildcards):
    with naming_dataset(wildcards):
        settings = source(wildcards)
        return input_files(settings) if settings and settings.file != EXAMPLE_FILE else []


def lexicon(wildcards):
    return source(wildcards) and source(wildcards).lexicon


def aliases(wildcards):
    return source(wildcards).aliases if source(wildcards) else {}


# A user's files are no rule's input, as Snakemake would go by their dates. A digest is a param.
def data_digest(wildcards):
    with naming_dataset(wildcards):
        return files_digest(data_files(wildcards))


def lexicon_digest(wildcards):
    with naming_dataset(wildcards):
        return lexicon(wildcards) and files_digest([existing(lexicon(wildcards))])


@contextmanager
def naming_dataset(wildcards):
    try:
        yield
    except (InputError, OSError) as error:
        where = f"in the config or in {DATASET_CONFIGS}"
        stop(f"{error} It belongs to the dataset '{wildcards.dataset}' {where}.")
