from exprbench.analyses.shuffled_labels import shuffled_aucs
from synthetic import CV, run_of, study, variant_of


def test_shuffles_remove_a_signal_but_not_a_leak():
    honest, leaky = (
        shuffled_aucs(run_of(variant_of("midclass", protocol=protocol), *study(0, n_genes=1000)), CV, 15)[
            "auc"
        ]
        for protocol in ("honest", "published")
    )
    assert honest.nunique() > 10
    assert 0.4 < honest.mean() < 0.6 < leaky.mean()
