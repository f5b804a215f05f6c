from exprbench.plan.numba_cache import private_numba_cache


def test_each_kind_of_node_has_its_own_numba_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    here = private_numba_cache(on_cluster=True)
    monkeypatch.setattr("llvmlite.binding.get_host_cpu_name", lambda: "another")
    assert here != private_numba_cache(on_cluster=True)
    assert here["NUMBA_CACHE_DIR"].startswith(str(tmp_path))
