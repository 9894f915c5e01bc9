rule table1:
    """Accuracy on the benchmarks, beside the published figures."""
    input:
        metrics=lambda _: metrics_files(1),
        audits=expand(rules.audit.output, dataset=CONFIG.benchmarks.names),
    output:
        table="results/table1.csv",
    log:
        "results/logs/tables/table1.log",
    localrule: True
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        **JOBS.params("table1", methods=CONFIG.methods),
    shell:
        "{params.command} {log:q}"


rule table2:
    """The methods on users' datasets, and the saved models."""
    input:
        metrics=lambda _: metrics_files(2),
        audits=expand(rules.audit.output, dataset=CONFIG.datasets),
        models=expand(rules.save_model.output, dataset=CONFIG.datasets) if SAVED in CONFIG.methods else [],
    output:
        table="results/table2.csv",
    log:
        "results/logs/tables/table2.log",
    localrule: True
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        **JOBS.params("table2", methods=CONFIG.methods, saved=METHODS[SAVED].title),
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
        mem_mb=500,
        runtime=10,
    params:
        **JOBS.params("all_metrics"),
    shell:
        "{params.command} {log:q}"
