"""From symptom phrases to vectors."""
