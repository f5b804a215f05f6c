"""Which jobs an experiment needs, and running them in this process or under Snakemake."""
