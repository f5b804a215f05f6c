import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_samples

from exprbench.stats.clustering import k_means, silhouettes


@pytest.mark.parametrize(("n_points", "count"), [(12, 9), (300, 2), (300, 25)])
def test_both_equal_scikit_learn(n_points, count):
    points = np.random.default_rng(count).normal(size=(n_points, 6))
    labels = k_means(points, count, 4, 7)
    assert labels.tolist() == KMeans(count, n_init=4, random_state=7).fit_predict(points).tolist()
    assert silhouettes(points, labels) == pytest.approx(silhouette_samples(points, labels))


def test_silhouettes_of_equal_points_and_of_one_cluster():
    points = np.array([[0.0], [0.0], [0.0], [0.0], [5.0], [5.0]])
    assert silhouettes(points, np.array([7, 7, 3, 3, 9, 9])).tolist() == [0, 0, 0, 0, 1, 1]
    assert silhouettes(points, np.zeros(6, dtype=int)).tolist() == [0] * 6
