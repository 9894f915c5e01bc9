# Snakemake applies this profile to every run.
rerun-incomplete: true # A killed job starts again.
nolock: true # The workflow holds its own lock, which a killed run doesn't leave behind.
scheduler: greedy # The default solver takes longer than most of our jobs.
