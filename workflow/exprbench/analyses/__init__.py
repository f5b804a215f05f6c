"""Optional checks of a benchmark: shuffled labels, learning curves and other cohorts."""
