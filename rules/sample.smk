rule search:
    """For a share of the training patients, find the most similar linked ones."""
    input:
        index_file=rules.adjacency.output.index_file,
        embeddings=rules.embed.output.embeddings,
    output:
        shard="results/{dataset}/shards/neighbours_{scatteritem}.npz",
    log:
        "results/logs/{dataset}/search_{scatteritem}.log",
    priority: FIRST
    conda:
        GPU_ENV
    threads: cores(FEW_THREADS, MANY_THREADS)
    resources:
        **needs(mem_mb=3500, minutes=30, per_mb=10),
        gpu=GPUS,
    params:
        **JOBS.params("sample.search", k=CONFIG.sampling.k, device=CONFIG.device),
    shell:
        "{params.command} {log:q}"


rule sample:
    """Gather the neighbours, and grow each patient's subgraph from them."""
    input:
        index_file=rules.adjacency.output.index_file,
        shards=gather.sample("results/{{dataset}}/shards/neighbours_{scatteritem}.npz"),
    output:
        subgraphs="results/{dataset}/subgraphs.npz",
    log:
        "results/logs/{dataset}/sample.log",
    priority: FIRST
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(per_mb=30),
    params:
        **JOBS.params("sample.grow", sampling=CONFIG.sampling),
    shell:
        "{params.command} {log:q}"
