rule embed:
    """Give each distinct symptom a vector."""
    input:
        findings=rules.extract.output.findings,
    output:
        embeddings="results/{dataset}/embeddings.npz",
    log:
        "results/logs/{dataset}/embed.log",
    conda:
        "../envs/cpu.yaml"
    threads: MANY_THREADS
    resources:
        mem_mb=2500,
        runtime=30,
    params:
        **JOBS.params("embed", embedding=CONFIG.embedding, device=CONFIG.device),
    shell:
        "{params.command} {log:q}"
