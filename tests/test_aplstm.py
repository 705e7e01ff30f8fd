"""AP-LSTM without PyTorch: its parts against the paper's text taken literally, and the bundled model."""

import math
import pickle
import random
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import cimiao
from cimiao.corpus.characters import encode
from cimiao.index.suffixes import Index
from cimiao.methods.aplstm import network
from cimiao.methods.aplstm.candidates import admitted, joins
from cimiao.methods.aplstm.parameters import Parameters
from cimiao.methods.aplstm.windows import FIRST_CHARACTER, PADDING, UNKNOWN, alphabet_of, windows_of
from cimiao.methods.products import multiply, padded
from cimiao.methods.protocol import whole_text
from cimiao.methods.storage import bundled_file, load_model, save_model

MODEL = bundled_file("aplstm", "classical")
LINES = [
    "独倚画檐听夜雨，",
    "燕归画檐春已暮。",
    "月上画檐人未眠，",
    "风过画檐花自落。",
    "醉看画檐云影乱，",
    "雪满画檐寒不禁。",
]
POEM = "\n".join(LINES)


def verse(seed, lines=120):
    chance = random.Random(seed)
    words = ["画檐", "残蝉", "明月", "东风", "翠幕", "独", "倚", "听", "不", "归"]
    return "".join(
        "".join(chance.choices(words, k=chance.randint(1, 5))) + chance.choice("，。") + "\n" for _ in range(lines)
    )


def literal_candidates(text, parameters):
    """Table 2 and figure 4 of the paper."""
    runs = re.findall(r"\w+", text)
    counts = Counter(run[i:j] for run in runs for i in range(len(run)) for j in range(i + 1, len(run) + 1))
    frequent, found = {one for one in set(text) if counts[one] >= parameters.support}, set()
    for _ in range(parameters.longest - 1):
        joined = {p + q[-1] for p in frequent for q in frequent if p[1:] == q[:-1] and counts[p + q[-1]]}
        frequent = {one for one in joined if counts[one] >= parameters.support}
        low = {one for one in joined if counts[one] <= parameters.low_frequency}
        found |= {"all": joined, "literal": frequent | low, "off": frequent}[parameters.rule1]
    return found


def found_with(text, **parameters):
    options = {"min_score": 0, "phrases": False, "default_dictionary": False}
    return {word.word: word for word in cimiao.discover(text, method="aplstm", parameters=parameters, **options)}


@pytest.mark.parametrize("rule1", ["all", "literal", "off"])
@pytest.mark.parametrize("seed", range(4))
def test_candidates_are_those_of_the_literal_join(seed, rule1):
    text, parameters = verse(seed), Parameters(support=4 + seed, longest=3 + 2 * seed, rule1=rule1)
    counts = Counter(text[at : at + size] for size, starts in joins(Index(encode(text)), parameters) for at in starts)
    kept = admitted(np.array(list(counts.values())), parameters)
    assert set(np.array(list(counts))[kept]) == literal_candidates(text, parameters)


@pytest.mark.parametrize(
    "parameters", [{}, {"mu": 0.8, "rule1": "literal", "edge": 0.9}, {"whole": True, "longest": 3}]
)
def test_the_list_is_rule_2_and_word_confidence_as_printed(parameters):
    text = "".join(dict.fromkeys(verse(7).splitlines(keepends=True)))  # Discovery reads a repeated line once.
    settled = replace(load_model(MODEL).parameters, **parameters)
    before = [1.0, *load_model(MODEL).chances(whole_text(encode(text)))[:, 0].tolist()]
    wanted = {}
    for word in literal_candidates(text, settled):
        gaps = [before[at.start() : at.start() + len(word) + 1] for at in re.finditer(f"(?={word})", text)]
        apart = [one for one in gaps if min(one[0], one[-1]) > settled.edge]
        if any(not settled.whole or max(one[1:-1]) <= settled.edge for one in apart):
            bp = math.prod((one[0] * one[-1]) ** (1 / 2 / len(gaps)) for one in gaps)
            cp = math.prod(inner ** (1 / len(gaps) / (len(word) - 1)) for one in gaps for inner in one[1:-1])
            wanted[word] = (settled.mu * bp + (1 - settled.mu) * (1 - cp), bp, cp)
    found = found_with(text, **parameters)
    assert found.keys() == wanted.keys()
    assert len(found) > 5
    for word, figures in wanted.items():
        assert (found[word].score, *found[word].measures.values()) == pytest.approx(figures, abs=0.003)


def test_windows_are_padded_at_lines_and_texts_and_skip_settled_gaps():
    alphabet = alphabet_of(encode("甲乙丙,"))
    a, b, c, comma = range(FIRST_CHARACTER, FIRST_CHARACTER + 4)
    windows = windows_of(alphabet, encode("甲\ufe00乙，丙丁\nab\n甲乙丙甲"), np.array([12, 14]))
    assert windows.gaps.tolist() == [1, 4, 10, 12]
    assert windows.rows.tolist() == [
        [PADDING, a, b, comma],
        [comma, c, UNKNOWN, PADDING],
        [PADDING, a, b, PADDING],
        [PADDING, c, a, PADDING],
    ]


@pytest.mark.parametrize("shape", [(1, 1, 1), (5, 7, 3), (9, 16, 70)])
def test_the_product_is_numpys(shape):
    chance = np.random.default_rng(0)
    left, right = chance.normal(size=shape[:2]), chance.normal(size=shape[1:])
    product = np.full((12, shape[2]), np.nan, np.float32)
    multiply(padded(left, columns=True), padded(right), product)
    assert product[: len(left)] == pytest.approx(left @ right, abs=1e-4)


def test_a_text_too_short_for_the_support_is_told_so():
    assert "lower its support" in cimiao.discover(LINES[0], method="aplstm").summary.why_empty


def test_sharing_prefixes_changes_no_score():
    model = load_model(MODEL)
    rows = np.random.default_rng(0).integers(0, 7, (3 * network.BATCH, 4)).astype(np.uint16)
    alone = [network.log_odds(model.network, row[None])[0] for row in rows[:100]]
    assert network.log_odds(model.network, rows)[:100].tolist() == alone


def test_the_bundled_model_finds_a_word_of_the_paper_in_either_script():
    assert cimiao.discover(POEM, method="aplstm")[0].word == "画檐"
    found = cimiao.discover([POEM, "獨倚畫檐。"], method="aplstm")[0]
    assert (found.count, found.spellings, list(found.measures)) == (7, ("画檐", "畫檐"), ["bp", "cp"])
    assert "画檐" not in [word.word for word in cimiao.discover(POEM, method="aplstm", known=["画檐"])]


def test_rule_1_keeps_a_rare_string_of_frequent_parts():
    text = "画楼。画船。画堂。画屏。茅檐。飞檐。风檐。重檐。独倚画檐。"
    assert "画檐" in found_with(text)
    assert "画檐" not in found_with(text, rule1="off")
    assert "画檐" not in found_with(text, support=6)


def test_support_is_counted_over_all_shards():
    filler = "画楼。画船。画堂。画屏。茅檐。飞檐。风檐。重檐。" + "。" * 1000
    texts = [f"{line}{filler}" for line in LINES]
    options = {"method": "aplstm", "parameters": {"rule1": "off"}, "shard_size": 1000, "phrases": False}
    assert {word.word: word.count for word in cimiao.discover(texts, **options)}["画檐"] == 6


def test_parameters_reach_the_workers_of_a_cluster(command, write):
    pytest.importorskip("distributed")
    arguments = ("discover", write("a.txt", LINES[:2]), "--method", "aplstm", "--set", "support=2")
    here, there = command(*arguments), command(*arguments, "--cluster", "local", "--workers", 1)
    assert there.stdout == here.stdout != command(*arguments[:4]).stdout
    assert here.stdout.split("\n")[0].endswith("\tbp\tcp")


@pytest.mark.parametrize(
    "text", ["", "\n", "月", "  明月\r\n\r\n几时有👩‍🔬 a.b@example.org 3.5%", "葛\U000e0100洪煉丹𠮷", "\ud800月"]
)
def test_tokens_join_back(text):
    segmenter = cimiao.Segmenter("classical", method="aplstm")
    assert "".join(segmenter.cut(text)) == text
    assert segmenter.cut_many([text, "明月", text]) == [segmenter.cut(text), ["明月"], segmenter.cut(text)]


def test_the_segmenter_takes_user_words_and_pickles():
    segmenter = cimiao.Segmenter("classical", method="aplstm", parameters={"support": 3})
    assert segmenter.cut("东风吹柳絮。") == ["东风", "吹", "柳絮", "。"]
    segmenter.add_word("吹柳絮")
    assert pickle.loads(pickle.dumps(segmenter)).cut("东风吹柳絮。") == ["东风", "吹柳絮", "。"]


@pytest.mark.parametrize("text", ["", "。", "plain English", "月"])
def test_text_with_no_candidate_gives_an_empty_list(text):
    assert not cimiao.discover(text, method="aplstm")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "aplstm", "parameters": {"suport": 3}}, "no parameter 'suport'; choose from support, longest"),
        ({"method": "aplstm", "parameters": {"mu": 2}}, "mu is a number from 0 to 1"),
        ({"method": "aplstm", "parameters": {"hidden": 9}}, "hidden is fixed when a model is trained"),
        ({"method": "aplstm", "model": "modern"}, "aplstm comes with no modern model"),
        ({"method": "crf", "model": MODEL}, "is a model of the method aplstm, not crf"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(cimiao.CimiaoError, match=message):
        cimiao.discover(POEM, **options)


def test_a_model_whose_parts_disagree_is_refused(tmp_path):
    model = load_model(MODEL)
    for number, change in enumerate(
        [
            {"characters": np.append(model.characters, np.uint32(65))},
            {"parameters": replace(model.parameters, hidden=64)},
            {"parameters": replace(model.parameters, longest=99)},
            {"weights": {**model.weights, "bias": np.array([np.nan], np.float16)}},
        ]
    ):
        save_model(replace(model, **change), tmp_path / str(number))
        with pytest.raises(cimiao.CimiaoError, match="is damaged"):
            load_model(tmp_path / str(number))


def test_only_training_needs_pytorch(write, tmp_path):
    script = f"""
import sys; sys.modules["torch"] = None
import cimiao
print(len(cimiao.discover({POEM!a}, method="aplstm")) > 0)
cimiao.train(sys.argv[1], sys.argv[2], method="aplstm")
"""
    arguments = [sys.executable, "-c", script, write("a.txt", ["明月 照 人"]), tmp_path / "m"]
    result = subprocess.run(arguments, capture_output=True, text=True)
    assert result.stdout == "True\n"
    assert result.stderr.endswith("training aplstm needs PyTorch: pip install 'cimiao[aplstm]'\n")
