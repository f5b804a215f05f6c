"""Turn the user's YAML into a checked experiment. Imported while Snakemake parses, so it stays light."""
