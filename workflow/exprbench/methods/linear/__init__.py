"""Classifiers whose score is a weighted sum of genes."""
