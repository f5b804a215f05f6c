"""Other cohorts, learning curves, shuffled labels and KDVS discovery."""
