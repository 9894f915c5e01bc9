# No rule before these reads the test labels.
rule evaluate:
    """Score one method."""
    input:
        predictions=predictions_file,
        test_labels=rules.ingest.output.test_labels,
        findings=rules.extract.output.findings,
        seen=rules.extract.output.seen,
    output:
        metrics="results/{dataset}/methods/{method}/metrics.parquet",
        calls="results/{dataset}/methods/{method}/calls.parquet",
    log:
        "results/logs/{dataset}/evaluate_{method}.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(per_mb=20),
    params:
        **JOBS.params(
            "evaluate",
            dataset_title=title,
            method_title=lambda w: spec(w).title,
            about=about,
        ),
    shell:
        "{params.command} {log:q}"


rule audit:
    """Look for leaks between labels and inputs, and between the splits."""
    input:
        records=rules.ingest.output.records,
        test_labels=rules.ingest.output.test_labels,
        findings=rules.extract.output.findings,
        seen=rules.extract.output.seen,
        preprocessor=rules.fit_reader.output.preprocessor,
    output:
        report="results/{dataset}/audit.json",
    log:
        "results/logs/{dataset}/audit.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(mem_mb=2000, per_mb=150),
    params:
        **JOBS.params("audit"),
    shell:
        "{params.command} {log:q}"
