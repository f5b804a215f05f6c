import numpy as np
import pandas as pd

from exprbench.stats.scaling import spread, standardise


def test_z_scores_equal_pandas_and_a_constant_gene_is_zero():
    values = pd.DataFrame({"varied": [1, 2, 7], "constant": [1e6 + 0.1] * 3}, index=list("abc"))
    expected = ((values - values.mean()) / values.std()).assign(constant=0.0)
    pd.testing.assert_frame_equal(standardise(values), expected)
    np.testing.assert_allclose(standardise(values.to_numpy()), expected)
    np.testing.assert_allclose(spread(values), [values["varied"].std(), 0])
    assert not standardise(values[:1]).to_numpy().any()
