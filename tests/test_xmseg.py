"""XMSEG as its users meet it, with the bundled model."""

import pickle
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cimiao
from cimiao.corpus.characters import encode
from cimiao.errors import CimiaoError
from cimiao.methods.storage import bundled_file, load_model
from cimiao.methods.xmseg.model import XmsegModel
from cimiao.methods.xmseg.parameters import Parameters
from cimiao.methods.xmseg.training import train

# The paper's two examples. It does not print the context of the second.
CONGRESS = (
    "在党的十七大胜利闭幕后不久，这样的短信息就出现在广西扶绥县党员的手机屏幕上。通过‘短信党课’教育平台，"
    "扶绥县向1.4万多名党员传达了党的十七大精神，使党的十七大精神迅速传遍千家万户。"
)
RELICS = "王芳超生前使用过的物品"
OBITUARY = f"王芳超是一名教师。\n同事们都很怀念王芳超。\n{RELICS}"


def segmenter(**parameters):
    return cimiao.Segmenter(method="xmseg", parameters=parameters)


def entries(text, **parameters):
    """What the local model learns from `text`, were it first cut into single characters."""
    model, codes = load_model(bundled_file("xmseg", "modern"), parameters), encode(text)
    found = model.entries_of(codes, np.array([len(codes)]), np.arange(1, len(codes) + 1))
    return dict(zip(found.words.strings(), found.counts.tolist(), strict=True)) if found else {}


def test_three_mentions_make_a_new_word():
    assert segmenter().cut(CONGRESS).count("十七大") == 3
    assert "十七大" not in segmenter(local=False).cut(CONGRESS)
    assert "十七大" not in segmenter().cut(CONGRESS.split("。")[0])


def test_a_recurring_name_settles_an_ambiguity():
    assert segmenter().cut(OBITUARY)[-6:] == ["王芳超", "生前", "使用", "过", "的", "物品"]
    assert "王芳超" not in segmenter(local=False).cut(OBITUARY)
    assert "王芳超" not in segmenter().cut(RELICS)


def test_local_counts_last_for_one_document():
    one, texts = segmenter(), ["", OBITUARY, "", RELICS, RELICS, CONGRESS]
    alone = [one.cut(text) for text in texts]
    assert one.cut_many(texts) == alone
    assert alone[3] == segmenter(local=False).cut(RELICS)


def test_a_stop_word_is_left_out_of_an_entry():
    assert entries("的珑璟了，的珑璟了") == {"珑璟": 2}


def test_an_entry_covers_no_lexicon_word():
    text = "珑社会璟，珑社会璟"
    assert entries(text, leniency=1000) == {}
    assert entries(text, leniency=1000, lexicon_size=0) == {"珑社会璟": 2}


def test_what_ppm_would_cut_is_no_entry():
    assert entries("他也，他也，珂玥，珂玥", leniency=0) == {"珂玥": 2}


def test_a_piece_of_an_entry_is_counted_only_where_it_stands_alone():
    assert entries("珑璟珂，珑璟珂，珑璟珂，珑璟，珑璟，璟珂") == {"珑璟珂": 3, "珑璟": 2}


def test_a_frequent_entry_and_its_neighbour_are_not_one():
    assert entries("珂玥，" * 10 + "珂玥琮，" * 2, leniency=1000) == {"珂玥": 12}
    assert entries("珂玥，" * 3 + "珂玥琮，" * 2, leniency=1000) == {"珂玥": 3, "珂玥琮": 2}


def test_a_repeat_too_long_to_be_an_entry_leaves_none():
    assert entries("珑璟珂玥琮瑜璇玑琅玕，" * 2) == {}


def test_shared_rules_and_scripts():
    assert {"https://example.org/a?b=1", "3.5%", "👩‍🔬"} <= set(
        segmenter().cut("见https://example.org/a?b=1，涨3.5%👩‍🔬")
    )
    assert segmenter().cut("經濟發展迅速") == ["經濟", "發展", "迅速"]


def test_user_words():
    one = segmenter()
    for word in ("β受体", "上新", "Nova Air耳机"):
        one.add_word(word)
    one.add_word("网联", force=True)
    one.del_word("汽车")
    one = pickle.loads(pickle.dumps(one))
    assert one.cut("智能网联汽车") == ["智能", "网联", "汽", "车"]
    assert one.cut("和β受体") == ["和", "β受体"] != segmenter().cut("和β受体")
    assert one.cut("马上新年了") == ["马上", "新年", "了"]
    assert "Nova Air耳机" in one.cut("新买的Nova Air耳机到了")


@given(st.lists(st.text("珑璟囧的中国a1.@ \r\n\0\u200d\U000e0100👍𠮷\ud800", max_size=40), max_size=4))
def test_tokens_join_back(texts):
    cut = segmenter().cut_many(texts)
    assert ["".join(tokens) for tokens in cut] == texts
    assert cut == [segmenter().cut(text) for text in texts]


def test_one_long_line():
    assert "".join(segmenter().cut("囧" * 200_000)) == "囧" * 200_000


def test_discovery_ranks_the_recurring_name_first():
    found = list(cimiao.discover(OBITUARY, method="xmseg", phrases=False))
    assert (found[0].word, found[0].count) == ("王芳超", 3)
    assert 0.5 < found[0].score <= 1


def test_segment_uses_the_local_model_unless_told_not_to_adapt(command, write):
    path = write("obituary.txt", OBITUARY)
    assert "王芳超 生前" in command("segment", path, "--method", "xmseg").stdout
    assert "王芳超 生前" in command("segment", "-", "--method", "xmseg", stdin=OBITUARY).stdout
    streamed = command("segment", path, "--method", "xmseg", "--no-adapt").stdout
    assert streamed.count("\n") == 3
    assert "王芳超" not in streamed


def test_train_then_evaluate(write, tmp_path):
    lines, output = write("gold.txt", ["甲乙 丙丁戊 己", "丙丁戊 甲乙 。"] * 3), tmp_path / "own.safetensors"
    cimiao.train(lines, output, method="xmseg", parameters={"order": 4, "escape": "c", "lexicon_size": 0})
    assert load_model(output).parameters == Parameters(order=4, escape="C", lexicon_size=0)
    assert cimiao.evaluate(lines, model=output).words.f1 == 100
    with pytest.raises(CimiaoError, match="of the method xmseg, not crf"):
        cimiao.Segmenter(output, method="crf")


@pytest.mark.parametrize(
    ("parameters", "message"),
    [({"escape": "E"}, "one of A, B, C, D"), ({"order": 4}, "trained at order 3"), ({"sentence_weight": 2}, "fixed")],
)
def test_bad_parameters(parameters, message):
    with pytest.raises(CimiaoError, match=message):
        segmenter(**parameters)


def stored(children, symbols, counts, order=1):
    table = np.column_stack([children, symbols, counts]).astype("<u4")
    packed = np.frombuffer(zlib.compress(table.view(np.uint8).T.tobytes()), np.uint8)
    arrays, _ = train([["甲"]], None, lambda *_: None).to_arrays()
    return arrays | {"counts": packed}, {"nodes": len(table), "order": order, "parameters": {"order": order}}


SOUND = ([2, 1, 0, 0], [0, 32, 48, 48], [0, 1, 1, 1])


@pytest.mark.parametrize(
    ("children", "symbols", "counts", "order"),
    [
        ([2, 9, 0, 0], SOUND[1], SOUND[2], 1),  # More children than nodes.
        ([0, 3, 0, 0], SOUND[1], SOUND[2], 1),  # A node that is its own parent.
        (SOUND[0], [0, 32, 32, 32], SOUND[2], 1),  # The same n-gram twice.
        (SOUND[0], [0, 32, 48, 49], SOUND[2], 1),  # An n-gram without its suffix.
        (SOUND[0], [0, 32, 2**31, 2**31], SOUND[2], 1),
        (SOUND[0], SOUND[1], [0, 1, 0, 1], 1),
        (*SOUND, 0),  # Longer n-grams than the order allows.
        (*SOUND, 99),
    ],
)
def test_a_damaged_trie_is_refused(children, symbols, counts, order):
    assert XmsegModel.from_arrays(*stored(*SOUND)).counts.levels == [1, 3, 4]
    with pytest.raises(ValueError, match=r"its |order"):
        XmsegModel.from_arrays(*stored(children, symbols, counts, order))


@pytest.mark.parametrize("name", ["counts", "ranker"])
def test_a_short_array_is_refused(name):
    arrays, settings = stored(*SOUND)
    with pytest.raises(ValueError, match="its "):
        XmsegModel.from_arrays(arrays | {name: arrays[name][:5]}, settings)
