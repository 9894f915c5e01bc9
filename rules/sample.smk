rule sample:
    """Find each patient's most similar linked training patients, and their subgraph."""
    input:
        records=rules.ingest.output.records,
        index_file=rules.adjacency.output.index_file,
        embeddings=rules.embed.output.embeddings,
    output:
        subgraphs="results/{dataset}/subgraphs.npz",
    log:
        "results/logs/{dataset}/sample.log",
    conda:
        "../envs/cpu.yaml"
    threads: MANY_THREADS
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        **JOBS.params("sample", sampling=CONFIG.sampling),
    shell:
        "{params.command} {log:q}"
