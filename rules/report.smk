rule accuracy_figure:
    """Each method's accuracy with its interval."""
    input:
        statistics=rules.comparisons.output.table,
    output:
        figure="results/figures/accuracy.svg",
    log:
        "results/logs/figures/accuracy.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params("figures.accuracy"),
    shell:
        "{params.command} {log:q}"


rule hops_figure:
    """Accuracy by 1, 2 and 3 hops."""
    input:
        metrics=lambda _: ablation_files("mpnn_1_hop", "mpnn_2_hops", "mpnn_3_hops"),
    output:
        figure="results/figures/hops.svg",
    log:
        "results/logs/figures/hops.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params("figures.hops"),
    shell:
        "{params.command} {log:q}"


rule dataset_figures:
    """The saved recipe's confusion matrix, and t-SNE of its patient vectors."""
    input:
        calls=f"results/{{dataset}}/methods/{SAVED}/calls.parquet",
        classifier=f"results/{{dataset}}/methods/{SAVED}/classifier",
        findings=rules.extract.output.findings,
        test_labels=rules.ingest.output.test_labels,
    output:
        confusion="results/figures/confusion_{dataset}.svg",
        tsne="results/figures/tsne_{dataset}.svg",
    log:
        "results/logs/{dataset}/figures.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(mem_mb=2000, per_mb=20),
    params:
        **JOBS.params("figures.of_dataset", uses=layer_code_of(SAVED), sampling=CONFIG.sampling),
    shell:
        "{params.command} {log:q}"


rule report:
    """One self-contained page with everything."""
    input:
        unpack(report_parts),
        provenance=expand(rules.ingest.output.provenance, dataset=ALL_DATASETS),
        audits=expand(rules.audit.output.report, dataset=ALL_DATASETS),
        confusions=expand(rules.dataset_figures.output.confusion, dataset=ALL_DATASETS),
        tsnes=expand(rules.dataset_figures.output.tsne, dataset=ALL_DATASETS),
    output:
        page="results/report.html",
    log:
        "results/logs/tables/report.log",
    localrule: True
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(per_mb=1),
    params:
        **JOBS.params("report", titles=TITLES, key=SAVED, config=CONFIG),
    shell:
        "{params.command} {log:q}"
