"""The message-passing network and its training."""
