import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
CIMIAO = [sys.executable, "-m", "cimiao"]
LINES = ["沈清漪说今天不去了。", "我们都在等沈清漪。", "这是沈清漪的书。", "老师问沈清漪为什么迟到。"]
unix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


def rows(result):
    assert result.returncode == 0, result.stderr
    return [line.split("\t") for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    ("name", "word", "model"), [("cafe.txt", "椰云拿铁", "modern"), ("annals.txt", "雲溪縣", "classical")]
)
def test_the_readme_examples(command, name, word, model):
    result = command("discover", EXAMPLES / name)
    assert rows(result)[0] == ["word", "score", "count", "kind", "documents", "spellings", "example", "citation"]
    assert word in [row[0] for row in rows(result)]
    assert f"Picked the {model} model" in result.stderr


def test_files_folders_encodings_and_standard_input_agree(command, write):
    text = "\r\n".join(LINES * 2)
    expected = [row[:4] for row in rows(command("discover", "-", stdin=text))]
    assert expected[1][0] == "沈清漪"
    for encoding in ("utf-8-sig", "utf-16", "gb18030"):
        write("语料 一/甲.txt", text.encode(encoding))
        result = command("discover", "语料 一", env={"LC_ALL": "C", "PYTHONHASHSEED": "7"})
        assert [row[:4] for row in rows(result)] == expected


@pytest.mark.parametrize("options", [[], ["--no-adapt"]])
def test_segment_gives_a_line_for_each_line(command, write, options):
    text = "我们  明天\u3000去图书馆。 \r\n\r\n \t\n 部署云栈"
    arguments = ["--words", write("words.txt", ["云栈"]), *options]
    expected = "我们 明天 去 图书馆 。\n\n\n部署 云栈\n"
    assert command("segment", write("in.txt", text), *arguments).stdout == expected
    assert command("segment", "-", *arguments, stdin=text).stdout == expected


def test_segment_keeps_a_very_long_line_as_one(command, write):
    text = "我们明天去图书馆。" * 70_000
    assert (
        command("segment", write("in.txt", [text, "谢谢"])).stdout
        == " ".join(["我们 明天 去 图书馆 。"] * 70_000) + "\n谢谢\n"
    )


def test_train_then_evaluate(command, write):
    gold = write("gold.txt", ["我们 去了 图书 馆 。", "他 去了 博物 馆 。"] * 100)
    assert command("train", gold, "-o", "own.model").returncode == 0
    assert rows(command("evaluate", gold, "--model", "own.model"))[1] == ["words", "100.0", "100.0", "100.0"]


@pytest.mark.parametrize("name", ["discover", "segment"])
@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["missing.txt"], "missing.txt: no such file"),
        (["empty.txt"], "empty.txt: empty"),
        (["binary.bin"], "binary.bin: "),
        (["good.txt", "--model", "binary.bin"], "binary.bin: is damaged"),
        (["good.txt", "out.tsv"], "out.tsv: is also an input"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(command, write, tmp_path, name, arguments, named):
    files = {
        write("good.txt", LINES),
        write("empty.txt", ""),
        write("binary.bin", bytes(range(256)) * 9),
        write("out.tsv", "旧"),
    }
    result = command(name, *arguments, "-o", "out.tsv")
    assert result.returncode == 1
    assert len(result.stderr.splitlines()) == 1
    assert named in result.stderr
    assert set(tmp_path.iterdir()) == files
    assert (tmp_path / "out.tsv").read_text() == "旧"


def test_help_and_import_load_no_numba():
    script = "import sys, cimiao, cimiao.cli; cimiao.cli.app(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "discover" in loaded
    assert {"numba", "numpy", "safetensors"}.isdisjoint(loaded)


def test_it_works_silently_where_no_cache_can_be_written():
    script = (
        "import tempfile\n"
        "def refuse(*_, **__): raise PermissionError\n"
        "tempfile.TemporaryFile = refuse\n"  # It is how Numba tries a folder, and no mode would stop the root user.
        "import cimiao, cimiao.lexicon.table as table\n"
        "assert ''.join(cimiao.cut('你好')) == '你好' and table.insert.stats.cache_path is None"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def start_segmenting(*arguments, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*CIMIAO, "segment", "--no-adapt", "--model", "modern", *arguments], **pipes, **options)


def test_a_closed_pipe_is_no_error_to_show(write):
    with start_segmenting(write("big.txt", LINES * 50_000)) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@unix
@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_the_earlier_output(write, tmp_path, interruption):
    output = write("out.txt", "旧")
    with start_segmenting("-", "-o", output) as process:
        process.stdin.write("我们明天去图书馆。\n".encode() * 100_000)  # It returns once most of this has been read.
        process.send_signal(interruption)
        assert process.wait(60) != 0
        assert b"Traceback" not in process.stderr.read()
    assert list(tmp_path.iterdir()) == [output]
    assert output.read_text() == "旧"


@unix
def test_a_full_disk_leaves_the_earlier_output(command, write, tmp_path):
    import resource

    files = {write("out.txt", "旧"), write("big.txt", LINES * 5000)}
    result = command(
        "segment",
        "big.txt",
        "-o",
        "out.txt",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99_999, 99_999)),
    )
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("cimiao: out.txt: cannot be written")
    assert set(tmp_path.iterdir()) == files
    assert (tmp_path / "out.txt").read_text() == "旧"


def test_help_spells_out_every_option_on_a_narrow_terminal(command):
    assert "--no-default-dictionary" in command("discover", "-h", env={"COLUMNS": "80"}).stdout


def test_a_dash_as_the_output_is_standard_output(command, tmp_path):
    assert rows(command("discover", "-", "-o", "-", stdin="\n".join(LINES)))[1][0] == "沈清漪"
    assert not (tmp_path / "-").exists()


@unix
@pytest.mark.parametrize(("options", "shown"), [([], False), (["-o", "out.txt"], True)])
def test_the_bar_is_gone_before_segment_writes_to_a_pipe(write, tmp_path, options, shown):
    screen, terminal = os.openpty()
    arguments, env = [*CIMIAO, "segment", write("a.txt", LINES), *options], os.environ | {"TERM": "xterm"}
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=terminal, cwd=tmp_path, env=env) as process:
        os.close(terminal)
        seen = b""
        with suppress(OSError), os.fdopen(screen, "rb", 0) as stream:  # Linux ends a terminal with an error.
            while chunk := stream.read(4096):
                seen += chunk
    assert process.returncode == 0
    assert (b"Cutting" in seen) == shown
