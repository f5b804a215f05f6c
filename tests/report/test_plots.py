from exprbench.report.plots.performance import cliques


def test_a_bar_never_joins_two_methods_that_differ():
    assert cliques("abcd", set()) == [(0, 3)]
    assert cliques("abcd", {("a", "c"), ("a", "d")}) == [(0, 1), (1, 3)]
    assert cliques("abcd", {("b", "c")}) == [(0, 1), (2, 3)]
    assert cliques("ab", {("a", "b")}) == []
