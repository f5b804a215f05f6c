from exprbench.warm_start import hand_over

hand_over()

import sys
from typing import TYPE_CHECKING, Any

from exprbench.data.load import load_dataset
from exprbench.jobs import logged

if TYPE_CHECKING:
    snakemake: Any

with logged(snakemake.log[0]):
    study = load_dataset(snakemake.wildcards.dataset, snakemake.params.spec)
    study.save(snakemake.output.matrix, snakemake.output.about)

for note in study.record.notes:
    print(f"exprbench: dataset '{study.name}': {note}", file=sys.stderr)
