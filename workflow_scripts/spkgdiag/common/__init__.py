"""Errors, files and progress: what every stage needs."""
