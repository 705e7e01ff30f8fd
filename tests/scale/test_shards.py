"""What is found does not hang on how the corpus is cut into shards."""

import gzip
import json
import random
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import cimiao
from cimiao.corpus.characters import INVISIBLE, SPACE, decode, encode, fold, kinds_of
from cimiao.corpus.passages import LONGEST_PASSAGE, Passage
from cimiao.corpus.shards import Shard
from cimiao.discovery import budget
from cimiao.discovery.budget import Budget
from cimiao.discovery.shortlist import best_rows
from cimiao.discovery.stores import FolderStore, join_tables
from cimiao.discovery.survey import surveying
from cimiao.segmenting.files import segment_files
from cimiao.settings import Settings

NAMES = ("芙琳娜", "赵梓萱", "陈昊霖")


def entries(texts, **options):
    return {fold(entry.word): entry for entry in cimiao.discover(texts, **options)}


def test_a_shard_is_its_passages_tidied():
    pick = random.Random(0).choice
    texts = ["".join(pick("葛洪a \t\n\x00\x7f\u3000\u200b\ufe0f\ud800𠮷") for _ in range(n)) for n in range(40)]

    def tidy(character):
        kind = kinds_of(encode(character))[0]
        return "" if kind == INVISIBLE else " " if kind == SPACE or character in "\t\x00\x7f\ud800" else character

    shard = Shard.of("modern", [Passage(text, "a") for text in texts], range(40))
    held = [decode(codes) for codes in np.split(shard.codes, shard.starts[1:])]
    assert held == ["".join(map(tidy, text)) + "\n" for text in texts]


@pytest.mark.parametrize("shard_size", [1000, 2500, 1_000_000])
def test_counts_documents_and_spellings_are_exact(write, modern, short_passages, shard_size):
    files = {write(f"{n}.txt", lines): lines for n in range(6) for lines in [modern(4 + 35 * n, n)]}
    found = entries(list(files), shard_size=shard_size, phrases=False)
    texts = ["\n".join(lines) for lines in files.values()]
    for name in NAMES:
        uses = Counter(
            text[at : at + 3] for text in texts for at in range(len(text)) if fold(text[at : at + 3]) == name
        )
        entry = found[name]
        assert (entry.count, entry.documents) == (uses.total(), sum(name in fold(text) for text in texts))
        assert list(entry.spellings) == sorted(uses, key=lambda spelling: (-uses[spelling], spelling))
        assert entry.word == entry.spellings[0]
        path, _, line = entry.citation.rpartition(":")
        assert entry.example in files[Path(path)][int(line) - 1]


def test_a_document_counts_once_though_a_shard_in_its_middle_has_hits_but_no_use(write, modern, short_passages):
    middle = modern(90, 2, ["艾芙琳娜"])
    path = write("a.txt", [*modern(60, 1, ["芙琳娜"]), *middle, *modern(60, 3, ["芙琳娜"])])
    entry = entries(path, shard_size=1000, phrases=False, words=["艾芙琳娜"], force=True)["芙琳娜"]
    assert (entry.count, entry.documents) == (120, 1)


def test_each_record_is_a_document(write, modern):
    lines = modern(300, 0)
    path = write("a.jsonl", [json.dumps({"text": line}) for line in lines])
    found = entries(path, shard_size=1000, phrases=False)
    assert [found[name].documents for name in NAMES] == [sum(name in fold(line) for line in lines) for name in NAMES]


@pytest.mark.parametrize("shard_size", [1000, 1_000_000])
def test_reposts_change_nothing_in_whichever_shard_they_fall(write, modern, shard_size):
    advert = "快来找缇娜莉领取免费的礼物，先到先得。"
    once = [write(f"once/{n}.txt", modern(50, n) + [advert] * (n == 0)) for n in range(6)]
    often = [write(f"often/{n}.txt", modern(50, n) + [advert] * 300) for n in range(6)]
    lists = [cimiao.discover(files, shard_size=shard_size, min_score=0.01) for files in (once, often)]
    assert [entry[:7] for entry in lists[0]] == [entry[:7] for entry in lists[1]]
    assert [(entry.count, entry.documents) for entry in lists[1] if entry.word == "缇娜莉"] == [(1, 1)]


def test_a_word_used_once_in_each_shard_is_found(write, modern):
    files = [write(f"{n}.txt", modern(40, n) + modern(1, 100 + n, ["缇娜莉"])) for n in range(10)]
    entry = entries(files, shard_size=1000, min_count=10)["缇娜莉"]
    assert (entry.count, entry.documents) == (10, 10)


def test_one_long_line_is_read_in_shards(write, modern):
    text = "".join(modern(LONGEST_PASSAGE // 15, 0))
    path, settings = write("line.txt", text), Settings(shard_size=100_000, phrases=False)
    with surveying([], [path], settings) as survey:
        assert len(survey.parts) > 2 and max(survey.sizes) <= LONGEST_PASSAGE + 1
    entry = entries(path, shard_size=100_000, phrases=False)["芙琳娜"]
    assert (entry.count, entry.documents, entry.citation) == (text.count("芙琳娜"), 1, f"{path}:1")
    cut = b"".join(segment_files([str(path)], settings)).decode()
    assert cut.replace(" ", "") == text + "\n" and "  " not in cut


def test_a_file_its_gzip_and_a_pipe_give_one_list(write, modern, start, leftovers):
    text = "".join(json.dumps({"text": line}, ensure_ascii=False) + "\n" for line in modern(300, 0))
    plain, packed = write("a.jsonl", text), write("a.jsonl.gz", gzip.compress(text.encode()))
    piped, _ = start("discover", "-", "--text-field", "text").communicate(text)
    rows = [[entry.word, str(entry.score), str(entry.count)] for entry in cimiao.discover(plain, shard_size=1000)]
    assert rows and [line.split("\t")[:3] for line in piped.splitlines()[1:]] == rows
    assert [[w.word, str(w.score), str(w.count)] for w in cimiao.discover(packed, shard_size=1000)] == rows
    assert not leftovers()


def test_neither_workers_nor_the_order_of_paths_matter(corpus, listed):
    files = sorted(corpus.iterdir())
    assert listed(corpus, workers=1) == listed(corpus, workers=3) == listed(files[::-1], workers=2)


def test_segment_and_compare_do_not_hang_on_workers(corpus, modern, write):
    files = sorted(map(str, [*corpus.iterdir(), write("large.txt", modern(3000, 50)), write("empty.txt", "")]))
    cuts = [b"".join(segment_files(files, Settings(shard_size=1000, workers=n))) for n in (1, 3)]
    assert cuts[0] == cuts[1] and " 芙琳娜 ".encode() in cuts[0]
    new = [write(f"new/{n}.txt", modern(50, 20 + n, ["缇娜莉", "芙琳娜"])) for n in range(4)]
    trends = [list(cimiao.compare(corpus, new, shard_size=1000, workers=n)) for n in (1, 3)]
    assert trends[0] == trends[1]
    uses = sum(path.read_text("utf-8").count("缇娜莉") for path in new)
    assert [(trend.count, trend.old_count) for trend in trends[0] if trend.word == "缇娜莉"] == [(uses, 0)]


def test_a_corpus_can_be_compared_with_itself(corpus, leftovers):
    assert not cimiao.compare(corpus, corpus, shard_size=1000) and not leftovers()


def test_merging_on_disk_gives_the_same_list(corpus, listed, monkeypatch):
    expected, of = listed(corpus), Budget.of
    monkeypatch.setattr(Budget, "of", lambda settings: of(settings)._replace(merging=10_000))
    assert listed(corpus) == expected


@pytest.mark.parametrize("memory", [20_000, 10**9])
def test_merging_agrees_with_a_dict(tmp_path, memory):
    draw, sums, largest = np.random.default_rng(0), Counter(), {}
    keys = np.append(draw.integers(0, 2**64, 500, np.uint64), np.array([0, 2**64 - 1], np.uint64))
    with FolderStore.opened(tmp_path) as store:
        for name in "abcd":
            table = {"key": draw.permutation(keys)[:400], "sum": draw.integers(900, size=400)}
            store[name] = table = table | {"most": draw.integers(2**62, size=400)}
            for key, value, most in zip(*(column.tolist() for column in table.values()), strict=True):
                sums[key], largest[key] = sums[key] + value, max(largest.get(key, 0), most)
        store["0"] = {name: np.zeros(0, np.uint8 if name == "sum" else table[name].dtype) for name in table}
        parts = list(store.merged("0abcd", memory))
    assert (len(parts) > 1) == (memory < 10**9)
    merged = join_tables(parts)
    rows = zip(*(merged[name].tolist() for name in ("key", "sum", "most")), strict=True)
    assert sorted(rows) == sorted((key, sums[key], largest[key]) for key in sums)


def test_when_candidates_overflow_the_frequent_stay_whatever_the_parts(caplog):
    hits = np.where(np.arange(1000) % 100, 1.0, 40.0)
    keys = np.random.default_rng(0).integers(0, 2**64, 1000, np.uint64)
    table, kept = {"key": keys, "first_hits": hits, "first_sum": hits * np.where(hits > 1, 0.75, 1)}, []
    for parts in (1, 7):
        tables = ({name: column[part::parts] for name, column in table.items()} for part in range(parts))
        kept.append(set(join_tables(best_rows(tables, lambda rows: np.ones(len(rows["key"])), 50))["key"].tolist()))
    assert kept[0] == kept[1] >= set(keys[hits > 1].tolist()) and len(kept[0]) == 50
    assert "--memory" in caplog.text


@pytest.mark.parametrize("memory", [500e6, 777e6, 2e9, 64e9])
def test_the_shards_at_work_fit_the_memory(memory):
    plan = Budget.of(Settings(memory=int(memory)))
    at_once = plan.threads * (plan.shard_size + LONGEST_PASSAGE) * budget.BYTES_PER_CHARACTER
    assert plan.threads >= 1 and plan.shard_size > 1_000_000 and at_once + budget.PROGRAM < memory


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_peak_stays_under_the_memory_given(write, modern, start):
    first = """
        import atexit, pathlib
        options.settings_of = options.settings_of.func
        atexit.register(lambda: print(pathlib.Path("/proc/self/status").read_text()))
    """
    for lines in (500, 170_000):  # The first run compiles whatever has yet to be, which takes memory of its own.
        process = start("discover", write("a.txt", modern(lines, 0)), "-o", "a.tsv", "--memory", "500MB", first=first)
        status, _ = process.communicate()
    assert process.returncode == 0 and int(status.split("VmHWM:")[1].split()[0]) * 1024 < 500e6


def test_progress_rises_to_the_end(corpus):
    for job in (cimiao.discover, lambda *texts, **options: cimiao.compare(corpus / "01.txt", *texts, **options)):
        shares = []
        job(corpus, shard_size=1000, progress=lambda _, done, shares=shares: shares.append(round(done, 9)))
        assert shares == sorted(shares) and shares[-1] == 1 and len(set(shares)) > 20


def test_a_worker_takes_a_bundled_model_from_its_own_install(corpus):
    with surveying([], [corpus], Settings()) as survey:
        moved = replace(survey.job, models={"modern": "/elsewhere/crf-modern.safetensors"})
        assert moved.model("modern") is survey.job.model("modern")
