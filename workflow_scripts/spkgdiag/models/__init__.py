"""The message-passing network, its training, and the baselines."""
