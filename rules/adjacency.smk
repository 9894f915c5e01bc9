rule adjacency:
    """Index the training patients by symptom. Any block of the adjacency follows from this."""
    input:
        findings=rules.extract.output.findings,
    output:
        index_file="results/{dataset}/index.npz",
    log:
        "results/logs/{dataset}/adjacency.log",
    priority: FIRST
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params("adjacency"),
    shell:
        "{params.command} {log:q}"


rule whole_adjacency:
    """Optional: all of the adjacency, which no stage needs."""
    input:
        findings=rules.extract.output.findings,
    output:
        adjacency="results/{dataset}/adjacency.npz",
    log:
        "results/logs/{dataset}/whole_adjacency.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(mem_mb=round(500 + 2000 * CONFIG.adjacency.max_gb), minutes=30),
    params:
        **JOBS.params("adjacency.whole", max_gb=CONFIG.adjacency.max_gb),
    shell:
        "{params.command} {log:q}"
