"""Everything needed to repeat a run."""

import json
import platform
import re
import tomllib
from importlib.metadata import version
from typing import Any

from exprbench.config.fingerprint import fingerprint_files
from exprbench.data.locations import sha256
from exprbench.ontology.files import go_files
from exprbench.ontology.go import GeneOntology
from exprbench.paths import PACKAGE, ROOT
from exprbench.report.inputs import gene_set_inputs
from exprbench.report.run import Run

_LIBRARIES = "exprbench snakemake numpy scipy pandas scikit-learn numba goatools GEOparse matplotlib"
_ADDRESS = re.compile(r"(?i)(https?://)(?:[^/?#]*@)?([^?#]*)([?#].*)?")


def without_secrets(value: Any) -> Any:
    """Drop passwords and queries, which may hold a token, from web addresses: reports get passed around."""
    if isinstance(value, dict):
        return {key: without_secrets(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(without_secrets, value))
    if isinstance(value, str) and (match := _ADDRESS.fullmatch(value.strip())):
        return match[1] + match[2] + ("?..." if match[3] else "")
    return value


def _version(library: str) -> str:
    project = ROOT / "pyproject.toml"
    if library == "exprbench" and project.is_file():  # a checkout need not be installed
        return tomllib.loads(project.read_text(encoding="utf-8"))["project"]["version"]
    return version(library)


def provenance(run: Run) -> dict[str, Any]:
    experiment, gene_sets = run.experiment, gene_set_inputs(run.experiment)
    inputs = [
        {"dataset": name, **file} for name in experiment.used for file in run.dataset(name).record["files"]
    ]
    for role, path in gene_sets.items():
        ref = (go_files(run.config) | {"gmt": run.config.get("gene_sets", "")})[role]
        source = ref if isinstance(ref, str) else ref.get("url", ref.get("path"))
        inputs.append({"dataset": None, "role": role, "source": source, "sha256": sha256(path)})
    go = GeneOntology(gene_sets["ontology"], gene_sets["annotations"]) if "ontology" in gene_sets else None
    own_seeds = {
        method: variant.params["random_state"]
        for method, variant in experiment.methods.items()
        if "random_state" in variant.params
    }
    record = {
        "versions": {"python": platform.python_version()}
        | {name: _version(name) for name in _LIBRARIES.split()},
        "code": fingerprint_files(PACKAGE),
        "seeds": {"cv": run.config["cv"]["seed"], "methods": own_seeds},
        "go_release": go.release if go else None,
        "inputs": inputs,
        "unavailable": experiment.unavailable,
        "config": run.config,
    }
    return without_secrets(json.loads(json.dumps(record, default=str)))
