# What each method's jobs are given. It all follows from the method's own spec.


def point(wildcards):
    """A job's method, and the config that it runs under: a sweep's, or the run's own."""
    if "point" in wildcards.keys():
        swept = RUN.sweep[wildcards.point]
        return METHODS[swept.method], swept.config
    return METHODS[wildcards.method], CONFIG


def spec(wildcards):
    return point(wildcards)[0].spec


def method_settings(wildcards):
    method, config = point(wildcards)
    return method.settings(config.recipes)


def method_sampling(wildcards):
    return point(wildcards)[1].sampling if spec(wildcards).uses_graph else None


def method_code(wildcards):
    files = METHODS.files[spec(wildcards).key], *layer_code(method_settings(wildcards))
    return list(dict.fromkeys(files))


def layer_code(settings):
    layer = getattr(settings, "layer", None)
    return [LAYERS.files[layer]] if layer in LAYERS else []


def layer_code_of(method):
    """For a job that opens this method's classifier."""
    return lambda wildcards: layer_code(METHODS[method].settings(CONFIG.recipes))


def method_seeds(wildcards):
    """They follow the dataset's size. Snakemake asks again once `ingest` has counted it."""
    return CONFIG.seeds_for(*RUN.size(wildcards.dataset), wildcards.method)


def methods_where(condition):
    return one_of(key for key, method in METHODS.items() if condition(method.spec))


def is_plain(spec):
    return not (spec.uses_graph or spec.uses_gpu)


def graph_files(wildcards):
    if not spec(wildcards).uses_graph:
        return {}
    return {"embeddings": rules.embed.output.embeddings, "subgraphs": rules.sample.output.subgraphs}


def findings_file(wildcards):
    return [f"results/{wildcards.dataset}/findings.parquet"]


def fold_neighbours(wildcards):
    if not (sampling := method_sampling(wildcards)):
        return {}
    return {"neighbours": f"results/{{dataset}}/folds/neighbours_{{repeat}}_{sampling.k}"}


def method_folder(dataset, method):
    benchmark = BENCHMARKS.get(dataset)
    if method == "tuned_annotations" and benchmark and not benchmark.has_text:
        method = "tuned"  # Without text they are one model.
    return f"results/{dataset}/methods/{method}"


def predictions_file(wildcards):
    return f"{method_folder(wildcards.dataset, wildcards.method)}/predictions.npz"


def wordless_classifier(wildcards):
    return f"{method_folder(wildcards.dataset, 'tuned_annotations')}/classifier"


def about(wildcards):
    own = spec(wildcards)
    encoder = CONFIG.embedding.model if own.uses_graph else None
    return {"setting": own.setting, "encoder": encoder, "input": own.reads, "role": own.role}
