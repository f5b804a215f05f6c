# Snakemake reads this on every run; the command line overrides it.
rerun-incomplete: true # redo what a killed run left half written
scheduler: greedy # the default solves an integer program before each job, which can take longer than the job
