rule table1:
    """Accuracy on the benchmarks, beside the published figures."""
    input:
        metrics=lambda _: metrics_files(1),
        audits=expand(rules.audit.output, dataset=CONFIG.benchmarks.names),
    output:
        table="results/table1.csv",
        latex="results/table1.tex",
    log:
        "results/logs/tables/table1.log",
    localrule: True
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params("tables.table1", methods=CONFIG.methods),
    shell:
        "{params.command} {log:q}"


rule table2:
    """The methods on users' datasets, and the saved models."""
    input:
        metrics=lambda _: metrics_files(2),
        audits=expand(rules.audit.output, dataset=CONFIG.datasets),
        models=(
            expand(rules.save_model.output, dataset=CONFIG.datasets)
            if SAVED in CONFIG.methods
            else []
        ),
    output:
        table="results/table2.csv",
        latex="results/table2.tex",
    log:
        "results/logs/tables/table2.log",
    localrule: True
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params("tables.table2", methods=CONFIG.methods, saved=SAVED),
    shell:
        "{params.command} {log:q}"


rule all_metrics:
    """Measure every configured dataset. Any run that measures something also updates this file."""
    input:
        tables,
    output:
        table="results/metrics.csv",
    log:
        "results/logs/tables/metrics.log",
    localrule: True
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params("tables.all_metrics"),
    shell:
        "{params.command} {log:q}"


rule table3:
    """Layers and graphs on every dataset, beside the published cells."""
    input:
        metrics=lambda _: metrics_files(3),
    output:
        table="results/table3.csv",
        latex="results/table3.tex",
    log:
        "results/logs/tables/table3.log",
    localrule: True
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params("tables.table3", rows=rows_of(3)),
    shell:
        "{params.command} {log:q}"


rule dataset_tables:
    """Dataset sizes and class counts."""
    input:
        findings=expand(rules.extract.output.findings, dataset=ALL_DATASETS),
        test_labels=expand(rules.ingest.output.test_labels, dataset=ALL_DATASETS),
    output:
        table4="results/table4.csv",
        table5="results/table5.csv",
        latex=["results/table4.tex", "results/table5.tex"],
    log:
        "results/logs/tables/datasets.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(mem_mb=2000),
    params:
        **JOBS.params("tables.datasets", titles=TITLES),
    shell:
        "{params.command} {log:q}"


rule comparisons:
    """Intervals, spread over seeds, paired tests and per-class recall."""
    input:
        metrics=lambda _: compared_files("metrics"),
        calls=lambda _: compared_files("calls"),
    output:
        table="results/statistics.csv",
        recall="results/class_recall.csv",
        latex=["results/statistics.tex", "results/class_recall.tex"],
    log:
        "results/logs/tables/statistics.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(mem_mb=2000),
    params:
        **JOBS.params("comparisons.on_test"),
    shell:
        "{params.command} {log:q}"
