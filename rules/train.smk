rule train:
    """Train the network for every seed."""
    input:
        findings=rules.extract.output.findings,
        embeddings=rules.embed.output.embeddings,
        subgraphs=rules.sample.output.subgraphs,
    output:
        predictions="results/{dataset}/methods/{method}/predictions.npz",
        classifier="results/{dataset}/methods/{method}/classifier.json",
        weights="results/{dataset}/methods/{method}/weights.safetensors",
    log:
        "results/logs/{dataset}/train_{method}.log",
    wildcard_constraints:
        method=methods_of("network"),
    conda:
        GPU_ENV
    threads: min(MANY_THREADS, len(CONFIG.seeds))
    resources:
        **needs(mem_mb=3000, minutes=120, per_mb=20),
        gpu=GPUS,
    params:
        **JOBS.params(
            "train",
            recipe=lambda w: CONFIG.recipes.of(METHODS[w.method].variant),
            seeds=CONFIG.seeds,
            device=CONFIG.device,
        ),
    shell:
        "{params.command} {log:q}"


rule train_baseline:
    """Train a method that needs no graph."""
    input:
        findings=rules.extract.output.findings,
    output:
        predictions="results/{dataset}/methods/{method}/predictions.npz",
    log:
        "results/logs/{dataset}/train_{method}.log",
    wildcard_constraints:
        method=methods_of("baseline"),
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(mem_mb=2000, minutes=60, per_mb=250),
    params:
        **JOBS.params("train_baseline", reading=baseline_inputs, seeds=CONFIG.seeds),
    shell:
        "{params.command} {log:q}"


rule train_variant:
    """Train a recipe with something changed, on a graph of its own."""
    input:
        findings=rules.extract.output.findings,
        embeddings=rules.embed.output.embeddings,
    output:
        predictions="results/{dataset}/methods/{method}/predictions.npz",
    log:
        "results/logs/{dataset}/train_{method}.log",
    wildcard_constraints:
        method=methods_of("variant"),
    conda:
        GPU_ENV
    threads: 1
    resources:
        **needs(mem_mb=3000, minutes=120, per_mb=50),
        gpu=GPUS,
    params:
        **JOBS.params(
            "train_variant",
            variant=lambda w: METHODS[w.method].variant,
            recipe=lambda w: getattr(CONFIG.recipes, METHODS[w.method].variant.recipe),
            sampling=CONFIG.sampling,
            seeds=CONFIG.seeds,
            device=CONFIG.device,
        ),
    shell:
        "{params.command} {log:q}"


rule train_rival:
    """Train our version of one of the paper's neural rivals."""
    input:
        findings=rules.extract.output.findings,
    output:
        predictions="results/{dataset}/methods/{method}/predictions.npz",
    log:
        "results/logs/{dataset}/train_{method}.log",
    wildcard_constraints:
        method=methods_of("rival"),
    conda:
        GPU_ENV
    threads: 1
    resources:
        **needs(mem_mb=3000, minutes=240),
        gpu=GPUS,
    params:
        **JOBS.params("train_rival", seeds=CONFIG.seeds, device=CONFIG.device),
    shell:
        "{params.command} {log:q}"
