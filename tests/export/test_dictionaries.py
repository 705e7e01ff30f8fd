import io
import shutil
import subprocess

import jieba
import jieba.posseg
import openpyxl
import pytest
import spacy_pkuseg
import tokenizers
import yaml

import cimiao
from cimiao.cli.export import TOOLS
from cimiao.export.dictionaries import FORMATS, Entry, dictionary_bytes
from cimiao.export.pinyin import pinyin_of
from cimiao.lexicon.files import read_words
from cimiao.review.workspace import Decision, Workspace

ENTRIES = [Entry("趙匡義", 7, "person"), Entry("ＮFC果汁", 2), Entry("Nova Air耳机"), Entry("苏/皖", 3)]
LIST = ["word\tscore\tcount\tspellings", "椰云拿铁\t0.9\t1\t椰云拿铁 椰云拿鐵", "新质生产力\t0.9\t2\t新质生产力"]
SENTENCES = {"椰云拿铁": "她爱喝椰云拿铁了", "椰云拿鐵": "她愛喝椰云拿鐵了", "新质生产力": "加快发展新质生产力"}


@pytest.fixture
def workspace(tmp_path):
    with Workspace(tmp_path / "review.db", create=True) as opened:
        opened.decide([Decision("趙匡義", "accepted", "person", 7), Decision("义曰", "rejected", "", 9)])
    return opened.path


@pytest.mark.parametrize(
    ("to", "expected"),
    [
        ("jieba", "趙匡義 nr|ＮFC果汁|Nova Air耳机 1000|苏/皖"),
        ("pkuseg", "趙匡義\tnr|ＮFC果汁|苏/皖"),
        ("hanlp", "趙匡義 nr 7|ＮFC果汁 nz 2|苏/皖 nz 3"),
        ("thulac", "趙匡義|ＮFC果汁|苏/皖"),
        ("lac", "趙匡義/PER|ＮFC果汁|苏/皖/nz"),
        ("ik", "趙匡義|nfc果汁|nova air耳机|苏/皖"),
        ("huggingface", "趙匡義|ＮFC果汁|Nova Air耳机|苏/皖"),
        ("qwen", "趙匡義\t7|ＮFC果汁\t2|Nova Air耳机\t1|苏/皖\t3"),
    ],
)
def test_lines(to, expected, caplog):
    untidy = [*ENTRIES, Entry(" "), Entry("\ufeff趙匡義\n"), Entry("Nova\t\nAir耳机")]
    assert dictionary_bytes(untidy, to) == (expected.replace("|", "\n") + "\n").encode()
    assert ("Left out" in caplog.text) == ("耳机" not in expected)


def test_ik_folds_only_what_ik_folds():
    assert dictionary_bytes(map(Entry, ["5G专网", "５ｇ专网", "Ⅳ型胶原"]), "ik").decode().split() == [
        "5g专网",
        "Ⅳ型胶原",
    ]


def test_the_words_take_effect_in_jieba(command, write, workspace, tmp_path):
    cutter = jieba.Tokenizer()
    cutter.tmp_dir = tmp_path
    assert not any(word in cutter.lcut(text) for word, text in SENTENCES.items())
    assert command("export", write("words.tsv", LIST), "--to", "jieba", "-o", "user.txt").returncode == 0
    cutter.load_userdict(str(tmp_path / "user.txt"))
    assert all(word in cutter.lcut(text) for word, text in SENTENCES.items())

    cimiao.export_words(workspace, tmp_path / "names.txt", "jieba")
    cutter.load_userdict(str(tmp_path / "names.txt"))
    assert ("趙匡義", "nr") in map(tuple, jieba.posseg.POSTokenizer(cutter).cut("召趙匡義入見"))
    cutter.load_userdict(io.BytesIO(dictionary_bytes([Entry("blue moon"), Entry("iPhone 15")], "jieba")))
    assert cutter.FREQ["blue moon"] and cutter.FREQ["iPhone 15"]


def test_the_words_take_effect_in_pkuseg(command, write, tmp_path):
    """pkuseg downloads its models, so it is given a tiny one."""
    lessons = str(
        write("lessons.txt", ["她 爱 喝 椰 云 拿 铁 了", "加快 发展 新 质 生产 力", "她 愛 喝 椰 云 拿 鐵 了"] * 5)
    )
    spacy_pkuseg.train(lessons, lessons, model := str(tmp_path / "model"), train_iter=3)
    before = spacy_pkuseg.pkuseg(model, user_dict=None)
    assert not any(word in before.cut(text) for word, text in SENTENCES.items())
    assert command("export", write("words.tsv", LIST), "--to", "pkuseg", "-o", "user.txt").returncode == 0
    after = spacy_pkuseg.pkuseg(model, user_dict=str(tmp_path / "user.txt"))
    assert all(word in after.cut(text) for word, text in SENTENCES.items())


def test_the_words_take_effect_in_a_hugging_face_tokenizer(write, tmp_path):
    cimiao.export_words(write("words.tsv", LIST), tmp_path / "tokens.txt", "huggingface")
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel({"?": 0}, unk_token="?"))
    assert tokenizer.add_tokens((tmp_path / "tokens.txt").read_text("utf-8").splitlines()) == 3
    ready = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer  # Version 1 has that step.
    assert all(word in map(ready.id_to_token, ready.encode(text).ids) for word, text in SENTENCES.items())


@pytest.mark.parametrize(
    ("word", "pinyin"),
    [
        ("數字銀行", "shu zi yin hang"),
        ("乾德", "qian de"),
        ("重庆小面", "chong qing xiao mian"),
        ("洛伦·米娅", "luo lun mi ya"),
        ("绿电", "lv dian"),
        ("NFC果汁", ""),
    ],
)
def test_pinyin(word, pinyin):
    assert pinyin_of(word) == pinyin


def test_rime(tmp_path, caplog):
    cimiao.export_words([*ENTRIES, "#云"], path := tmp_path / "no: 1.dict.yaml", "rime")
    header, body = path.read_text("utf-8").split("\n...\n")
    assert yaml.safe_load(header)["name"] == "no: 1" and isinstance(yaml.safe_load(header)["version"], str)
    assert body == "趙匡義\tzhao kuang yi\t7\n"
    assert list(read_words(path)) == [("趙匡義", 7)]
    assert "no pinyin: ＮFC果汁, Nova Air耳机, 苏/皖 and 1 more" in caplog.text
    cimiao.export_words(ENTRIES, tmp_path / "mine.txt", "rime")
    assert "only if it is named mine.dict.yaml" in caplog.text


@pytest.mark.skipif(not shutil.which("rime_deployer"), reason="Rime is not installed")
def test_rime_compiles_the_dictionary(write, tmp_path):
    schema = write("mine.schema.yaml", 'schema: {schema_id: mine, version: "1"}\ntranslator: {dictionary: mine}\n')
    # librime 1.8 makes too little room for a table of only a few words.
    more = [first + second for first in "云星椰量" for second in "栈舟海山河点"]
    cimiao.export_words([*ENTRIES, *more], tmp_path / "mine.dict.yaml", "rime")
    subprocess.run(["rime_deployer", "--compile", schema], cwd=tmp_path, check=True, capture_output=True)
    compiled = (tmp_path / "build" / "mine.table.txt").read_text("utf-8")
    assert "趙匡義\tzhao kuang yi\t7" in compiled


def test_workbooks_and_csv(tmp_path):
    def cells(to):
        cimiao.export_words([ENTRIES[0], "=云栈"], tmp_path / "a.xlsx", to)
        sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
        assert all(cell.data_type != "f" for row in sheet.rows for cell in row)
        return list(sheet.values)

    assert cells("docusky") == [("tagName", "tagVal"), ("PersonName", "趙匡義"), ("SpecificTerm", "=云栈")]
    assert cells("excel") == [("word", "count", "tag"), ("趙匡義", 7, "person"), ("=云栈", 0, "")]
    cimiao.export_words(["=云栈"], tmp_path / "a.csv", "excel")
    assert (tmp_path / "a.csv").read_bytes() == "\ufeffword,count,tag\r\n'=云栈,0,\r\n".encode()


@pytest.mark.parametrize("to", FORMATS)
def test_every_format_is_offered_and_reads_back(to, tmp_path):
    name = {"rime": "a.dict.yaml", "docusky": "a.xlsx", "excel": "a.csv"}.get(to, "a.txt")
    cimiao.export_words([Entry("趙匡義", 7), "椰云拿铁"], tmp_path / name, to)
    assert [word for word, _ in read_words(tmp_path / name)] == ["趙匡義", "椰云拿铁"]
    assert to in TOOLS


def test_findings_are_exported_in_every_spelling(frames, tmp_path):
    cimiao.export_words(cimiao.discover(frames("“蔻萊雅”") + frames("“蔻莱雅”")[:4]), tmp_path / "a.txt", "qwen")
    assert {("蔻萊雅", 10), ("蔻莱雅", 1)} <= set(read_words(tmp_path / "a.txt"))


def test_a_workspace_gives_its_accepted_words(command, workspace):
    assert command("export", workspace, "--to", "hanlp").stdout == "趙匡義 nr 7\n"


def test_a_pipe_is_a_list_and_deleted_words_stay_out(command):
    assert command("export", "-", "--to", "ik", stdin="云栈 10 nz\n星舟 0\n").stdout == "云栈\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("words.tsv -o old.txt", "name the tool with --to"),
        ("words.tsv --to solr -o old.txt", "there is no format 'solr'; choose from jieba"),
        ("words.tsv --to ik -o words.tsv", "words.tsv: is also an input"),
        ("missing.tsv --to ik -o old.txt", "missing.tsv: no such file"),
        ("empty.tsv --to ik -o old.txt", "empty.tsv: empty"),
        ("words.tsv --to docusky", "name a file for the dictionary with -o"),
        ("words.tsv --documents old.txt -o old.txt", "old.txt: is also an input"),
        ("- --documents -", "but not both"),
    ],
)
def test_refusals(command, write, arguments, message):
    files = [write("words.tsv", LIST), write("empty.tsv", LIST[:1]), write("old.txt", "old")]
    before = [file.read_bytes() for file in files]
    result = command("export", *arguments.split())
    assert result.returncode == 1 and message in result.stderr and result.stderr.count("\n") == 1
    assert [file.read_bytes() for file in files] == before


def test_a_list_that_the_tool_cannot_take_replaces_nothing(write):
    with pytest.raises(cimiao.CimiaoError, match="no words that rime takes"):
        cimiao.export_words(["NFC果汁"], path := write("a.dict.yaml", "old"), "rime")
    assert path.read_text() == "old"
