# snakemake --profile profiles/slurm TARGET. Needs: pip install ".[slurm]". See docs/cluster.md.

# Your cluster: these three are all that you should need to set.
default-resources:
  slurm_partition: cpu
  # slurm_account: my_project
set-resources:
  embed: &on_gpu { slurm_partition: gpu }
  search: *on_gpu
  train: *on_gpu
  train_variant: *on_gpu
  cross_validate: *on_gpu
  sweep_point: *on_gpu
  label_draw: *on_gpu

executor: slurm
jobs: 50 # In the queue at once.
retries: 2 # Each with twice the memory and time. Training resumes from its checkpoint.
latency-wait: 60 # Seconds for a shared file system to show a job's output.
slurm-status-command: squeue # sacct misses a job that is cancelled at once, and the run hangs.
slurm-init-seconds-before-status-checks: 10 # The plugin's 40 is longer than most of our jobs.

# Jobs of a few seconds share an allocation.
groups:
  extract: gather
  adjacency: gather
  evaluate: score
  audit: score
  comparisons: summarise
  accuracy_figure: summarise
  dataset_tables: summarise
  dataset_figures: plot
group-components:
  score: 8
  summarise: 2
  plot: 4
