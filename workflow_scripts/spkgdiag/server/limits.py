"""The most that the server takes. docs/serve.md states these."""

BODY_BYTES = 10_000_000
PATIENTS = 10_000
DIAGNOSES = 1_000_000
"""In one answer, which is held in memory whole."""
SMALL_BYTES, SMALL_PATIENTS = 20_000, 20
"""A request past either is large, and may not take the last worker."""
WAITING, WAITING_LARGE = 256, 16
