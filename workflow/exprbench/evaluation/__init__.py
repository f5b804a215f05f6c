"""Folds, the one cross-validation loop, and its metrics."""
