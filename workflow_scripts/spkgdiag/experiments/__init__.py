"""Training on one part of a dataset and predicting the rest."""
