from spkgdiag.workflow.resources import needs


def test_needs_follow_input_size_and_double_on_retry(tmp_path):
    (tmp_path / "made").write_bytes(bytes(2_000_000))
    files, asked = [tmp_path / "made", tmp_path / "not yet"], needs(1000, 10, per_mb=100)
    assert [asked["mem_mb"](None, files, attempt) for attempt in (1, 2, 3)] == [1200, 2400, 4800]
    assert asked["runtime"](None, files, 2) == 24
