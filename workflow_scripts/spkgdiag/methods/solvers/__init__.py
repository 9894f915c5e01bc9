"""What the baselines need of libraries that are slow to import."""
