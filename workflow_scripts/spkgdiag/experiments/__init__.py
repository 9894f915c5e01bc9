"""Changed recipes and cross-validation: the evidence for each choice."""
