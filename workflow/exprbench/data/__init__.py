"""Stage 1: fetch, read, label and normalise datasets."""
