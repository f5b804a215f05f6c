"""Published ways to learn from several studies at once."""
