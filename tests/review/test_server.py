import json
import re
import signal
import subprocess
import sys

import pytest

from cimiao.review.server import PAGE, listen
from cimiao.review.workspace import Workspace

ACCEPT = json.dumps({"words": ["田屋"], "status": "accepted"})
JSON = "application/json"


def test_only_loopback_names_are_answered(client):
    for host in ("example.org", f"example.org:{client.port}", "127.0.0.1.example.org", "localhost@example.org", ""):
        for path in ("/", "/api/words", "/ik.txt"):
            assert client.send("GET", path, host=host).status == 403
    for host in ("localhost:9000", "127.0.0.1", "[::1]:80"):
        assert client.send("GET", "/api/words", host=host).status == 200
    with listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_other_sites_cannot_write(client, desk):
    for headers in (
        {"content_type": JSON, "origin": "http://example.org"},
        {"content_type": JSON, "origin": "null"},
        {"content_type": JSON, "origin": f"http://127.0.0.1:{client.port + 1}"},
        {"content_type": JSON, "sec_fetch_site": "same-site"},
        {"content_type": "text/plain"},
    ):
        assert client.send("POST", "/api/decide", ACCEPT, **headers).status == 403
    assert client.send("GET", "/api/undo").status == 405
    assert desk.workspace.decisions() == []
    assert client.send("POST", "/api/decide", ACCEPT, content_type=JSON, origin=client.address[:-1]).status == 200
    assert len(desk.workspace.accepted()) == 1


def test_only_the_page_is_served_and_under_a_policy(client):
    for path, status in (("/", 200), ("/main.js", 200), ("/..%2Fserver.py", 404), ("/../server.py", 404)):
        response = client.send("GET", path)
        assert response.status == status
        assert response.getheader("content-security-policy").startswith("default-src 'none'")


def test_bad_requests_get_a_message(client, desk):
    answers = [
        *(
            client.get("words", **{name: value})
            for name, value in [("sort", "x"), ("offset", -1), ("min_score", "NaN")]
        ),
        client.get("word"),
        client.get("word", word="云\n栈"),
        client.get("lines", word="田屋", order="x"),
        client.post("decide", words="田屋", status="accepted"),
        client.post("decide", words=[1], status="accepted"),
        client.post("decide", words=["田屋"], status="maybe"),
        client.post("decide", words=[f"生{n}" for n in range(101)], status="accepted"),
        client.post("decide-all", status="accepted"),
        client.post("correct", word="田屋", corrected=" "),
        *(
            json.loads(client.send("POST", "/api/cut", body, content_type=JSON).text)
            for body in ("{", "[]", "[" * 100_000, json.dumps({"text": "", "more": " " * 2_000_000}))
        ),
    ]
    assert [list(answer) for answer in answers] == [["error"]] * len(answers)
    assert desk.workspace.decisions() == []
    assert "".join(client.post("cut", text="\ud800云\0")["after"]) == "\ud800云\0"


def test_ik_can_poll_the_accepted_words(client):
    empty = client.send("HEAD", "/ik.txt").getheader("etag")
    client.post("decide", words=["田屋"], status="rejected")
    assert client.send("HEAD", "/ik.txt", if_none_match=empty).status == 304
    client.post("decide", words=["NFC果汁", "量子点"], status="accepted")
    polled = client.send("HEAD", "/ik.txt", if_none_match=empty)
    assert (polled.status, polled.text) == (200, "")
    assert polled.getheader("etag") != empty
    assert polled.getheader("last-modified").endswith("GMT")
    fetched = client.send("GET", "/ik.txt")
    assert fetched.text == "量子點\nnfc果汁\n"
    assert fetched.getheader("content-type") == "text/plain; charset=utf-8"


def test_every_label_is_in_three_languages():
    table = (PAGE / "labels.js").read_text("utf-8")
    labels = {name: json.loads(texts) for name, texts in re.findall(r"(?ms)^  (\w+): (\[.*?\]),$", table)}
    for texts in labels.values():
        assert len(texts) == 3
        assert len({frozenset(re.findall(r"\{\d\}", text)) for text in texts}) == 1
    page = "".join(path.read_text("utf-8") for path in PAGE.iterdir())
    assert set(re.findall(r'(?:data-label=|data-hint=|label\()"(\w+)"', page)) <= set(labels)


def test_a_taken_port_is_named(command, write):
    write("a.txt", "云栈")
    with listen(0) as taken:
        port = taken.getsockname()[1]
        result = command("review", "a.txt", "--port", port)
    assert result.returncode == 1
    assert result.stderr == f"cimiao: port {port} is in use; name another with --port, or --port 0 for any free one\n"


@pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")
def test_the_command_keeps_decisions_through_a_kill(tmp_path, write, frames, client_for):
    write("a.txt", frames("椰云拿铁"))
    for word, ending in (("椰云拿铁", signal.SIGKILL), ("划算", signal.SIGINT)):
        arguments = [sys.executable, "-m", "cimiao", "review", ".", "--port", "0"]
        with subprocess.Popen(arguments, cwd=tmp_path, stderr=subprocess.PIPE, encoding="utf-8") as process:
            try:
                client = client_for(
                    int(next(found[1] for line in process.stderr if (found := re.search(r":(\d+)/", line))))
                )
                assert client.get("corpus")["summary"]["files"] == 1  # The workspace is in the folder, but is not read.
                client.post("decide", words=[word], status="accepted")
            finally:
                process.send_signal(ending)
            said = process.stderr.read()
    assert process.returncode == 0
    assert "2 accepted and 0 rejected" in said
    with Workspace(tmp_path / "cimiao.workspace") as workspace:
        assert [row.word for row in workspace.accepted()] == ["椰云拿铁", "划算"]
