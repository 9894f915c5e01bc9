rule read_folds:
    """Extract and embed again in each fold of one repeat. Any calls to a service happen here."""
    input:
        records=rules.ingest.output.records,
        cached=rules.embed.output.embeddings,
    output:
        folder=directory("results/{dataset}/folds/read_{repeat}"),
    log:
        "results/logs/{dataset}/read_folds_{repeat}.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(mem_mb=2500, minutes=60, per_mb=100),
    params:
        **JOBS.params(
            "read_folds",
            uses=extractor_code,
            folds=CONFIG.cross_validation.folds,
            extraction=CONFIG.extraction.in_use(),
            aliases=aliases,
            lexicon=lexicon,
            embedding=CONFIG.embedding,
        ),
    shell:
        "{params.command} {log:q}"


rule sample_folds:
    """Find the neighbours in each fold, once for all the methods and settings with this k."""
    input:
        folder=rules.read_folds.output.folder,
    output:
        neighbours=directory("results/{dataset}/folds/neighbours_{repeat}_{k}"),
    log:
        "results/logs/{dataset}/sample_folds_{repeat}_{k}.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(mem_mb=3500, minutes=60, files=findings_file),
    params:
        **JOBS.params("sample_folds"),
    shell:
        "{params.command} {log:q}"


rule cross_validate:
    """Train and score one method in the folds of one repeat, on training records alone."""
    input:
        unpack(fold_neighbours),
        folder=rules.read_folds.output.folder,
    output:
        scores="results/{dataset}/folds/{method}/repeat_{repeat}.parquet",
    log:
        "results/logs/{dataset}/cross_validate_{method}_{repeat}.log",
    wildcard_constraints:
        method=methods_where(lambda spec: not is_plain(spec)),
    conda:
        GPU_ENV
    threads: 1
    resources:
        **needs(mem_mb=3000, minutes=120, files=findings_file),
        gpu=lambda w: GPUS * spec(w).uses_gpu,
    params:
        **JOBS.params(
            "cross_validate",
            uses=method_code,
            key=lambda w: spec(w).key,
            dataset_title=title,
            folds=CONFIG.cross_validation.folds,
            settings=method_settings,
            sampling=method_sampling,
            device=lambda w: CONFIG.device if spec(w).uses_gpu else "cpu",
        ),
    shell:
        "{params.command} {log:q}"


use rule cross_validate as cross_validate_baseline with:
    wildcard_constraints:
        method=methods_where(is_plain),


use rule cross_validate as sweep_point with:
    output:
        scores="results/{dataset}/sweep/{point}/repeat_{repeat}.parquet",
    log:
        "results/logs/{dataset}/sweep_{point}_{repeat}.log",


rule cross_validation_tables:
    """The tuned recipe against the baselines, and what each of its parts adds."""
    input:
        scores=fold_scores,
    output:
        table="results/crossvalidation.csv",
        parts="results/table3_parts.csv",
        latex=["results/crossvalidation.tex", "results/table3_parts.tex"],
    log:
        "results/logs/tables/crossvalidation.log",
    localrule: True
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params("comparisons.cross_validation"),
    shell:
        "{params.command} {log:q}"


rule sweep_table:
    """Each setting of the config's sweep, scored on held-out training records."""
    input:
        scores=lambda w: [file for _, files in sweep_scores(w) for file in files],
    output:
        table="results/sweep.csv",
        latex="results/sweep.tex",
        figure="results/figures/sweep.svg",
    log:
        "results/logs/tables/sweep.log",
    localrule: True
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params("figures.sweep", points=sweep_scores),
    shell:
        "{params.command} {log:q}"
