"""Low density separation: path distances, their embedding, and a transductive SVM on it."""
