rule extract:
    """List each record's findings."""
    input:
        records=rules.ingest.output.records,
    output:
        findings="results/{dataset}/findings.parquet",
    log:
        "results/logs/{dataset}/extract.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **JOBS.params("extract"),
    shell:
        "{params.command} {log:q}"
