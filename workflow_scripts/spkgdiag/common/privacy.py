"""What may be kept from patients' own wording."""

MIN_PATIENTS = 5
"""A phrase or n-gram learnt from text is kept only if this many different patients used it."""
