import json
import random
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import cimiao
from cimiao import CimiaoError, Segmenter
from cimiao.corpus.characters import encode
from cimiao.methods.protocol import Guide, whole_text
from cimiao.methods.storage import FORMAT, bundled_file, load_model, save_model

# A standard that no bundled model follows: it cuts 图书馆 and joins 了 to its verb.
PARTS = (
    ["我们", "老师", "他", "沈 清漪"],
    ["昨天", "已经", "又"],
    ["去了", "参观了", "离开了"],
    ["图书 馆", "博物 馆", "北京"],
)


def sentences(count, seed=0):
    pick = random.Random(seed).choice
    return [" ".join([*map(pick, PARTS), "。"]) for _ in range(count)]


@pytest.mark.parametrize("base", [None, "modern"])
def test_a_trained_model_follows_the_users_standard(write, tmp_path, base):
    cimiao.train(write("train.txt", sentences(400)), model := tmp_path / "own.model", base=base)
    assert cimiao.evaluate(write("dev.txt", sentences(50, seed=1)), model=model).words.f1 > 98
    if base:
        assert Segmenter(model).cut("研究生命的起源") == ["研究", "生命", "的", "起源"]


def test_a_whole_book_on_one_line_trains_as_well(write, tmp_path):
    cimiao.train(write("train.txt", " ".join(sentences(5000))), model := tmp_path / "own.model")
    assert cimiao.evaluate(write("dev.txt", [" ".join(sentences(50, seed=1))]), model=model).words.f1 > 98


def test_training_repeats_exactly_and_needs_little(write, tmp_path):
    for name in "ab":
        cimiao.train(write("train.txt", ["你好 世界"]), tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert "".join(Segmenter(tmp_path / "a").cut("你好世界")) == "你好世界"
    assert cimiao.discover("甲乙丙丁，甲乙丙丁", model=tmp_path / "a").summary.characters


def test_training_gives_one_model_whether_its_kernels_are_new_or_cached(write, command, tmp_path):
    draw = random.Random(0)
    words = ["".join(draw.choices("天地玄黄宇宙洪荒日月盈昃辰宿列张", k=draw.randint(1, 3))) for _ in range(900)]
    text = write("train.txt", [" ".join(draw.choices(words, k=20)) for _ in range(5000)])
    for name in "ab":
        command("train", text, "-o", name, env={"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}, check=True)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_evaluation_counts_tokens_and_new_word_types(write):
    result = cimiao.evaluate(
        write("gold.txt", ["沈清漪 在 图书 馆 。", "记者 采访 了 沈清漪 。", "顾 长渊 是 学生 。"]), model="modern"
    )
    assert result.words == (round(100 * 11 / 13, 2), round(100 * 11 / 15, 2), round(100 * 22 / 28, 2))
    assert result.new_words == (50, 50, 50)  # It finds 沈清漪 and 顾长渊; the reference has 沈清漪 and 长渊.


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("这一行完全没有用空格分开词语。\n", "is not segmented"),
        ("床前明月光，\n疑是地上霜。\n", "is not segmented"),
    ],
)
def test_unfit_training_text_is_refused(write, tmp_path, content, cause):
    with pytest.raises(CimiaoError, match=f"train.txt: {cause}"):
        cimiao.train(write("train.txt", content), tmp_path / "own.model")
    assert not (tmp_path / "own.model").exists()


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-100], lambda data: data[:-9] + b"x" * 9, lambda data: b"\x80\x04K\x01."],
)
def test_a_damaged_model_is_refused(write, damage):
    with pytest.raises(CimiaoError, match=r"own\.model: is damaged"):
        Segmenter(write("own.model", damage(bundled_file("crf", "modern").read_bytes())))


@pytest.mark.parametrize("name", ["weights", "outputs", "characters"])
def test_a_model_whose_arrays_do_not_fit_is_refused_despite_its_checksum(tmp_path, name):
    model = load_model(bundled_file("crf", "modern"))
    save_model(replace(model, **{name: getattr(model, name)[:-1]}), tmp_path / "own.model")
    with pytest.raises(CimiaoError, match="wrong shape"):
        Segmenter(tmp_path / "own.model")


@pytest.mark.parametrize(
    "change",
    [
        lambda model: {"threshold": float("nan")},
        lambda model: {"threshold": 10**400},
        lambda model: {"genres": model.genres * np.inf},
        lambda model: {"ranker": model.ranker._replace(vectors=model.ranker.vectors * np.float32("nan"))},
        lambda model: {"ranker": model.ranker._replace(layer=np.full_like(model.ranker.layer, 1e38))},
    ],
)
def test_a_model_whose_values_could_give_no_scores_is_refused(tmp_path, change):
    model = load_model(bundled_file("crf", "modern"))
    save_model(replace(model, **change(model)), tmp_path / "own.model")
    with pytest.raises(CimiaoError, match="is damaged"):
        Segmenter(tmp_path / "own.model")


def test_a_genre_that_the_model_lacks_counts_as_none():
    model, codes = load_model(bundled_file("crf", "modern")), encode("我们明天去图书馆，研究生命的起源")
    plain, *others = (model.weigh(whole_text(codes), Guide(genre=n)) for n in (0, len(model.genres) + 1, 1 << 30))
    assert all(np.array_equal(other, plain) for other in others)


def test_no_vocabulary_can_lead_a_kernel_astray(tmp_path):
    model = load_model(bundled_file("crf", "modern"))
    save_model(replace(model, vocabulary=model.vocabulary | np.uint64(0x1FFFE)), tmp_path / "own.model")
    text = "中华人民共和国成立了，研究生命的起源"
    assert "".join(Segmenter(tmp_path / "own.model").cut(text)) == text


def test_a_later_format_is_named(tmp_path):
    save_file(
        load_file(bundled_file("crf", "modern")), tmp_path / "own.model", {"cimiao": json.dumps({"format": FORMAT + 1})}
    )
    with pytest.raises(CimiaoError, match=f"format {FORMAT + 1}, and this cimiao reads format {FORMAT}"):
        Segmenter(tmp_path / "own.model")


def test_the_bundled_crf_models_fit_their_allowance():
    assert sum(bundled_file("crf", variety).stat().st_size for variety in ("classical", "modern")) < 30e6
