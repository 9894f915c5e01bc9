rule fit_reader:
    """Learn disease names, symptom names and recurring phrases from the training records."""
    input:
        records=rules.ingest.output.records,
    output:
        reader="results/{dataset}/reader.json",
    log:
        "results/logs/{dataset}/fit_reader.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params(
            "fit_reader",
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
        reader=rules.fit_reader.output.reader,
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
        **JOBS.params("extract_shard", extraction=CONFIG.extraction.in_use()),
    shell:
        "{params.command} {log:q}"


rule extract:
    """Gather every record's findings."""
    input:
        shards=gather.extract("results/{{dataset}}/shards/findings_{scatteritem}.parquet"),
        reader=rules.fit_reader.output.reader,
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
        **JOBS.params("extract"),
    shell:
        "{params.command} {log:q}"


rule estimate_dataset:
    """Count the requests and tokens that an LLM would be sent."""
    input:
        records=rules.ingest.output.records,
        reader=rules.fit_reader.output.reader,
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
        **JOBS.params("estimate"),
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
        reader=rules.fit_reader.output.reader,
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
        **JOBS.params("score_extraction", extraction=CONFIG.extraction.in_use()),
    shell:
        "{params.command} {log:q}"


rule triples:
    """Optional: [symptom, indicates, disease], counted over training records."""
    input:
        findings=rules.extract.output.findings,
        reader=rules.fit_reader.output.reader,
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
        **JOBS.params("triples"),
    shell:
        "{params.command} {log:q}"
