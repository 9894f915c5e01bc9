rule fetch:
    """Take a benchmark file from the mirror folder, or else download it."""
    output:
        file="results/benchmarks/{dataset}/{name}",
    log:
        "results/logs/{dataset}/fetch_{name}.log",
    localrule: True
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params("fetch", wanted=benchmark_file),
    shell:
        "{params.command} {log:q}"


rule example:
    """Generate the simulated consultations."""
    output:
        file=str(EXAMPLE_FILE),
    log:
        "results/logs/example/generate.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params("example"),
    shell:
        "{params.command} {log:q}"


rule ingest:
    """Read a dataset, and set its test labels aside for evaluation."""
    input:
        unpack(made_files),
    output:
        records="results/{dataset}/records.parquet",
        test_labels="results/{dataset}/test_labels.parquet",
        dropped="results/{dataset}/dropped.csv",
        provenance="results/{dataset}/provenance.json",
    log:
        "results/logs/{dataset}/ingest.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(mem_mb=2000, files=data_files),
    params:
        **JOBS.params("ingest", uses=benchmark_code, source=source, content=data_digest),
    shell:
        "{params.command} {log:q}"
