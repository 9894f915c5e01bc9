"""Learning from training patients who have no diagnosis, and choosing whom to diagnose next."""
