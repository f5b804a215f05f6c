"""Classifiers that go by a sample's distance from others or from the class means, or by its genes' order."""
