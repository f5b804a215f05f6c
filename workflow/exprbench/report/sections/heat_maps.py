"""The genes of chosen models, as clustered heat maps."""

from typing import Any

from exprbench.data.dataset import StoredDataset
from exprbench.report.figures import Figures, Picture
from exprbench.report.plots.clustered import clustered_heat_map
from exprbench.stats.scaling import standardise
from exprbench.summary.summarise import Summary

_MOST_GENES = 60


def _picture(summary: Summary, figures: Figures, name: str, method: str) -> Picture | None:
    features = summary.model_features[name, method]
    if not features:
        return None
    dataset, shown = StoredDataset(figures.folder / "datasets" / name / "normalised"), features[:_MOST_GENES]
    labels = dataset.samples["label"].dropna().sort_index()
    values = dataset.probes if summary.experiment.methods[method].entry.level == "probes" else dataset.genes
    figure = clustered_heat_map(standardise(values.loc[labels.index, shown]), labels, dataset.classes)
    which = "The genes" if shown == features else f"The first {len(shown)} of the {len(features)} genes"
    caption = f"{which} of {method} on {name}, clustered by complete linkage on Euclidean distances."
    return figures.add(f"model_genes/{name}/{method}", figure, caption, optimistic=True)


def build(summary: Summary, figures: Figures) -> dict[str, Any] | None:
    wanted = [(item.dataset, item.method) for item in summary.experiment.config.heat_maps]
    return {"pictures": {pair: _picture(summary, figures, *pair) for pair in wanted}} if wanted else None
