"""The elastic net on the genes that it is likeliest to use."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from exprbench.arrays import Floats
from exprbench.methods.cross_study.studies import AlignedStudy
from exprbench.methods.linear.enet import logistic_path
from exprbench.stats.selection import top_genes


def pulls(studies: Sequence[AlignedStudy]) -> Floats:
    """Return the l1 penalty below which each gene would enter an empty model of the pooled studies."""
    errors = [study.y - expit(study.offset) for study in studies]
    sums = [(e - e.mean()).astype(np.float32) @ study.z for e, study in zip(errors, studies, strict=True)]
    return np.abs(np.sum(sums, axis=0, dtype=np.float64)) / sum(map(len, errors))


def screened_path(
    studies: Sequence[AlignedStudy], penalties: Floats, l1_ratio: float, n_genes: int
) -> tuple[Floats, Floats]:
    """Fit `n_genes` of the pooled studies' genes. Return the weights, genes by penalties, and the intercepts.

    The genes are those that pull hardest, first among the more variable half in the last study.
    """
    pull, spreads = pulls(studies), studies[-1].spreads.round(6)  # so that z-scores tie
    variable = spreads >= (np.median(spreads[spreads > 0]) if spreads.any() else 0)
    genes = np.sort(top_genes(pull + variable * pull.max(), n_genes))
    X = np.vstack([study.z.take(genes, axis=1) for study in studies], dtype=np.float64)
    y, offset = np.concatenate([s.y for s in studies]), np.concatenate([s.offset for s in studies])
    # Long steps down to the first penalty cost less than the path's own short ones.
    approach = np.geomspace(max(2 * pull.max() / l1_ratio, penalties[0]), penalties[0], 3)[:-1]
    scorers = logistic_path(X, y, np.append(approach, penalties), l1_ratio, offset)[len(approach) :]
    weights = np.zeros((len(pull), len(penalties)))
    for at, scorer in enumerate(scorers):
        weights[genes[scorer.columns], at] = scorer.weights
    return weights, np.array([scorer.intercept for scorer in scorers])


def screened_weights(
    studies: Sequence[AlignedStudy], penalty: float, l1_ratio: float, n_genes: int
) -> Floats:
    return screened_path(studies, np.array([penalty]), l1_ratio, n_genes)[0][:, 0]
