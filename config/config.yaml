# yaml-language-server: $schema=config.schema.json
# The defaults. Override any part with --configfile FILE or --config KEY=VALUE.
# Relative paths start at the folder you run in.

seeds: [0, 1, 2, 3, 4] # Each seed trains one model, and the tables give their mean.
# The methods to compare. You can add gcn, gat and, in Table 2, bilstm, cnn_attention or transformer.
methods: [tuned, paper, asking, tuned_annotations, tuned_no_names, logistic, naive_bayes, boosting, tfidf_lr, svm_exp, svm_exp_imp]
plugins: [] # Python files that add a method, layer, extractor or benchmark. See docs/extending.md.
device: auto # auto, cpu or cuda. auto takes CUDA when there is one.
cache_dir: cache # LLM replies, embeddings and downloads, shared by datasets and runs.
checkpoint_seconds: 60 # Training saves its state this often, and a stopped job resumes from it.

large_datasets: # These get fewer seeds and methods, unless you set seeds or methods yourself.
  records: 50000 # A dataset with this many training records or more is large.
  records_by_classes: 5000000 # So is one whose training records times classes reach this.
  seeds: 1 # How many of the seeds it gets; null for all.
  without: [paper] # Methods that it does not get. The paper recipe would take most of the time.

shards: # How many jobs a stage is split into, for a cluster. It changes no result.
  extract: 1 # Each job takes the LLM's whole rate limit, so divide that limit by this number.
  sample: 1 # How many jobs share the neighbour search.

benchmarks: # The columns of Table 1.
  names: [mz4, mz10, dxy, synthetic] # The benchmarks to measure.
  mirror: ../shared/benchmarks # A folder tried before any download.
  host: https://raw.githubusercontent.com # Where downloads come from.

datasets: {} # Your own datasets, by name. See docs/your-data.md.

extraction: # From records to findings.
  # auto: what a record lists, and what the offline extractor finds in its text.
  # llm: the same, with a chat model. offline: the text alone, wherever there is one.
  # A benchmark keeps its annotations alone under auto, and its text replaces them otherwise.
  extractor: auto
  llm: # A chat model, on OpenAI, Azure or a compatible server. See docs/llm.md.
    model: null # Its name on the server; on Azure, the deployment's.
    options: {} # Sent with each request, such as temperature or reasoning_effort.
    max_characters: 8000 # A longer text is split at turns, and is asked again if this changes.
    context_tokens: null # The server's context size. null means 4096, or 128000 on OpenAI and Azure.
    batch: false # Use the Batch API: half the price, and up to 24 hours.
    batch_poll_seconds: 60 # How long to wait between checks on a running batch.
    base_url: https://api.openai.com/v1 # The only address that text is sent to.
    # The environment variable that holds the key; null sends none.
    api_key_env: auto # OPENAI_API_KEY for OpenAI's own address, and none for any other.
    concurrency: 8 # How many requests each job may have open at once.
    requests_per_minute: 500 # The limit for each job; null for none.
    tokens_per_minute: null # The limit for each job, by a rough count of the input.
    timeout_seconds: 120 # The wait for one request. Each other open request adds as much.
    retries: 3 # How often a failed request or an unusable reply is tried again.

embedding: # From symptom phrases to vectors.
  provider: local # local, or openai for OpenAI, Azure and compatible servers.
  # local: a sentence-transformers model's name on huggingface.co, or a folder.
  # openai: its name on the server, such as text-embedding-3-large.
  model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  # The rest is for the provider openai alone.
  dimensions: null # Ask for shorter vectors; null keeps the model's own length.
  inputs_per_request: 2048 # The most phrases in a request. It is halved until the server accepts.
  base_url: https://api.openai.com/v1 # The only address that phrases are sent to.
  api_key_env: auto # As for the chat model.
  concurrency: 4 # How many requests each job may have open at once.
  requests_per_minute: 500 # The limit for each job; null for none.
  tokens_per_minute: null # The limit for each job, by a rough count of the input.
  timeout_seconds: 120 # The wait for one request. Each other open request adds as much.
  retries: 3 # How often a failed request is tried again.

adjacency: # Patients who share a symptom.
  max_gb: 1.0 # The optional adjacency.npz is refused above this size.

sampling: # Each patient's subgraph.
  k: 8 # A patient's neighbours are the k most similar patients who share a symptom.
  hops: 2 # How many steps the subgraph grows by, from neighbour to neighbour.

recipes: # The network and its training.
  paper: # As published: Adagrad with cosine annealing, on present findings.
    width: 100 # The length of every hidden vector.
    layers: 1 # The number of message-passing layers. More than one is many times slower.
    layer: mpnn # The kind of layer: mpnn, which is the paper's, gcn, gat or a plugin's.
    dropout: 0.42 # The share of values dropped after each batch norm.
    learning_rate: 0.0006 # The rate in the first epoch, from which it falls.
    batch_size: 8 # The number of patients in a training step.
    epochs: 50 # Passes over the training records. The last pass's model is kept.
  tuned: # Chosen by cross-validation on training records. See docs/method.md.
    width: 64 # The length of every hidden vector.
    most_width: 256 # With many classes the width grows to half their number, up to this.
    vote_pace: 1 # How fast the tokens' own votes learn. It falls as the width grows.
    layers: 1 # The number of message-passing layers.
    layer: mpnn # The kind of layer.
    dropout: 0.5 # The share of values dropped after each batch norm.
    input_dropout: 0.3 # The share of inputs hidden in each training step; less in very short records.
    optimiser: adamw # adamw or adagrad. Both use cosine annealing.
    learning_rate: 0.003 # The rate in the first epoch, from which it falls.
    batch_size: 64 # The least number of patients in a training step.
    max_batches: 100 # The most steps in an epoch. Batches grow to keep within it.
    epochs: 10 # Passes over the training records. The last pass's model is kept.
    steps_for_numbers: 600 # With numbers among the inputs, the epochs grow to reach so many steps.
    whitened: 64 # Dimensions kept of the whitened symptom vectors; 0 takes their plain mean.
    identity: true # Each symptom also has a learned vector and vote of its own.
    details: true # Read denied and uncertain findings, and explicit against implicit.
    wording: true # Read the patient's own words, where there is text.
    order: true # Read which symptom came first, where the records' order is real.
    other_labels: true # Learn from all of a visit's diagnoses, not only from the main one.
    folds: 5 # Each seed averages this many networks, each trained without one fold of the records.
    naive_bayes: true # Blend with naive Bayes, as far as the skipped folds show that it helps.
    twins: true # Also blend with the diagnoses of training patients who have the very same findings.
    ridge: true # Also blend with ridge regression on the tokens, where classes have few records.
    guesses: true # Also blend with models that learn from the records without a diagnosis.

cross_validation: # The tuned recipe, its parts and the baselines, on training records.
  folds: 5 # The number of folds in each repeat. A patient's records stay in one fold.
  repeats: 2 # 0 leaves cross-validation out of the report. Synthetic, being large, gets one.

label_curve: # Accuracy when most training labels are hidden, for results/label_curve.csv.
  labels_a_class: [2, 5, 20, 50] # How many labels are shown, on average for each class.
  draws: 10 # 0 leaves the curve out of the report. Synthetic, being large, gets at most five.

# Values to cross-validate in every combination, for results/sweep.csv. Any key under sampling or
# recipes may be varied, such as {sampling.k: [4, 8], recipes.tuned.width: [32, 64]}.
sweep: {}

report: # results/report.html
  patient_text: false # Show the audit's words and phrases, which come from patients' text.
