"""The genes of chosen models, as clustered heat maps."""

from typing import Any

from exprbench.data.dataset import standardise
from exprbench.evaluation.result import Result
from exprbench.report.figures import Figures, Picture
from exprbench.report.plots.clustered import clustered_heat_map
from exprbench.report.run import Run

_MOST_GENES = 60


def _model_features(result: Result) -> list[str]:
    """Return the features of the rules, or else of the weights, of the model fitted on all samples."""
    found = (
        [item["feature"] for rule in model["rules"] for item in rule["conditions"]] or model["weights"]
        for model in result.models
    )
    return list(dict.fromkeys(feature for features in found for feature in features))


def _picture(run: Run, figures: Figures, name: str, method: str) -> Picture | None:
    features = _model_features(Result.read(run.folder / "cv" / name / f"{method}.json"))
    if not features:
        return None
    dataset, shown = run.dataset(name), features[:_MOST_GENES]
    labels = dataset.samples["label"].dropna().sort_index()
    values = dataset.probes if run.experiment.methods[method].entry.level == "probes" else dataset.genes
    figure = clustered_heat_map(standardise(values.loc[labels.index, shown]), labels, dataset.classes)
    which = "The genes" if shown == features else f"The first {len(shown)} of the {len(features)} genes"
    caption = f"{which} of {method} on {name}, clustered by complete linkage on Euclidean distances."
    return figures.add(f"model_genes/{name}/{method}", figure, caption, optimistic=True)


def build(run: Run, figures: Figures) -> dict[str, Any] | None:
    wanted = [(item["dataset"], item["method"]) for item in run.config["heat_maps"]]
    return {"pictures": {pair: _picture(run, figures, *pair) for pair in wanted}} if wanted else None
