# yaml-language-server: $schema=config.schema.json
# The defaults. Override any part with --configfile FILE or --config KEY=VALUE.
# Relative paths start at the folder you run in.

seeds: [0, 1, 2, 3, 4] # One model each; the tables give the mean.
# The rows to measure. Table 2 can also have bilstm, cnn_attention and transformer.
methods: [tuned, paper, asking, tuned_annotations, tuned_no_names, logistic, naive_bayes, boosting, tfidf_lr, svm_exp, svm_exp_imp]
plugins: [] # Python files that add a method, layer, extractor or benchmark. See docs/extending.md.
device: auto # auto, cpu or cuda. auto takes CUDA when there is one.
cache_dir: cache # LLM replies, embeddings and downloads, shared by datasets and runs.
checkpoint_seconds: 60 # Training saves its state this often, and a stopped job resumes from it.

large_datasets: # They get less by default, and the run says so. Setting seeds or methods lifts this.
  records: 50000 # A dataset with this many training records or more is large.
  seeds: 1 # How many of the seeds it gets; null for all.
  without: [paper] # Methods that it does not get. The paper recipe would take most of the time.

shards: # Jobs that a stage is split into, for a cluster. The results are the same for any number.
  extract: 1 # Each has the LLM's whole rate limit, so divide that by this.
  sample: 1 # Of the neighbour search.

benchmarks: # The columns of Table 1.
  names: [mz4, mz10, dxy, synthetic] # Which to measure.
  mirror: ../shared/benchmarks # A folder tried before any download.
  host: https://raw.githubusercontent.com # Where downloads come from.

datasets: {} # Your own, by name. See docs/your-data.md.

extraction: # From records to findings.
  # auto: what a record lists, and what the offline extractor finds in its text.
  # llm: the same, with a chat model. offline: the text alone, wherever there is one.
  # A benchmark keeps its annotations alone under auto, and its text replaces them otherwise.
  extractor: auto
  llm: # A chat model, on OpenAI, Azure or a compatible server. See docs/llm.md.
    model: null # Its name on the server; on Azure, the deployment's.
    options: {} # Sent with each request, such as temperature or reasoning_effort.
    max_characters: 8000 # Longer texts are split at turns. Changing it asks those again.
    context_tokens: null # The server's, which requests fit. null: 4096; 128000 on OpenAI and Azure.
    batch: false # Use the Batch API: half the price, and up to 24 hours.
    batch_poll_seconds: 60 # Between looks at a running batch.
    base_url: https://api.openai.com/v1 # The only address that text is sent to.
    # The environment variable that holds the key; null sends none.
    api_key_env: auto # OPENAI_API_KEY for OpenAI's own address, and none for any other.
    concurrency: 8 # Requests in flight, in each job.
    requests_per_minute: 500 # In each job; null for no limit.
    tokens_per_minute: null # Likewise, by a rough count of the input.
    timeout_seconds: 120 # For one request, and as long again for each other in flight.
    retries: 3 # After a failed request, and after an unusable reply.

embedding: # From symptom phrases to vectors.
  provider: local # local, or openai for OpenAI, Azure and compatible servers.
  # local: a sentence-transformers model's name on huggingface.co, or a folder.
  # openai: its name on the server, such as text-embedding-3-large.
  model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  # The rest is for the provider openai alone.
  dimensions: null # Ask for shorter vectors; null keeps the model's own length.
  inputs_per_request: 2048 # At most. Halved until the server accepts it.
  base_url: https://api.openai.com/v1 # The only address that phrases are sent to.
  api_key_env: auto # As for the chat model.
  concurrency: 4 # Requests in flight, in each job.
  requests_per_minute: 500 # In each job; null for no limit.
  tokens_per_minute: null # Likewise, by a rough count of the input.
  timeout_seconds: 120 # For one request, and as long again for each other in flight.
  retries: 3 # After a failed request.

adjacency: # Patients who share a symptom.
  max_gb: 1.0 # The optional adjacency.npz is refused above this size.

sampling: # Each patient's subgraph.
  k: 8 # Neighbours a patient: the most similar of those who share a symptom.
  hops: 2 # Steps from neighbour to neighbour.

recipes: # The network and its training.
  paper: # As published: Adagrad with cosine annealing, on present findings.
    width: 100 # Of every hidden vector.
    layers: 1 # Of message passing. More than one is many times slower.
    layer: mpnn # The kind of layer: mpnn, which is the paper's, gcn, gat or a plugin's.
    dropout: 0.42 # After each batch norm.
    learning_rate: 0.0006 # At the first epoch.
    batch_size: 8 # Patients a step.
    epochs: 50 # The last one is reported.
  tuned: # Chosen by cross-validation on training records. See docs/method.md.
    width: 64 # Of every hidden vector.
    layers: 1 # Of message passing.
    layer: mpnn # The kind of layer.
    dropout: 0.5 # After each batch norm.
    input_dropout: 0.3 # The share of inputs hidden in each training step.
    optimiser: adamw # Or adagrad. Both with cosine annealing.
    learning_rate: 0.003 # At the first epoch.
    batch_size: 64 # Patients a step, at least.
    max_batches: 100 # An epoch; batches grow to keep within it.
    epochs: 10 # The last one is reported.
    whitened: 64 # Dimensions kept of the whitened symptom vectors; 0 takes their plain mean.
    identity: true # Each symptom also has a learned vector and vote of its own.
    details: true # Read denied and uncertain findings, and explicit against implicit.
    wording: true # Read the patient's own words, where there is text.
    folds: 5 # Networks a seed. Each skips a fold of the training records, and they are averaged.
    naive_bayes: true # Blend with naive Bayes, as far as the skipped folds show that it helps.
    twins: true # Likewise with the diagnoses of training patients who have the very same findings.

cross_validation: # The tuned recipe, its parts and the baselines, on training records.
  folds: 5 # In each repeat. A patient's records stay in one.
  repeats: 2 # 0 leaves it out of the report. Synthetic, being large, gets one.

# Values to cross-validate in every combination, for results/sweep.csv. Any key under sampling or
# recipes may be varied, such as {sampling.k: [4, 8], recipes.tuned.width: [32, 64]}.
sweep: {}

report: # results/report.html
  patient_text: false # Show the audit's words and phrases, which come from patients' text.
