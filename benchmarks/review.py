"""How long the review server takes to answer, over HTTP, on the History of Song.

python -m benchmarks.review SHARED_FOLDER
"""

import json
import statistics
import sys
import tempfile
import threading
import time
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from cimiao.review.desk import LINE_ORDERS, open_desk
from cimiao.review.server import listen, server_for
from cimiao.review.sheet import SORTS
from cimiao.review.workspace import Workspace
from cimiao.settings import Settings


def measure(connection: HTTPConnection, name: str, method: str, route: str, requests: list[dict]) -> None:
    times = []
    for fields in requests:
        start = time.perf_counter()
        if method == "GET":
            connection.request(method, f"/api/{route}?{urlencode(fields)}")
        else:
            connection.request(method, f"/api/{route}", json.dumps(fields), {"content-type": "application/json"})
        response = connection.getresponse()
        body = response.read()
        times.append(1000 * (time.perf_counter() - start))
        assert response.status == 200, body
    print(f"| {name} | {len(times)} | {statistics.median(times):,.0f} | {max(times):,.0f} |", flush=True)


def cases(words: list[str], passage: str) -> list[tuple[str, str, str, list[dict]]]:
    """`words` run from the most frequent down."""
    chosen = words[:25] + words[:: len(words) // 25][:25]
    sorts = [{"sort": sort, "reverse": reverse} for sort in SORTS for reverse in ("false", "true")]
    filters = [{"search": word[0], "status": "open", "min_count": 2} for word in chosen]
    lines = [{"word": word, "order": order} for word in chosen for order in LINE_ORDERS]
    return [
        ("A page of the list, in each order", "GET", "words", sorts),
        ("A page of the list, searched and filtered", "GET", "words", filters),
        ("A word's evidence", "GET", "word", [{"word": word} for word in chosen]),
        ("The same for 之", "GET", "word", [{"word": "之"}] * 4),
        ("A page of a concordance, in each order", "GET", "lines", lines),
        ("The same for 之", "GET", "lines", [{"word": "之", "order": order} for order in LINE_ORDERS]),
        ("One decision, saved", "POST", "decide", [{"words": [word], "status": "accepted"} for word in chosen]),
        ("Cut 2,000 characters both ways", "POST", "cut", [{"text": passage}] * 10),
        ("Accept the whole list", "POST", "decide-all", [{"query": {}, "status": "accepted"}]),
        ("A page of the list, with every word decided", "GET", "words", sorts),
        ("Undo that", "POST", "undo", [{}]),
    ]


def main(shared: Path) -> None:
    text = "".join((shared / "data/raw" / part / "songshi.txt").read_text("utf-8") for part in ("classical", "unseen"))
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder, "w"), create=True) as workspace:
        (path := Path(folder, "songshi.txt")).write_text(text, "utf-8")
        open_desk([text[:5000]], [], Settings(), workspace).detail(text[:2])  # Compiles, where that is still to do.
        start = time.perf_counter()
        desk = open_desk([], [path], Settings(), workspace)
        server, found = server_for(desk), desk.inquiry.found
        seconds = time.perf_counter() - start
        print(f"{len(text):,} characters and {len(found):,} entries, ready in {seconds:.1f} s.\n")
        print("| Request | Times asked | Median ms | Slowest ms |\n|---|--:|--:|--:|")
        with listen(0) as listener:
            thread = threading.Thread(target=server.run, args=[[listener]])
            connection = HTTPConnection(*listener.getsockname())
            thread.start()
            try:
                connection.request("GET", "/")
                connection.getresponse().read()
                words = found.columns["word"][(-found.columns["count"]).argsort(kind="stable")].tolist()
                for case in cases(words, text[:2000]):
                    measure(connection, *case)
            finally:
                server.should_exit = True
                thread.join()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
