"""Steps that may precede any method: choosing genes, and merging the sources into the training set."""
