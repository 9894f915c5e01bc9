rule save_model:
    """Gather all that prediction needs into one folder."""
    input:
        findings=rules.extract.output.findings,
        reader=rules.extract.output.reader,
        embeddings=rules.embed.output.embeddings,
        subgraphs=rules.sample.output.subgraphs,
        classifier=f"results/{{dataset}}/methods/{SAVED}/classifier.json",
        weights=f"results/{{dataset}}/methods/{SAVED}/weights.safetensors",
        metrics=f"results/{{dataset}}/methods/{SAVED}/metrics.parquet",
    output:
        folder=directory("results/{dataset}/model"),
    log:
        "results/logs/{dataset}/save_model.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        **JOBS.params("save_model", embedding=CONFIG.embedding, sampling=CONFIG.sampling),
    shell:
        "{params.command} {log:q}"
