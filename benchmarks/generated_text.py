"""Any amount of text in which no line comes twice and the vocabulary keeps growing.

Lines are real clauses drawn at random. Some clauses give way to one made round a coined name. Names are drawn by
Zipf's law from an endless supply, and a few planted ones are each used a fixed number of times, evenly spread.
"""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢姜"
GIVEN = (
    "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞刚桂英华玉萍红玲芬燕彩春菊兰凤洁梅琳素云莲真环雪荣佳嘉琼勤珍贞莉娣璐娅琦晶妍茜秋珊莎"
    "锦黛青倩婷姣婉娴瑾颖露瑶怡婵雁蓓纨仪荷丹蓉眉君琴蕊薇菁梦岚苑婕馨瑗琰韵融园艺咏卿聪澜纯毓悦昭冰爽琬茗羽希宁欣飘育滢馥筠柔竹"
    "霭凝晓欢霄枫芸菲寒伊亚宜姬舒影荔枝思毅俊峰保东文辉力永健世广志义兴良海山仁波贵福生龙元全胜祥才武新利清飞彬富顺信昌康星光天达"
    "安岩茂进坚彪博诚先敬震振壮群豪邦承乐绍功松善厚庆民友裕河哲江浩亮政谦亨奇固轮翰朗伯宏言若鸣朋斌栋维启克伦翔旭鹏泽晨辰士建家致"
)
BEFORE = ("", "", "据", "记者", "当天", "由", "对此", "后来", "负责人", "我们请", "大家都说", "村民")
AFTER = ("表示", "说", "介绍", "认为", "来到现场", "告诉记者", "也参加了", "提出了建议", "的看法不同", "已经回国")
CLAUSE = re.compile(r"[^，。！？；\n]{4,40}(?=[，。！？；])")
COINED_SHARE = 0.15  # Of the clauses.
ZIPF = 1.1
BLOCK = 80_000  # Clauses made at once.
BYTES_A_CLAUSE = 48  # More than the mean, so that the planted words are all in before the text ends.


def names_of(numbers: NDArray) -> list[str]:
    """Multiplying by a prime scatters the numbers over all the names."""
    size = len(SURNAMES) * len(GIVEN) ** 2
    places = np.unravel_index(numbers % size * 1_000_003 % size, (len(SURNAMES), len(GIVEN), len(GIVEN)))
    return [SURNAMES[a] + GIVEN[b] + GIVEN[c] for a, b, c in zip(*(axis.tolist() for axis in places), strict=True)]


def framed(names: list[str], random: np.random.Generator) -> list[str]:
    sides = (random.choice(side, len(names)).tolist() for side in (BEFORE, AFTER))
    return [before + name + after for name, before, after in zip(names, *sides, strict=True)]


def write_text(sources: list[Path], path: Path, size: int, planted: int, uses: int) -> list[str]:
    """Write about `size` bytes, and return the planted words. Neither the sources nor the dictionary has those."""
    from cimiao.lexicon.dictionary import dictionary
    from cimiao.lexicon.keys import Spans

    random, text = np.random.default_rng(0), "\n".join(source.read_text("utf-8") for source in sources)
    clauses = np.array(list(dict.fromkeys(CLAUSE.findall(text))), object)
    spare = dict.fromkeys(names_of(random.integers(10**9, size=2 * planted)))
    unknown = dictionary().find(Spans.of_words(spare).keys()) < 0
    words = [word for word, is_new in zip(spare, unknown, strict=True) if is_new and word not in text][:planted]
    reserved, waiting = set(words), framed(words * uses, random)
    marks = np.resize(np.array([*"，，。，；，，", "。\n"], object), BLOCK)

    with path.open("wb") as stream:
        while (written := stream.tell()) < size or waiting:
            block = random.choice(clauses, BLOCK)
            coined = names_of(random.zipf(ZIPF, int(BLOCK * COINED_SHARE)))
            due = len(waiting) * BLOCK * BYTES_A_CLAUSE // max(size - written, 1) + 1
            made = framed([name for name in coined if name not in reserved], random) + waiting[:due]
            block[random.permutation(BLOCK)[: len(made)]], waiting = made, waiting[due:]
            stream.write("".join(block + marks).encode())
    return words
