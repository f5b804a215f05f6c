"""Every test, and the verdict, as tables."""
