"""The one adapter between Snakemake's rules and the package."""

from exprbench.plan.warm_start import hand_over

hand_over()

from exprbench.plan.stored_jobs import run_stored  # noqa: E402

run_stored(snakemake.params.order, snakemake.log[0])
