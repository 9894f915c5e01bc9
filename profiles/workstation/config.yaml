# snakemake --profile profiles/workstation TARGET: one machine with a GPU.
cores: all
resources:
  gpu: 1 # Jobs use the first visible card, so they take turns. Choose it with CUDA_VISIBLE_DEVICES.
