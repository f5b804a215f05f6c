"""The fuzzy rule classifier: memberships, one rule per sample, then a small cover of those rules."""
