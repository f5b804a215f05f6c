from exprbench.warm_start import hand_over

hand_over()

import numpy as np

from exprbench.discovery.chunks import score_chunk
from exprbench.discovery.target import load_target
from exprbench.jobs import logged

with logged(snakemake.log[0]):
    settings = snakemake.params.settings
    target, _ = load_target(dict(snakemake.input.items()), settings)
    np.savez_compressed(
        snakemake.output.chunk, **score_chunk(target, settings, int(snakemake.wildcards.chunk))
    )
