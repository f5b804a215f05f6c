from exprbench.warm_start import hand_over

hand_over()

from exprbench.evaluation.target_modules import modules_of
from exprbench.jobs import logged
from exprbench.ontology.go import GeneOntology
from exprbench.tables import read_json, write_json

with logged(snakemake.log[0]):
    go = GeneOntology(snakemake.input.ontology, snakemake.input.annotations)
    by_positive = read_json(snakemake.input.source_rules)[snakemake.wildcards.dataset]
    modules = {
        positive: modules_of(rules, go, snakemake.params.settings) for positive, rules in by_positive.items()
    }
    write_json(modules, snakemake.output.modules)
