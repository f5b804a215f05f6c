from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from exprbench.stats.moderated_t import moderated_t, variance_prior
from exprbench.stats.t_tests import class_moments

REFERENCE = Path(__file__).parents[1] / "reference" / "limma"
CASES = ["unequal_variances", "infinite_prior", "constant_genes", "mostly_constant", "one_gene"]


def read_case(name):
    table = pd.read_csv(REFERENCE / f"{name}.tsv", sep="\t")
    values = table.filter(like="class")
    return values.to_numpy(float).T, values.columns.str.startswith("class1").astype(int), table


@pytest.mark.parametrize("shift", [0.0, 0.1])
@pytest.mark.parametrize("name", CASES)
def test_equals_limma_wherever_the_genes_are_centred(name, shift):
    X, y, limma = read_case(name)
    test = moderated_t(X - shift, y)
    np.testing.assert_allclose(test.t, limma.t, rtol=1e-8, atol=1e-10)
    np.testing.assert_allclose(test.p, limma.p, rtol=1e-8)
    np.testing.assert_allclose(test.degrees_of_freedom, limma.df_total, rtol=1e-8)


@pytest.mark.parametrize("name", CASES[:4])
def test_prior_equals_limmas(name):
    X, y, limma = read_case(name)
    prior = variance_prior(class_moments(X, y).pooled_variance, len(y) - 2)
    assert prior == pytest.approx((limma.df_prior[0], limma.s2_prior[0]), rel=1e-8)
    assert np.isinf(prior[0]) == (name == "infinite_prior")


def test_one_sample_per_class_ranks_genes_by_difference():
    t = moderated_t(np.array([[0.0, 0.0, 0.0], [1.0, -3.0, 0.0]]), np.array([0, 1])).t
    np.testing.assert_allclose(t / t[0], [1, -3, 0])
