rule inquire:
    """Interview each test patient, starting from their explicit symptoms."""
    input:
        classifier=wordless_classifier,
        preprocessor=rules.fit_reader.output.preprocessor,
        findings=rules.extract.output.findings,
    output:
        predictions="results/{dataset}/methods/asking/predictions.npz",
        interviews="results/{dataset}/methods/asking/interviews.npz",
    log:
        "results/logs/{dataset}/inquire.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(mem_mb=2000, minutes=30, per_mb=20),
    params:
        **JOBS.params("inquire", uses=layer_code_of("asking"), sampling=CONFIG.sampling),
    shell:
        "{params.command} {log:q}"


rule inquiry_table:
    """Accuracy by the questions allowed."""
    input:
        interviews=expand(rules.inquire.output.interviews, dataset=ALL_DATASETS),
        test_labels=expand(rules.ingest.output.test_labels, dataset=ALL_DATASETS),
    output:
        table="results/inquiry.csv",
        latex="results/inquiry.tex",
    log:
        "results/logs/tables/inquiry.log",
    localrule: True
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params("tables.inquiry", titles=TITLES),
    shell:
        "{params.command} {log:q}"


rule inquiry_figure:
    """The same, as a plot."""
    input:
        table=rules.inquiry_table.output.table,
    output:
        figure="results/figures/inquiry.svg",
    log:
        "results/logs/figures/inquiry.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **needs(),
    params:
        **JOBS.params("figures.inquiry"),
    shell:
        "{params.command} {log:q}"
