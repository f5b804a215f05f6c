"""Choose where jobs keep their compiled kernels."""

import os
from hashlib import sha256
from pathlib import Path

from exprbench.paths import PACKAGE


def private_numba_cache(on_cluster: bool) -> dict[str, str]:
    """Return the environment for a cache in the working directory, unless the package's own will do.

    numba numbers its files without a lock, so nodes with different processors must not share a folder.
    """
    if not on_cluster and os.access(PACKAGE, os.W_OK):
        return {}
    from llvmlite.binding import get_host_cpu_features, get_host_cpu_name

    processor = f"{get_host_cpu_name()}-{sha256(get_host_cpu_features().flatten().encode()).hexdigest()[:8]}"
    folder = Path(os.environ.get("NUMBA_CACHE_DIR", ".snakemake/numba")).resolve()
    return {"NUMBA_CACHE_DIR": str(folder if folder.name == processor else folder / processor)}
