# snakemake --profile workflow/profiles/slurm; see docs/cluster.md.
executor: slurm
jobs: 100
cores: 4 # the widest group of jobs
local-cores: 2 # on the login node
retries: 2 # each with twice the memory and three times the time
keep-going: true
rerun-incomplete: true
latency-wait: 60

# Every rule sets its own memory and time. Name your account and partition here if SLURM has no default.
# default-resources:
#   slurm_account: my_account
#   slurm_partition: short

# Most jobs take seconds, so one submission carries many.
groups:
  read_shared_matrix: matrices
  load_dataset: load
  normalise: normalise
  write_folds: folds
  check_data: checks
  compare_genes: genes
  cross_validate: benchmark
  trace_learning_curve: curves
  trace_panel_size: panels
  draw_random_lists: lists
  score_family: cross_study
  score_cohort: apply
  rank_by_family: ranks
  shuffle_labels: shuffles
group-components:
  matrices: 8
  load: 8
  normalise: 8
  folds: 32
  checks: 16
  genes: 16
  benchmark: 48
  curves: 16
  panels: 16
  lists: 32
  cross_study: 32
  apply: 48
  ranks: 32
  shuffles: 4
