"""General-purpose classifiers that every benchmark should beat."""
