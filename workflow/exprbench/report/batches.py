"""Whether the batch gives the class away."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from exprbench.evaluation.aggregate import auc_figures
from exprbench.evaluation.design import read_splits
from exprbench.evaluation.metrics import combine_parts, fold_aucs
from exprbench.report.run import ALPHA, Run

_WORRYING_AUC = 0.7  # small studies lack the power to prove a link of this size


@dataclass(frozen=True)
class BatchCheck:
    counts: pd.DataFrame  # batches by classes
    figures: dict[str, float]  # see `auc_figures`; empty for a dataset that is no target

    @property
    def finding(self) -> str:
        """One of "inseparable", "linked" and "none"."""
        mixed = self.counts[(self.counts > 0).sum(axis=1) > 1]
        if (mixed.sum() == 0).any():
            return "inseparable"
        if self.figures and (self.figures["p_chance"] <= ALPHA or self.figures["auc"] >= _WORRYING_AUC):
            return "linked"
        return "none"

    @property
    def sentence(self) -> str:
        if self.finding == "inseparable":
            return (
                "Batch and class cannot be separated: a class shares no batch with any other. "
                "A high AUC may reflect the batch alone, and no correction can tell."
            )
        if not self.figures:
            return "Every class shares a batch with another."
        area = "AUC {auc:.2f}, 95% interval {ci_low:.2f} to {ci_high:.2f}".format(**self.figures)
        if self.finding == "linked":
            return f"The batch alone predicts the class ({area}), so a method may be learning the batch."
        return f"The batch alone was not shown to predict the class ({area})."


def _auc_of_batch(run: Run, name: str, samples: pd.DataFrame, classes: list[str]) -> dict[str, float]:
    """On the methods' own folds, score each sample by its batch's class mix in the training fold."""
    batch, label, pieces = pd.factorize(samples["batch"])[0], samples["label"].to_numpy(), []
    for split in read_splits(run.folder / "folds" / name / "folds.tsv", samples.index):
        train = np.delete(np.arange(len(batch)), split.test)
        sizes = np.bincount(batch[train], minlength=batch.max() + 1)
        for positive in classes[1:] if len(classes) == 2 else classes:
            hits = label[train] == positive
            # One imagined sample of the overall mix gives an unseen batch a neutral score.
            share = (np.bincount(batch[train], hits, len(sizes)) + hits.mean()) / (sizes + 1)
            key = ("", split.repeat, split.fold, positive, len(train))
            pieces += [(*key, label[at], share[batch[at]]) for at in split.test]
    scores = pd.DataFrame(pieces, columns=["part", "repeat", "fold", "positive", "n_train", "label", "score"])
    return auc_figures(combine_parts(fold_aucs(scores), "honest")[0], run.config["cv"]["scheme"])


def check_batches(run: Run, name: str) -> BatchCheck | None:
    """Return None for a dataset without batches or labels."""
    dataset = run.dataset(name)
    samples = dataset.samples.dropna(subset="label")
    if samples["batch"].isna().all():
        return None
    samples = samples.fillna({"batch": "(unknown)"})
    counts = pd.crosstab(samples["batch"], samples["label"]).reindex(columns=dataset.classes, fill_value=0)
    return BatchCheck(
        counts, _auc_of_batch(run, name, samples, dataset.classes) if name in run.targets else {}
    )
