rule label_draw:
    """Hide most training labels, and train each method on those that are left."""
    input:
        findings=rules.extract.output.findings,
        embeddings=rules.embed.output.embeddings,
        subgraphs=rules.sample.output.subgraphs,
    output:
        called="results/{dataset}/label_curve/draw_{draw}.parquet",
    log:
        "results/logs/{dataset}/label_draw_{draw}.log",
    conda:
        GPU_ENV
    threads: 1
    resources:
        **needs(mem_mb=3000, minutes=120, per_mb=50),
        gpu=GPUS,
    params:
        **JOBS.params(
            "label_curve",
            uses=lambda _: list(dict.fromkeys([METHODS.files[key] for key in IN_LABEL_CURVE]))
            + layer_code(CONFIG.recipes.tuned),
            keys=IN_LABEL_CURVE,
            labels_a_class=CONFIG.label_curve.labels_a_class,
            recipes=CONFIG.recipes,
            sampling=CONFIG.sampling,
            device=CONFIG.device,
        ),
    shell:
        "{params.command} {log:q}"


rule label_curve:
    """Accuracy by the number of labels, as a table and a plot."""
    input:
        called=curve_calls,
        test_labels=expand(rules.ingest.output.test_labels, dataset=ALL_DATASETS),
    output:
        table="results/label_curve.csv",
        latex="results/label_curve.tex",
        figure="results/figures/label_curve.svg",
    log:
        "results/logs/tables/label_curve.log",
    localrule: True
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params("figures.label_curve", titles=TITLES),
    shell:
        "{params.command} {log:q}"
