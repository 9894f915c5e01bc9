rule cross_validate:
    """One repeat, on training records: the tuned recipe, its parts and the baselines."""
    input:
        unpack(lexicon_file),
        records=rules.ingest.output.records,
        cached=rules.embed.output.embeddings,
    output:
        scores="results/{dataset}/folds/repeat_{repeat}.parquet",
    log:
        "results/logs/{dataset}/cross_validate_{repeat}.log",
    conda:
        GPU_ENV
    threads: 1
    resources:
        **needs(mem_mb=3000, minutes=240, per_mb=100),
        gpu=GPUS,
    params:
        **JOBS.params(
            "cross_validate",
            dataset_title=title,
            folds=CONFIG.cross_validation.folds,
            baselines=cross_validated_baselines,
            extraction=CONFIG.extraction.in_use(),
            aliases=aliases,
            embedding=CONFIG.embedding,
            sampling=CONFIG.sampling,
            recipe=CONFIG.recipes.tuned,
            device=CONFIG.device,
        ),
    shell:
        "{params.command} {log:q}"


rule cross_validation_tables:
    """The tuned recipe against the baselines, and what each of its parts adds."""
    input:
        scores=fold_scores,
    output:
        table="results/crossvalidation.csv",
        parts="results/table3_parts.csv",
    log:
        "results/logs/tables/crossvalidation.log",
    localrule: True
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params("cross_validation_tables"),
    shell:
        "{params.command} {log:q}"
