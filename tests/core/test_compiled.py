import runpy

import pytest

from cimiao.compiled import kernel, source_state


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("size", [0, 40])
def test_a_cache_file_cut_short_is_made_again(write, tmp_path, monkeypatch, suffix, size):
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    double = runpy.run_path(str(write("doubling.py", ["def double(x):", "    return 2 * x"])), run_name=__name__)
    assert kernel(double["double"])(2) == 4
    [file] = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(file.read_bytes()[:size])
    assert kernel(double["double"])(2) == 4
    assert file.stat().st_size > size


def test_the_cache_notices_a_change_to_a_file_that_extends_numba(write):
    first, second = (write(f"{width}/lanes.py", ["import numba", f"WIDTH = {width}"]) for width in (16, 32))
    assert source_state(first.parent) != source_state(second.parent)
