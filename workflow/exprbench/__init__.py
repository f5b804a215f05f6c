"""Reproducible benchmarks of gene-expression classifiers."""
