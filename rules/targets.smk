# Which files each table and the report are made from.

ALL_DATASETS = [*CONFIG.benchmarks.names, *CONFIG.datasets]
DATASETS = {1: CONFIG.benchmarks.names, 2: list(CONFIG.datasets), 3: ALL_DATASETS}
TITLES = [title_of(name) for name in ALL_DATASETS]
# With 24,000 training records, a second repeat would add little.
ENOUGH_FOR_ONE_REPEAT = ["synthetic"]
FEW_DRAWS = 5
IN_LABEL_CURVE = ["tuned", "without_graph", "label_spreading"]
IN_LABEL_CURVE += ["logistic", "naive_bayes", "svm_exp_imp", "tfidf_lr"]


def rows_of(table):
    methods = sorted(METHODS) if table == 3 else dict.fromkeys([*CONFIG.methods, "majority"])
    return [method for method in methods if table in METHODS[method].spec.tables]


def has_rows(table):
    return rows_of(table) not in ([], ["majority"])


def compared_tables():
    return [table for table in (1, 2) if DATASETS[table] and has_rows(table)]


def tables(wildcards):
    return [f"results/table{table}.csv" for table in compared_tables()]


def metrics_files(table, output="metrics"):
    if not DATASETS[table]:
        key = "datasets" if table == 2 else "benchmarks.names"
        stop(f"Table {table} has nothing to show: the config's '{key}' is empty.")
    if not has_rows(table):
        stop(f"None of the config's 'methods' is a row of Table {table}. Add one, such as tuned.")
    pattern = getattr(rules.evaluate.output, output)
    return expand(pattern, dataset=DATASETS[table], method=rows_of(table))


def compared_files(output):
    return [file for table in compared_tables() or [1] for file in metrics_files(table, output)]


def ablation_files(*methods):
    return expand(rules.evaluate.output.metrics, dataset=ALL_DATASETS, method=methods)


def repeats_of(dataset):
    repeats = 1 if dataset in ENOUGH_FOR_ONE_REPEAT else CONFIG.cross_validation.repeats
    return range(1, max(repeats, 1) + 1)


def cross_validated(dataset):
    parts = [key for key, method in METHODS.items() if method.spec.role == "part"]
    methods = dict.fromkeys(["tuned", *parts, *rows_of(2 if dataset in CONFIG.datasets else 1)])
    return [key for key in methods if METHODS[key].spec.cross_validated]


def fold_scores(wildcards):
    if not CONFIG.cross_validation.repeats:
        stop("Cross-validation is off. Set cross_validation.repeats to 1 or more.")
    return [
        f"results/{dataset}/folds/{method}/repeat_{repeat}.parquet"
        for dataset in ALL_DATASETS
        for method in cross_validated(dataset)
        for repeat in repeats_of(dataset)
    ]


def sweep_scores(wildcards):
    """Each point's values, and the files of its scores."""
    if not (RUN.sweep and ALL_DATASETS):
        stop(
            "A sweep needs a dataset, tuned or paper among the 'methods', and settings to try, "
            "such as --config 'sweep={sampling.k: [4, 8]}'."
        )
    folds = [(dataset, repeat) for dataset in ALL_DATASETS for repeat in repeats_of(dataset)]
    return [
        (each.values, [f"results/{d}/sweep/{name}/repeat_{r}.parquet" for d, r in folds])
        for name, each in RUN.sweep.items()
    ]


def curve_calls(wildcards):
    if not (CONFIG.label_curve.draws and ALL_DATASETS):
        stop("The label curve needs a dataset, and label_curve.draws of 1 or more.")
    return [
        f"results/{dataset}/label_curve/draw_{draw}.parquet"
        for dataset in ALL_DATASETS
        for draw in range(CONFIG.label_curve.draws)
        if draw < FEW_DRAWS or dataset not in ENOUGH_FOR_ONE_REPEAT
    ]


def report_parts(wildcards):
    if SAVED not in CONFIG.methods:
        stop(
            "The report is about one of our recipes. Add tuned or paper to the config's 'methods'."
        )
    names = ["table4", "table5", "statistics", "class_recall", "calibration"]
    figures, ablation = ["accuracy", "reliability"], {}
    if "asking" in CONFIG.methods:
        names, figures = [*names, "inquiry"], [*figures, "inquiry"]
    if CONFIG.benchmarks.names or CONFIG.cross_validation.repeats:
        names, figures = [*names, "table3"], [*figures, "hops"]
        ablation = {"ablation": ablation_files("mpnn_2_hops", "no_graph")}
    if CONFIG.cross_validation.repeats and SAVED == "tuned":
        names += ["crossvalidation", "table3_parts"]
    if CONFIG.label_curve.draws and SAVED == "tuned":
        names, figures = [*names, "label_curve"], [*figures, "label_curve"]
    if RUN.sweep:
        names, figures = [*names, "sweep"], [*figures, "sweep"]
    return ablation | {
        "tables": [*tables(wildcards), *(f"results/{name}.csv" for name in names)],
        "figures": [f"results/figures/{name}.svg" for name in figures],
    }
