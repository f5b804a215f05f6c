"""Which GO files an experiment uses. Imported while Snakemake parses, so it stays light."""

from collections.abc import Mapping
from typing import Any

from exprbench.data.locations import FileRef

BUNDLED = {"ontology": "bundled:go/go.obo.gz", "annotations": "bundled:go/human.gaf.gz"}


def go_files(config: Mapping[str, Any]) -> dict[str, FileRef]:
    """Return the files `ontology` and `annotations`: those under the config's `go`, else the snapshot."""
    configured = config.get("go") or {}
    return {role: configured.get(role, bundled) for role, bundled in BUNDLED.items()}
