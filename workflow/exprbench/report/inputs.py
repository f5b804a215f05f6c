"""Which gene-set files a run reads. Imported while Snakemake parses, so it stays light."""

from exprbench.config.experiment import Experiment


def gene_set_inputs(experiment: Experiment) -> dict[str, str]:
    """Return the local GO and gene-set files that the run reads, by role."""
    paths, discovers = experiment.go_paths, "kdvs" in experiment.config["analyses"]
    needs = {need for _, method in experiment.runs for need in experiment.methods[method].inputs}
    if discovers:
        return paths
    if not needs & {"gene_sets", "modules"}:
        return {}
    return {"gmt": paths["gmt"]} if "gmt" in paths else paths
