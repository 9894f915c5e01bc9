"""The saved model: it predicts, explains and asks."""
