from exprbench.warm_start import hand_over

hand_over()

from typing import TYPE_CHECKING, Any

from exprbench.data.normalise import normalise
from exprbench.data.study import Study
from exprbench.jobs import logged

if TYPE_CHECKING:
    snakemake: Any

with logged(snakemake.log[0]):
    study = Study.open(snakemake.input.matrix, snakemake.input.about)
    normalise(study, snakemake.output.dataset, snakemake.params.spec)
