"""Stage 3: the classifiers, as scikit-learn estimators. `registry` lists them."""
