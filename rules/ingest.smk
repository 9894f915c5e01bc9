rule fetch:
    output:
        files=benchmark_files(CONFIG.benchmarks.names),
    log:
        "results/logs/benchmarks/fetch.log",
    """Take the benchmarks from the mirror folder, or else download them."""
    localrule: True
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        **JOBS.params("fetch", folder="results/benchmarks", **vars(CONFIG.benchmarks)),
    shell:
        "{params.command} {log:q}"


rule ingest:
    """Read a dataset, and set its test labels aside for evaluation."""
    input:
        files=source_files,
    output:
        records="results/{dataset}/records.parquet",
        test_labels="results/{dataset}/test_labels.parquet",
    log:
        "results/logs/{dataset}/ingest.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **JOBS.params("ingest", source=lambda w: CONFIG.datasets.get(w.dataset)),
    shell:
        "{params.command} {log:q}"
