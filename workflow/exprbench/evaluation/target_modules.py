"""A target's functional modules, from the genes of its sources' rules."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from exprbench.methods.rule_learning.parameters import MODULE_PARAMETERS
from exprbench.ontology.go import GeneOntology
from exprbench.ontology.modules import build_modules


def modules_of(
    source_rules: Mapping[str, Any], go: GeneOntology, params: Mapping[str, Any]
) -> list[dict[str, Any]]:
    """Return the modules as plain data, given each source's rules as plain data."""
    genes = {
        item["feature"] for rules in source_rules.values() for rule in rules for item in rule["conditions"]
    }
    modules = build_modules(genes, go, **{name: params[name] for name in MODULE_PARAMETERS if name in params})
    return [
        asdict(module) | {"genes": sorted(module.genes), "source_genes": sorted(module.genes & genes)}
        for module in modules
    ]
