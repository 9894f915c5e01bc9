"""Choosing the next question, and simulated patients who answer."""
