rule extract:
    """Cut the verdict from each record, and list its findings."""
    input:
        unpack(lexicon_file),
        records=rules.ingest.output.records,
    output:
        findings="results/{dataset}/findings.parquet",
        reader="results/{dataset}/reader.json",
    log:
        "results/logs/{dataset}/extract.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=1500,
    params:
        **JOBS.params("extract", extraction=CONFIG.extraction.in_use(), aliases=aliases),
    shell:
        "{params.command} {log:q}"


rule estimate_dataset:
    """Count the requests and tokens that an LLM would be sent."""
    input:
        unpack(lexicon_file),
        records=rules.ingest.output.records,
    output:
        estimate=temp("results/{dataset}/estimate"),
    log:
        "results/logs/{dataset}/estimate.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        **JOBS.params("estimate", extraction=CONFIG.extraction.in_use(), aliases=aliases),
    shell:
        "{params.command} {log:q}"


rule estimate:
    """Optional: the LLM's dry run, for every dataset."""
    input:
        expand(rules.estimate_dataset.output, dataset=ALL_DATASETS),


rule score_extraction:
    """Optional: score the extractor against the dataset's annotations."""
    input:
        unpack(lexicon_file),
        records=rules.ingest.output.records,
    output:
        scores="results/{dataset}/extraction_scores.csv",
    log:
        "results/logs/{dataset}/score_extraction.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=1500,
    params:
        **JOBS.params("score_extraction", extraction=CONFIG.extraction.in_use(), aliases=aliases),
    shell:
        "{params.command} {log:q}"


rule triples:
    """Optional: [symptom, indicates, disease], counted over training records."""
    input:
        findings=rules.extract.output.findings,
    output:
        table="results/{dataset}/triples.csv",
    log:
        "results/logs/{dataset}/triples.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **JOBS.params("triples"),
    shell:
        "{params.command} {log:q}"
