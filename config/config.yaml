# yaml-language-server: $schema=config.schema.json
# The defaults. Override any part with --configfile FILE or --config KEY=VALUE.
# Relative paths start at the folder you run in.

seeds: [0, 1, 2, 3, 4] # One model each; the tables give the mean.
methods: [paper, svm_exp, svm_exp_imp] # The rows to measure.
device: auto # auto, cpu or cuda. auto takes CUDA when there is one.
cache_dir: cache # Embeddings and downloads, shared by datasets and runs.

benchmarks: # The columns of Table 1.
  names: [mz4, mz10, dxy, synthetic] # Which to measure.
  mirror: ../shared/benchmarks # A folder tried before any download.
  host: https://raw.githubusercontent.com # Where downloads come from.

datasets: {} # Your own, by name. See docs/configuration.md.

embedding: # From symptom phrases to vectors.
  # A sentence-transformers model: its name on huggingface.co, or a folder.
  model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2

adjacency: # Patients who share a symptom.
  max_gb: 1.0 # The optional adjacency.npz is refused above this size.

sampling: # Each patient's subgraph.
  k: 8 # Neighbours a patient: the most similar of those who share a symptom.
  hops: 2 # Steps from neighbour to neighbour.

recipes: # The network and its training.
  paper: # As published: Adagrad with cosine annealing, on present findings.
    width: 100 # Of every hidden vector.
    layers: 1 # Of message passing. More than one is many times slower.
    dropout: 0.42 # After each batch norm.
    learning_rate: 0.0006 # At the first epoch.
    batch_size: 8 # Patients a step.
    epochs: 50 # The last one is reported.
