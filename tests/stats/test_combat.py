from pathlib import Path

import numpy as np

from exprbench.model.transform import rescaled
from exprbench.stats.combat import combat
from synthetic import study

SVA = Path(__file__).parents[1] / "reference" / "sva"


def test_combat_agrees_with_sva():
    given, expected = (np.loadtxt(SVA / name) for name in ("input.tsv", "adjusted.tsv"))
    batches = [given[given[:, 0] == batch, 1:] for batch in (1, 2, 3)]
    deviations = [rescaled(batch, *found) for found, batch in zip(combat(batches), batches, strict=True)]
    adjusted = np.vstack(deviations) + given[:, 1:].mean(axis=0)
    np.testing.assert_allclose(adjusted[:, :-1], expected[:, 1:-1], atol=1e-4)  # sva stops iterating there
    np.testing.assert_allclose([batch[:, -1].mean() for batch in deviations], 0, atol=1e-12)


def test_combat_stays_finite_when_batches_are_equal_or_constant():
    values = study(0)[0].to_numpy()
    for batches in ([values, values], [values, np.ones_like(values)], [values[:1], values]):
        assert all(np.isfinite(rescaled(values, *found)).all() for found in combat(batches))
