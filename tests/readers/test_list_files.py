import gzip
import os
import sys
from pathlib import Path

import fsspec
import pytest

from cimiao.corpus.passages import Reading
from cimiao.corpus.readers import file_stamp, list_files, read_file
from cimiao.errors import CimiaoError

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")


def test_order_and_repeats(write, tmp_path):
    names = [write(name, "甲") for name in ["z.txt", "d/B.txt", "d/a.txt", "d/e/c", "d/甲.txt"]]
    assert list_files([names[0], tmp_path / "d", "-", tmp_path / "d/../z.txt", names[2], "-"]) == [*names, "-"]


def test_hidden_and_binary_files_are_counted(write, tmp_path, caplog):
    kept = [write("a.log.gz", gzip.compress("甲".encode())), write("b", "")]
    for name in [".DS_Store", ".git/config", "~$a.docx"]:
        write(name, "x")
    write("c.png", b"\x89PNG\r\n\x1a\n" + bytes(40))
    assert list_files([tmp_path]) == kept
    assert caplog.messages == ["Skipped 4 hidden or non-text files (3 hidden, 1 .png)"]


def test_damaged_text_is_not_skipped(write, tmp_path):
    names = [write("a.txt", bytes(99)), write("b", "山中有客自遠方來".encode() + b"\xff")]
    assert list_files([tmp_path]) == names


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CimiaoError, match=r"gone\.txt: no such file or folder"):
        list_files([tmp_path / "gone.txt"])


@posix
def test_links(write, tmp_path):
    name = write("d/a.txt", "甲")
    (tmp_path / "d/up").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    assert list_files([tmp_path]) == [name]
    (tmp_path / "broken.txt").symlink_to(tmp_path / "nothing")
    with pytest.raises(CimiaoError, match=r"broken\.txt: no such file"):
        list_files([tmp_path])


@posix
def test_a_named_pipe_is_read_once():
    reader, writer = os.pipe()
    os.write(writer, '{"text": "云栈来了。"}\n'.encode())
    os.close(writer)
    (name,) = list_files([f"/dev/fd/{reader}"])
    assert file_stamp(name)[0] == 0
    assert file_stamp(name) != file_stamp(name)
    assert [passage.text for passage in read_file(name, Reading())] == ["云栈来了。"]
    os.close(reader)


def test_the_stamp_follows_the_file(write):
    name = write("a.txt", "甲")
    before = file_stamp(name)
    assert before == file_stamp(name)
    Path(name).write_bytes("甲乙".encode())
    assert (before[0], file_stamp(name)[0]) == (3, 6)
    assert before[1] != file_stamp(name)[1]


def test_urls(monkeypatch):
    fsspec.filesystem("memory").pipe({"/corpus/b.txt": "乙".encode(), "/corpus/a/.x": b"", "/corpus/a/c.txt": b""})
    names = list_files(["memory://corpus"])
    assert names == ["memory://corpus/a/c.txt", "memory://corpus/b.txt"]
    assert (file_stamp(names[1])[0], next(read_file(names[1], Reading())).text) == (3, "乙")
    with pytest.raises(CimiaoError, match="memory://gone: no such file"):
        list_files(["memory://gone"])
    monkeypatch.setitem(sys.modules, "fsspec", None)
    with pytest.raises(CimiaoError, match=r"needs fsspec: pip install 'cimiao\[cluster\]'"):
        list_files(["memory://corpus"])
