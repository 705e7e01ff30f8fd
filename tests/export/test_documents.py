import json
import random

import cimiao
from cimiao.corpus.characters import fold
from cimiao.export import documents

POSTS = [
    {"id": "-a1", "text": "今天喝了椰云拿铁，味道很好。"},
    {"id": "b2", "text": "今天什么也没有喝，椰云，拿铁。"},
    {"id": "c3", "text": "今天喝了椰云拿铁，味道很好。"},
    {"id": "d4", "text": "椰雲拿鐵和ｎｆｃ果汁，都很好喝。"},
]


def test_ids_are_listed_exactly_with_reposts_and_other_spellings(command, write, tmp_path):
    write("posts.jsonl", list(map(json.dumps, POSTS)))
    write("words.txt", ["椰云拿铁", "NFC果汁"])
    result = command("export", "words.txt", "--to", "ik", "-o", "ik.dic", "--documents", "posts.jsonl")
    assert result.stdout == "-a1\nc3\nd4\n" and "in 3 documents" in result.stderr
    assert (tmp_path / "ik.dic").read_text("utf-8") == "椰云拿铁\nnfc果汁\n"
    command("export", "words.txt", "--documents", "posts.jsonl", "-o", "ids.jsonl")
    last = json.loads((tmp_path / "ids.jsonl").read_text("utf-8").splitlines()[-1])
    assert last == {"document": "d4", "file": "posts.jsonl", "words": "椰云拿铁 NFC果汁"}


def test_documents_without_an_id_are_cited(write, tmp_path):
    table = write("corpus/a.csv", ["text", "没有什么特别的，再见。", "今天喝了椰云拿铁，味道很好。"])
    long = write("corpus/b.txt", "椰云拿铁\n" + "别的话。\n" * 250_000 + "椰云拿铁\n")
    write("corpus/c.txt", "别的话。")
    found = cimiao.documents_holding(["椰云拿铁"], tmp_path / "corpus")
    assert [one.document for one in found] == [f"{table}, row 3", str(long)]


def test_against_substring_search(write, monkeypatch):
    monkeypatch.setattr(documents, "SHARD_SIZE", 200)
    draw = random.Random(1)

    def text(most):
        return "".join(draw.choices("云雲栈星舟𠮷点Aa山水火", k=draw.randint(1, most)))

    posts = [{"id": f"p{number}", "text": text(12)} for number in range(300)]
    words = list({fold(word): word for word in ["山", *(text(3) + text(1) for _ in range(30))]}.values())
    found = cimiao.documents_holding(words, write("posts.jsonl", list(map(json.dumps, posts))), text_field="text")
    expected = {post["id"]: tuple(word for word in words if fold(word) in fold(post["text"])) for post in posts}
    assert [(one.document, one.words) for one in found] == [pair for pair in expected.items() if pair[1]]
