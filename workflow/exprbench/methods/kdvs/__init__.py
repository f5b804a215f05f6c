"""Knowledge driven variable selection: a sparse linear model for each gene set."""
