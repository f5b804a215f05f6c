"""What several methods are built from. No method imports from another."""
