"""What the Snakemake rules need: the config, job wiring and staleness."""
