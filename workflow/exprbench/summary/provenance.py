"""Everything needed to repeat a run, and what made each of its results."""

import json
import re
from collections.abc import Mapping
from typing import Any

from exprbench.config.dataset import CREDIT_KEYS
from exprbench.data.locations import local_path
from exprbench.evaluation.experiment import Experiment
from exprbench.ontology.go import GeneOntology
from exprbench.summary.data_checks import DataCheck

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


def run_provenance(
    experiment: Experiment, checks: Mapping[str, DataCheck], own: Mapping[str, Any]
) -> dict[str, Any]:
    """`own` is the summarising job's record, which holds those of the jobs before it as `earlier`."""
    config = experiment.config
    inputs = [{"dataset": name, **file} for name, check in checks.items() for file in check.record["files"]]
    paths = {role: local_path(file) for role, file in config.gene_set_files.items()}
    read = [role for role, path in paths.items() if path in own["inputs"]]
    inputs += [
        {"dataset": None, "role": role, "source": config.gene_set_files[role].location}
        | {"sha256": own["inputs"][paths[role]]}
        for role in read
    ]
    uses_go = "ontology" in read and (not config.gene_sets or "kdvs" in config.analyses)
    own_seeds = {
        method: variant.params["random_state"]
        for method, variant in experiment.methods.items()
        if "random_state" in variant.params
    }
    credits = {name: config.datasets[name].model_dump(include=set(CREDIT_KEYS)) for name in checks}
    record = {
        "versions": own["versions"],
        "code": own["code"],
        "seeds": {"cv": config.cv.seed, "methods": own_seeds},
        "go_release": GeneOntology(paths["ontology"], paths["annotations"]).release if uses_go else None,
        "inputs": inputs,
        "credits": [{"dataset": name, **credit} for name, credit in credits.items() if any(credit.values())],
        "unavailable": experiment.unavailable,
        "config": config.model_dump(exclude_none=True),
        "results": own["earlier"],
    }
    return without_secrets(json.loads(json.dumps(record, default=str)))
