"""Learn to diagnose from patient-doctor dialogues. Research software, not a medical device."""
