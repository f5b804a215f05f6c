from exprbench.plan.resources import memory


def test_memory_follows_the_data_and_grows_on_retry(tmp_path):
    (tmp_path / "probes.parquet").write_bytes(bytes(10**6))
    assert [memory(8, base=100)(None, [tmp_path], attempt) for attempt in (1, 2)] == [108, 216]
