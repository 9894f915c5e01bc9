"""Keeps the verdict, and the names of diseases, out of what models read."""
