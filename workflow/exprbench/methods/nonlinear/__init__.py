"""Classifiers that go by a sample's distance from the training samples or from the class means."""
