"""Decision trees: one cut, C4.5 and the random forest."""
