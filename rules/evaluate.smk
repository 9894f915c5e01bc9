rule evaluate:
    """Score one method. No other rule reads the test labels."""
    input:
        predictions="results/{dataset}/methods/{method}/predictions.npz",
        test_labels=rules.ingest.output.test_labels,
    output:
        metrics="results/{dataset}/methods/{method}/metrics.parquet",
    log:
        "results/logs/{dataset}/evaluate_{method}.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **JOBS.params("evaluate", about=about),
    shell:
        "{params.command} {log:q}"
