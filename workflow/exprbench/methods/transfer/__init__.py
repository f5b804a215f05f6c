"""Linear classifiers that borrow from other studies as far as those agree with the target."""
