"""Findings from a chat model, through the OpenAI API or a compatible server."""
