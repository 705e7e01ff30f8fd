import os

import pytest

from cimiao import CimiaoError
from cimiao.atomic import check_output, replacing


def test_the_cause_is_named_where_no_draft_can_be_made(write):
    with pytest.raises(CimiaoError, match=r"out\.tsv: cannot be written"), replacing(write("a.txt", "") / "out.tsv"):
        pass


def test_a_read_only_folder_is_refused_before_any_work(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # The tests may run as root, who writes anywhere.
    with pytest.raises(CimiaoError, match=r"out\.tsv: cannot be written: .* is read-only"):
        check_output(tmp_path / "out.tsv", [])
    check_output(os.devnull, [])
