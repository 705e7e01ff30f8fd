import json
import threading
from http.client import HTTPConnection
from urllib.parse import urlencode

import numpy as np
import pytest

from cimiao.discovery.evidence import Inquiry, concordance_of
from cimiao.discovery.findings import Findings
from cimiao.discovery.listing import TEXT, findings_of
from cimiao.discovery.survey import surveying
from cimiao.review.desk import Desk
from cimiao.review.server import listen, server_for
from cimiao.review.workspace import Workspace
from cimiao.settings import Settings

MARKUP = "<img src=x onerror=alert(1)>"
ENTRIES = [
    ("椰云拿铁", 0.99, 7, "word"),
    ("量子點", 0.95, 12, "word"),
    ("田屋", 0.9, 2, "word"),
    ("NFC果汁", 0.8, 6, "phrase"),
    ("云拿铁", 0.7, 1, "word"),
    *((f"填{number}", 0.5, 1, "word") for number in range(250)),
]


@pytest.fixture(scope="session")
def inquiry(frames, tmp_path_factory):
    """A real corpus under a made-up list, so that these tests do not hang on a model's scores."""
    folder = tmp_path_factory.mktemp("corpus") / "语料"
    folder.mkdir()
    files = {
        "1.txt": frames("椰云拿铁"),
        "2.txt": frames("量子點"),
        "3.txt": [line.replace("。", "！") for line in frames("量子点")],
        "4.txt": frames("NFC果汁"),
        "5.txt": ["㈱𠀀𠀁的𠮷田屋𠀂開張了。", "他在𠮷田屋吃饭。"],
        "6&amp;.txt": [f"{MARKUP}椰云拿铁</mark><script>alert(2)</script>"],
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines), "utf-8")
    with surveying([], [folder], Settings(model="modern")) as survey:
        summary, corpus = findings_of(survey).summary, concordance_of(survey)
    words, scores, counts, kinds = zip(*ENTRIES, strict=True)
    text, numbers = np.array(words, TEXT), np.array(counts)
    columns = {"word": text, "score": np.array(scores), "count": numbers, "kind": np.array(kinds, TEXT)}
    columns |= {"documents": numbers, "spellings": text, "example": text, "citation": text}
    return Inquiry(Findings(columns, summary), corpus)


@pytest.fixture
def desk(inquiry, tmp_path):
    with Workspace(tmp_path / "decisions", create=True) as workspace:
        yield Desk(inquiry, workspace, "modern")


class Client:
    def __init__(self, port):
        self.port, self.address = port, f"http://127.0.0.1:{port}/"

    def send(self, method, path, body=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    def get(self, name, **fields):
        return json.loads(self.send("GET", f"/api/{name}?{urlencode(fields)}").text)

    def post(self, name, **fields):
        return json.loads(self.send("POST", f"/api/{name}", json.dumps(fields), content_type="application/json").text)


@pytest.fixture(name="client_for")
def client_class():
    return Client


@pytest.fixture
def client(desk):
    with listen(0) as listener:
        server, client = server_for(desk), Client(listener.getsockname()[1])
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        client.get("corpus")
        yield client
        server.should_exit = True
        thread.join()
