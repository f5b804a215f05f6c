"""Stage 5: the report page and its figures."""
