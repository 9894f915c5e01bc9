rule fit_reader:
    """Learn disease names, symptom names and recurring phrases from the training records."""
    input:
        records=rules.ingest.output.records,
    output:
        preprocessor="results/{dataset}/preprocessor.json",
    log:
        "results/logs/{dataset}/fit_reader.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params(
            "extract.fit",
            uses=extractor_code,
            extraction=CONFIG.extraction.in_use(),
            aliases=aliases,
            lexicon=lexicon,
            content=lexicon_digest,
        ),
    shell:
        "{params.command} {log:q}"


rule extract_shard:
    """Cut the verdict from a share of the records, and list their findings."""
    input:
        records=rules.ingest.output.records,
        preprocessor=rules.fit_reader.output.preprocessor,
    output:
        shard="results/{dataset}/shards/findings_{scatteritem}.parquet",
    log:
        "results/logs/{dataset}/extract_{scatteritem}.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(minutes=30),
    params:
        **JOBS.params(
            "extract.transform", uses=extractor_code, extraction=CONFIG.extraction.in_use()
        ),
    shell:
        "{params.command} {log:q}"


rule extract:
    """Gather every record's findings."""
    input:
        shards=gather.extract("results/{{dataset}}/shards/findings_{scatteritem}.parquet"),
        preprocessor=rules.fit_reader.output.preprocessor,
    output:
        findings="results/{dataset}/findings.parquet",
        seen="results/{dataset}/seen_in_training.parquet",
    log:
        "results/logs/{dataset}/extract.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params("extract.gather"),
    shell:
        "{params.command} {log:q}"


rule estimate_dataset:
    """Count the requests and tokens that an LLM would be sent."""
    input:
        records=rules.ingest.output.records,
        preprocessor=rules.fit_reader.output.preprocessor,
    output:
        estimate=temp("results/{dataset}/estimate"),
    log:
        "results/logs/{dataset}/estimate.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params("extraction_extras.estimate", uses=extractor_code),
    shell:
        "{params.command} {log:q}"


rule estimate:
    """Optional: the LLM's dry run, for every dataset."""
    input:
        expand(rules.estimate_dataset.output, dataset=ALL_DATASETS),


rule score_extraction:
    """Optional: score the extractor against the dataset's annotations."""
    input:
        records=rules.ingest.output.records,
        preprocessor=rules.fit_reader.output.preprocessor,
    output:
        scores="results/{dataset}/extraction_scores.csv",
    log:
        "results/logs/{dataset}/score_extraction.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(minutes=30),
    params:
        **JOBS.params(
            "extraction_extras.score", uses=extractor_code, extraction=CONFIG.extraction.in_use()
        ),
    shell:
        "{params.command} {log:q}"


rule triples:
    """Optional: [symptom, indicates, disease], counted over training records."""
    input:
        findings=rules.extract.output.findings,
        preprocessor=rules.fit_reader.output.preprocessor,
    output:
        table="results/{dataset}/triples.csv",
    log:
        "results/logs/{dataset}/triples.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params("extraction_extras.export_triples"),
    shell:
        "{params.command} {log:q}"
