"""Stage 4: splits, cross-validation, metrics and tests."""
