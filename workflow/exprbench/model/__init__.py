"""A trained model: its steps, its answers, its description and its file."""
