"""The record schema, and readers that produce it."""
