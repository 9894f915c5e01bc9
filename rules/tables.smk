rule table1:
    input:
        metrics=metrics_files(CONFIG.benchmarks.names),
    output:
        table="results/table1.csv",
    log:
        "results/logs/tables/table1.log",
    """Accuracy on the benchmarks, beside the published figures."""
    localrule: True
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        **JOBS.params("table1", methods=CONFIG.methods),
    shell:
        "{params.command} {log:q}"


rule all_metrics:
    input:
        metrics=metrics_files([*CONFIG.benchmarks.names, *CONFIG.datasets]),
    output:
        table="results/metrics.csv",
    log:
        "results/logs/tables/metrics.log",
    """Measure every configured dataset. Any run that measures something also updates this file."""
    localrule: True
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        **JOBS.params("all_metrics"),
    shell:
        "{params.command} {log:q}"
