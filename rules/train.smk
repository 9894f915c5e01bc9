rule train:
    """Train one of our recipes for every seed, and keep its classifier."""
    input:
        unpack(graph_files),
        findings=rules.extract.output.findings,
    output:
        predictions="results/{dataset}/methods/{method}/predictions.npz",
        classifier=directory("results/{dataset}/methods/{method}/classifier"),
    log:
        "results/logs/{dataset}/train_{method}.log",
    wildcard_constraints:
        method=methods_where(lambda spec: spec.role == "recipe"),
    priority: EARLY
    conda:
        GPU_ENV
    threads: cores(FEW_THREADS, min(MANY_THREADS, len(CONFIG.seeds)))
    resources:
        **needs(mem_mb=3000, minutes=120, per_mb=50),
        gpu=GPUS,
    params:
        **JOBS.params(
            "train",
            uses=method_code,
            settings=method_settings,
            sampling=method_sampling,
            seeds=method_seeds,
            device=CONFIG.device,
        ),
    shell:
        "{params.command} {log:q}"


use rule train as train_variant with:
    output:
        predictions="results/{dataset}/methods/{method}/predictions.npz",
    wildcard_constraints:
        method=methods_where(
            lambda spec: spec.role not in ("recipe", "asking") and not is_plain(spec)
        ),
    threads: 1


rule train_baseline:
    """Train a method that needs neither the graph nor a GPU."""
    input:
        findings=rules.extract.output.findings,
    output:
        predictions="results/{dataset}/methods/{method}/predictions.npz",
    log:
        "results/logs/{dataset}/train_{method}.log",
    wildcard_constraints:
        method=methods_where(is_plain),
    priority: lambda w: EARLY * spec(w).is_slow
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(mem_mb=2000, minutes=60, per_mb=250),
    params:
        **JOBS.params(
            "train_baseline", uses=method_code, settings=method_settings, seeds=method_seeds
        ),
    shell:
        "{params.command} {log:q}"
