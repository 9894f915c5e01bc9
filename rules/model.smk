rule save_model:
    """Calibrate the classifier, and gather all that prediction needs into one folder."""
    input:
        findings=rules.extract.output.findings,
        preprocessor=rules.fit_reader.output.preprocessor,
        embeddings=rules.embed.output.embeddings,
        classifier=f"results/{{dataset}}/methods/{SAVED}/classifier",
        metrics=f"results/{{dataset}}/methods/{SAVED}/metrics.parquet",
    output:
        folder=directory("results/{dataset}/model"),
    log:
        "results/logs/{dataset}/save_model.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(mem_mb=2000, minutes=30, per_mb=10),
    params:
        **JOBS.params(
            "save_model",
            uses=layer_code_of(SAVED),
            columns=lambda w: Columns.of(source(w)),
            sampling=CONFIG.sampling,
        ),
    shell:
        "{params.command} {log:q}"


rule assess_model:
    """Check the saved model's probabilities, conformal sets and reasons on the test records."""
    input:
        model=rules.save_model.output.folder,
        findings=rules.extract.output.findings,
        test_labels=rules.ingest.output.test_labels,
    output:
        checks="results/{dataset}/model_checks.parquet",
    log:
        "results/logs/{dataset}/assess_model.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(mem_mb=2000, minutes=30, per_mb=30),
    params:
        **JOBS.params("assess_model", uses=layer_code_of(SAVED), dataset_title=title),
    shell:
        "{params.command} {log:q}"


rule calibration_table:
    """How far the saved models can be trusted."""
    input:
        checks=expand(rules.assess_model.output.checks, dataset=ALL_DATASETS),
    output:
        table="results/calibration.csv",
        figure="results/figures/reliability.svg",
        latex="results/calibration.tex",
    log:
        "results/logs/tables/calibration.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params("figures.calibration"),
    shell:
        "{params.command} {log:q}"
