"""The classifiers that each paper compared itself with."""
