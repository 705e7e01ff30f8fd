import random
import re
from collections import Counter

import numpy as np
import pytest

import cimiao
from cimiao.corpus.characters import encode
from cimiao.discovery.phrases import judge_phrases, propose_phrases
from cimiao.discovery.phrases.repeats import LEAST_COUNT, LONGEST, PIECE, repeats_of
from cimiao.discovery.phrases.uses import DOUBTFUL, FIRM, TAKEN, phrase_uses
from cimiao.index.frequent import frequent_strings
from cimiao.index.suffixes import DEPTH, Index
from cimiao.lattice.spans import certain_chances
from cimiao.lexicon.keys import Spans
from cimiao.lexicon.table import Table, entries_for
from cimiao.methods.protocol import whole_text


def random_text(seed):
    generator = random.Random(seed)
    return (
        "".join(generator.choices(["甲", "乙", "丙丁", "甲乙丙", "戊" * 9, "，", "\n"], k=generator.randrange(300)))
        + "\n"
    )


def substring_counts(text):
    runs = re.findall(r"\w+", text)
    return Counter(run[at : at + size] for run in runs for size in range(1, DEPTH) for at in range(len(run) - size + 1))


def segmented(lines):
    """A text and its chances, from words that stand apart by spaces."""
    words = [word for line in lines for word in [*line.split(), "\n"]]
    cuts = np.array([at == len(word) - 1 for word in words for at in range(len(word))])
    return whole_text(encode("".join(words))), certain_chances(cuts)


@pytest.mark.parametrize("least", [2, 5])
@pytest.mark.parametrize("seed", range(10))
def test_frequent_strings_match_a_plain_count(seed, least):
    text = random_text(seed)
    index = Index(encode(text))
    runs = frequent_strings(index, least)
    places = zip(runs.starts(index), np.repeat(runs.lengths, runs.counts), strict=True)
    found = Counter(text[start : start + length] for start, length in places)
    assert found == {string: count for string, count in substring_counts(text).items() if count >= least}
    assert len(found) == len(runs.counts)


@pytest.mark.parametrize("seed", range(10))
def test_repeats_and_their_neighbours_match_a_plain_count(seed):
    text = random_text(seed)
    repeated = repeats_of(whole_text(encode(text)), certain_chances(np.ones(len(text), np.bool_)))
    counts, expected = substring_counts(text), {}
    for string, count in counts.items():
        longer = max(counts[other] for letter in "甲乙丙丁戊" for other in (letter + string, string + letter))
        if count >= LEAST_COUNT and 2 <= len(string) <= LONGEST and (longer < LEAST_COUNT or longer / count <= PIECE):
            before = [text[match.start() - 1] for match in re.finditer(f"(?={string})", text)]
            expected[string] = len(set(before) - set("，\n")) + sum(letter in "，\n" for letter in before)
    varieties = np.rint(repeated.measures["left_variety"] * repeated.measures["count"])
    assert dict(zip(repeated.strings.strings(), varieties, strict=True)) == expected


@pytest.mark.parametrize(
    ("values", "counted", "covered"),
    [
        ({"云栈平台": TAKEN, "平台": TAKEN}, ["云栈平台", "平台"], "云栈平台平台"),
        ({"云栈平台": DOUBTFUL, "云栈": TAKEN}, ["云栈平台", "云栈"], "云栈"),
        ({"云栈平台": FIRM}, ["云栈平台", "云栈平台"], "云栈平台云栈平台"),
    ],
)
def test_which_occurrences_are_uses(values, counted, covered):
    text, chances = segmented(["用 云栈 平台 吧", "试云 栈 平台"])
    table = Table(entries_for(Spans.of_words(values), list(values.values())))
    uses, evidence, flags = phrase_uses(table, text.codes, chances.clip(0.01, 0.99))
    assert Spans(text.codes, uses.starts, uses.ends).take(evidence["count"]).strings() == counted
    assert "".join(map(chr, text.codes[flags])) == covered


def test_the_scorer_takes_terms_and_leaves_free_strings():
    terms, free = ["海上 风电", "智能 座舱", "冷链 物流"], ["我们 的", "进一步 加强", "表示 将", "今年 以来 的"]
    generator = random.Random(0)
    before, after = "， 的 和 推动 在 发展 了 对 、 支持".split(), "。 的 等 ， 产业 是 和 已经 正在 、".split()
    fill = "我们 今年 以来 表示 将 加强 进一步 工作 问题 企业 城市 建设 智能 物流 海上 群众 服务 会议 全国".split()
    lines = [" ".join(generator.choices(fill + before + after, k=12)) for _ in range(5000)]
    lines += [f"{generator.choice(before)} {string} {generator.choice(after)} 工作" for string in (terms + free) * 20]
    strings, evidence = propose_phrases(*segmented(lines))
    scores = Counter(dict(zip(strings.strings(), judge_phrases(evidence), strict=True)))
    assert min(scores[term.replace(" ", "")] for term in terms) > 0.5
    assert max(scores[string.replace(" ", "")] for string in free) < 0.2


def test_phrases_can_be_left_out(frames):
    text = "\n".join(frames("低温慢萃冷泡乌龙"))
    assert ("低温慢萃冷泡乌龙", "phrase") in [(found.word, found.kind) for found in cimiao.discover(text)]
    assert all(found.kind == "word" for found in cimiao.discover(text, phrases=False))


def test_a_phrase_is_counted_in_shards_that_did_not_propose_it(frames, tmp_path):
    term, filler = "低温慢萃冷泡乌龙", [f"今天是第{number}天，天气很好，大家都很高兴。" for number in range(120)]
    lines = [*frames(term), *filler, f"我喜欢“{term}”。"]
    found = cimiao.discover(lines, shard_size=1000, work_dir=tmp_path)
    assert {entry.word: entry.count for entry in found}[term] == 7


@pytest.mark.parametrize("text", ["囧" * 200_000, "囧萌" * 100_000, "囧\n" * 9, "。" * 9, "囧"], ids=range(5))
def test_degenerate_text_has_no_phrases(text):
    assert not [found.word for found in cimiao.discover(text) if found.kind == "phrase"]
