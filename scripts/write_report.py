from exprbench.warm_start import hand_over

hand_over()

from pathlib import Path

from exprbench.jobs import logged
from exprbench.report.page import write_report
from exprbench.report.run import Run

with logged(snakemake.log[0]):
    write_report(Run(Path(snakemake.output.page).parent, snakemake.params.experiment))
