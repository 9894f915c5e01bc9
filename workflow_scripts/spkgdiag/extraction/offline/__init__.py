"""Findings from text by word lists and rules, without a network or a model."""
