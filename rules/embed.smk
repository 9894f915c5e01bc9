rule embed:
    """Give each of the training records' symptoms a vector."""
    input:
        findings=rules.extract.output.findings,
    output:
        embeddings="results/{dataset}/embeddings.npz",
    log:
        "results/logs/{dataset}/embed.log",
    priority: FIRST
    conda:
        GPU_ENV
    threads: cores(FEW_THREADS, MANY_THREADS)
    resources:
        **needs(mem_mb=2500, minutes=30, per_mb=20),
        gpu=GPUS if CONFIG.embedding.provider == "local" else 0,
    params:
        **JOBS.params(
            "embed", embedding=CONFIG.embedding, revision=ENCODER_REVISION, device=CONFIG.device
        ),
    shell:
        "{params.command} {log:q}"
