import copy
import io
import multiprocessing
import pickle
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cimiao
from cimiao import CimiaoError, Segmenter

TRICKY = "我们研究云栈點𠮷，。 \t\r\n\0\u200b\u200d\ufe0f\U000e0100👩🔬🇨🇳aw1.:/@%,·\ud800"
any_text = st.text(st.characters() | st.sampled_from(TRICKY), max_size=60) | st.text(
    st.sampled_from(TRICKY), max_size=60
)


def with_words(*words, model="modern", force=False):
    segmenter = Segmenter(model)
    for word in words:
        segmenter.add_word(word, force=force)
    return segmenter


@pytest.fixture(scope="module")
def steered():
    segmenter = with_words("云栈", "a w", "栈点。")
    segmenter.del_word("研究")
    return segmenter


@pytest.mark.parametrize(
    ("model", "cut"),
    [
        ("modern", "南京市 长江 大桥 今天 通车 。"),
        ("modern", "他 说 的 确实 在理 。"),
        ("modern", "研究 生命 的 起源"),
        ("modern", "王小明 在 2023年 搬 到 了 杭州 。"),
        ("modern", "我們 明天 去 圖書館 。"),
        ("classical", "以 王安石 為 參知政事 。"),
        ("classical", "晓来 寒露 满 庭院 。"),
    ],
)
def test_the_bundled_models_cut_plain_sentences(model, cut):
    assert Segmenter(model).cut(cut.replace(" ", "")) == cut.split()


@given(any_text)
def test_tokens_join_back_and_offsets_slice_right(steered, text):
    tokens = steered.cut(text)
    assert "".join(tokens) == text
    assert "" not in tokens
    assert [token for token, _, _ in steered.tokenize(text)] == tokens
    assert all(text[start:end] == token for token, start, end in steered.tokenize(text, "search"))


@given(st.lists(any_text, max_size=6))
def test_a_batch_equals_single_calls(steered, texts):
    singles = [steered.cut(text) for text in texts]
    assert steered.cut_many(iter(texts)) == singles
    ends, offsets = steered.boundaries(texts)
    assert len(offsets) == len(texts) + 1
    assert [ends[offsets[i] : offsets[i + 1]].tolist() for i in range(len(texts))] == [
        list(accumulate(map(len, tokens))) for tokens in singles
    ]


def test_threads_give_the_result_of_one(frames):
    texts = [f"第{number}次，{line}" * (number % 7) for number in range(2000) for line in frames("椰云拿铁")]
    assert Segmenter(workers=3).cut_many(texts) == [cimiao.cut(text) for text in texts]


def test_scripts_and_widths_are_cut_alike():
    assert list(map(len, cimiao.cut("這個軟體支援ＮＦＣ，很穩定"))) == list(
        map(len, cimiao.cut("这个软体支援nfc,很稳定"))
    )


@pytest.mark.parametrize("model", ["modern", "classical"])
@pytest.mark.parametrize(
    ("words", "text", "whole"),
    [
        (["Nova Air耳机"], "新买的Nova Air耳机到了", ["Nova Air耳机"]),
        (["*ST云杉", "洛伦·米娅", "[捂嘴笑]"], "洛伦·米娅买了*ST云杉[捂嘴笑]", ["洛伦·米娅", "*ST云杉", "[捂嘴笑]"]),
        (["Ⅳ型胶原", "β受体"], "检测Ⅳ型胶原和β受体", ["检测", "Ⅳ型胶原", "和", "β受体"]),
        (["NFC门禁", "5G专网", "量子点"], "nfc门禁, ５Ｇ专网, 量子點", ["nfc门禁", "５Ｇ专网", "量子點"]),
        (["art"], "打开smartphone设置", ["smartphone"]),
        (["网联"], "智能网联汽车", ["网联"]),
        (["车机"], "这台车机很流畅", ["车机"]),
        (["云", "盘", "云盘"], "文件存在云盘里", ["云盘"]),
        (["云盘", "盘", "云"], "文件存在云盘里", ["云盘"]),
        (["云盘", "云盘会员"], "开通云盘会员了", ["云盘会员"]),
        (["𠮷田屋", "㐌族"], "𠮷田屋旁住着㐌族", ["𠮷田屋", "㐌族"]),
        (["葛洪"], "葛\U000e0100洪煉丹", ["葛\U000e0100洪"]),
        (["云栈"], "部署云\u200b\u00ad栈", ["云\u200b\u00ad栈"]),
        (["C++", "C#"], "会写C++和C#的人", ["C++", "C#"]),
        (["的卢马"], "他骑着的卢马过河", ["的卢马"]),
    ],
)
def test_user_words_come_whole(model, words, text, whole):
    assert set(whole) <= set(with_words(*words, model=model).cut(text))


@pytest.mark.parametrize(
    ("word", "cut"),
    [
        ("上新", "马上 新年 了"),
        ("和服", "产品 和 服务"),
        ("美的", "完美 的 结局"),
        ("得物", "获得 物品"),
        ("国人", "中国 人民"),
    ],
)
def test_a_user_word_does_not_break_its_neighbours_unless_forced(word, cut):
    text = cut.replace(" ", "")
    assert with_words(word).cut(text) == cut.split()
    assert word in with_words(word, force=True).cut(text)


def test_a_forced_word_stays_out_of_latin_words():
    assert "smartphone" in with_words("art", force=True).cut("打开smartphone设置")


def test_deleting_and_adding_again():
    segmenter = with_words("云栈")
    segmenter.del_word("云栈")
    segmenter.add_word("图书馆", 0)
    tokens = segmenter.cut("云栈在图书馆里")
    assert {"云栈", "图书馆"}.isdisjoint(tokens)
    assert "图书" in tokens
    segmenter.add_word("图书馆", 10, "n")
    assert "图书馆" in segmenter.cut("云栈在图书馆里")


def test_a_dictionary_file_as_people_save_it(write):
    content = "\ufeff云栈 10 NZ\r\n\r\n星舟\t10\tn\r\nblue moon\r\n"
    for file in (write("words.txt", content), str(write("words.txt", content)), io.BytesIO(content.encode())):
        segmenter = Segmenter()
        segmenter.load_userdict(file)
        assert segmenter.cut("云栈和星舟和Blue Moon") == ["云栈", "和", "星舟", "和", "Blue Moon"]


def test_search_mode_adds_the_words_inside():
    segmenter = with_words("云栈数据库", "云栈")
    tokens = segmenter.cut_for_search("云栈数据库")
    assert {"云栈", "数据", "数据库"} <= set(tokens[:-1])
    assert tokens[-1] == "云栈数据库"


@pytest.mark.parametrize("before", ["", "买", "，", " "])
def test_an_inner_word_may_start_with_a_letter_anywhere_but_in_a_latin_word(before):
    segmenter = with_words("NFC门禁卡", "NFC门禁", "FC门禁", force=True)
    tokens = segmenter.cut_for_search(f"{before}NFC门禁卡")
    assert "NFC门禁" in tokens
    assert "FC门禁" not in tokens


def test_jiebas_arguments_are_taken():
    segmenter, text = with_words("云栈"), "我来到北京清华大学，云栈"
    assert segmenter.cut(text, cut_all=False, HMM=False) == segmenter.cut(text)
    assert segmenter.cut_for_search(text, HMM=True) == segmenter.cut_for_search(text)
    assert segmenter.tokenize(text, "default", False) == segmenter.tokenize(text)
    assert segmenter.lcut(text, cut_all=True) == "我 来到 北京 清华 清华大学 华大 大学 ， 云栈".split()
    assert segmenter.cut("", True) == []


def test_a_user_dictionary_may_be_its_lines():
    segmenter = with_words()
    segmenter.load_userdict(["blue moon", "*ST云杉 3 nz\n"])
    assert segmenter.cut("blue moon，*ST云杉") == ["blue moon", "，", "*ST云杉"]


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("二〇三一年", ["二〇三一年"]),
        ("好耶👩‍🔬👍🏽❤️收工🇨🇳🇯🇵", ["👩‍🔬", "👍🏽", "❤️", "🇨🇳", "🇯🇵"]),
        ("套餐8 2.5元\u3000起\r\n", ["8", " ", "2.5", "\u3000", "\r\n"]),
        ("郡守以『歲饑民流』聞。", ["『", "』", "。"]),
        (
            "见https://example.org/a?b=1或写信给a.b@example.org，涨3.5%",
            ["https://example.org/a?b=1", "a.b@example.org", "3.5%"],
        ),
        ("看www.example.org.好，共1,200元，1，200", ["www.example.org", "1,200", "1", "200"]),
        ("(见http://example.org/x)，然后", ["http://example.org/x", ")", "，"]),
        ("1．第3届，涨5元", ["1．", "第3", "涨"]),
        ("café和cafe\u0301", ["café", "cafe\u0301"]),
    ],
)
def test_what_no_model_decides(text, whole):
    assert set(whole) <= set(cimiao.cut(text))


def test_offsets_count_code_points():
    text = "  ㈱𠮷野 ﬁle開張"
    assert ("ﬁle", 6, 9) in cimiao.tokenize(text)
    assert all(text[start:end] == token for token, start, end in cimiao.tokenize(text))


def test_a_million_of_one_character():
    text = "囧" * 1_000_000
    assert "".join(with_words("囧囧囧").cut(text)) == text


@pytest.mark.parametrize("start", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_a_process_pool_cuts_as_its_parent(start):
    segmenter = with_words("云栈")
    segmenter.workers = 2
    segmenter.cut_many(["部署云栈"] * 50_000)
    with ProcessPoolExecutor(1, multiprocessing.get_context(start)) as pool:
        assert pool.submit(segmenter.cut, "部署云栈").result(120) == segmenter.cut("部署云栈") == ["部署", "云栈"]


def test_first_use_from_eight_threads():
    segmenter, barrier = Segmenter(), threading.Barrier(8)

    def cut(_):
        barrier.wait()
        return segmenter.cut("我们明天去图书馆")

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(cut, range(8))) == [["我们", "明天", "去", "图书馆"]] * 8


def test_segmenters_share_no_words():
    first, before = Segmenter(), cimiao.cut("他去了学校")
    others = [Segmenter(), copy.copy(first), pickle.loads(pickle.dumps(first))]
    first.add_word("去了")
    assert "去了" in first.cut("他去了学校")
    assert [other.cut("他去了学校") for other in others] == [before] * 3


def test_a_segmenter_made_from_lent_memory_takes_words():
    first, lent = with_words("云栈", "椰云拿铁加浓", "星舟"), []
    first.add_word("车机")
    data = pickle.dumps(first, 5, buffer_callback=lent.append)
    for buffers in (lent, map(bytes, lent)):
        other = pickle.loads(data, buffers=buffers)
        other.add_word("去了")
        assert "去了" in other.cut("他去了学校")
    assert "去了" not in first.cut("他去了学校")


def test_words_are_kept_while_other_threads_add_theirs():
    segmenter = with_words("云栈")

    def add_and_cut(number):
        word = f"[{number}号脸]"
        segmenter.add_word(word, force=True)
        return {word, "云栈"} <= set(segmenter.cut(f"部署云栈{word}" * (1 + number % 2 * 500)))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(add_and_cut, range(200)))


def test_adapting_learns_a_recurring_name():
    lines = [
        "宁荣荣走进了大厅。",
        "他问宁荣荣要不要喝茶。",
        "大家都看着宁荣荣。",
        "这是宁荣荣的剑。",
        "宁荣荣笑着摇头。",
        "师父把宁荣荣叫了过去。",
    ]
    segmenter = Segmenter()
    segmenter.adapt(lines)
    assert all("宁荣荣" in tokens for tokens in segmenter.cut_many(lines))


def test_misuse_is_named():
    with pytest.raises(TypeError, match="not one string"):
        Segmenter().cut_many("你好")
    with pytest.raises(TypeError, match="not bytes"):
        cimiao.cut("你好".encode())
    with pytest.raises(CimiaoError, match="is no word"):
        Segmenter().add_word("两\n行")
    with pytest.raises(CimiaoError, match="moderne: no such model file"):
        Segmenter("moderne")
