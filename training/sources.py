"""Where the recipe's text comes from, and which segmentation standard each file follows."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cimiao.corpus.characters import decode, encode, fold

Sentences = list[list[str]]

# The teacher has one head for each. Zuozhuan joins less than the guideline; People's Daily cuts terms finer.
STANDARDS = ("guideline", "zuozhuan", "peoples_daily")
SENTENCE = re.compile(r"[^。!?;\n]{10,}")
TEACHER = "google-bert/bert-base-chinese"
BLOCK = 25_000  # Raw text is labelled in blocks of this many characters.


class Raw(NamedTuple):
    genre: str
    blocks: int  # How many blocks the teacher labels.


RAW = {
    "classical/song_ci.txt": Raw("ci", 58),
    "classical/tang_poems.txt": Raw("shi", 21),
    "classical/yuan_qu.txt": Raw("qu", 7),
    "classical/songshi.txt": Raw("history", 72),
    "classical/mingshi.txt": Raw("history", 11),
    "classical/jiutangshu.txt": Raw("history", 11),
    "classical/jinshu.txt": Raw("history", 9),
    "classical/sanguozhi.txt": Raw("history", 9),
    "classical/hanshu.txt": Raw("early", 18),
    "classical/liaozhai.txt": Raw("tales", 13),
    "classical/shishuoxinyu.txt": Raw("tales", 4),
    "classical/mengxibitan.txt": Raw("tales", 3),
    "classical/qianjinfang.txt": Raw("medicine", 9),
    "classical/jingde_chuandenglu.txt": Raw("buddhist", 7),
    "classical/lotus_sutra.txt": Raw("buddhist", 2),
    "classical/za_ahan.txt": Raw("buddhist", 4),
    "classical/rulinwaishi.txt": Raw("fiction", 9),
    "classical/shuihuzhuan.txt": Raw("fiction", 11),
    "classical/xiyouji.txt": Raw("fiction", 13),
    "modern/luxun.txt": Raw("essays", 22),
    "modern/wikipedia_simplified.txt": Raw("reference", 21),
    "modern/wikipedia_traditional.txt": Raw("reference", 32),
    "modern/news_2023.txt": Raw("news", 11),
    "modern/news_2024.txt": Raw("news", 14),
    "modern/forum_cars.txt": Raw("web", 12),
    "modern/reviews_shopping.txt": Raw("web", 27),
    "modern/reviews_takeaway.txt": Raw("web", 4),
}


def block_file(work: Path, name: str, block: int) -> Path:
    return work / "labels" / Path(name).stem / f"{block}.npy"


def read_segmented(path: Path) -> Sentences:
    return [line.split() for line in path.read_text("utf-8").split("\n") if line.strip()]


def january(data: Path) -> list[list[tuple[str, str]]]:
    tagged = read_segmented(data / "train/modern/peoples_daily_199801.pos")
    return [[(token.rpartition("/")[0], token.rpartition("/")[2]) for token in line] for line in tagged]


def join_names(words: list[str], opens_name: list[bool]) -> list[str]:
    """Join each surname, as flagged in `opens_name`, with the word after it."""
    joined: list[str] = []
    waiting = False
    for word, opens in zip(words, opens_name, strict=True):
        joined.append(joined.pop() + word if waiting else word)
        waiting = opens and not waiting
    return joined


def is_name_pair(first: tuple[str, str], second: tuple[str, str]) -> bool:
    return first[1] == second[1] == "nr" and len(second[0]) <= 2 and len(first[0] + second[0]) <= 4


def january_with_whole_names(data: Path) -> Sentences:
    return [
        join_names([word for word, _ in line], [*(is_name_pair(*pair) for pair in pairwise(line)), False])
        for line in january(data)
    ]


def february_with_whole_names(data: Path) -> Sentences:
    """February has no tags, so a pair is a name where January used its parts that way more often than not."""
    uses: Counter[str] = Counter()
    as_surname: Counter[str] = Counter()
    as_given: Counter[str] = Counter()
    for line in january(data):
        uses.update(word for word, _ in line)
        for first, second in pairwise(line):
            if is_name_pair(first, second) and len(first[0]) == 1:
                as_surname[first[0]] += 1
                as_given[second[0]] += 1

    def is_name(first: str, second: str) -> bool:
        if not as_surname[first] or len(second) > 2 or not second.isalpha():
            return False
        surname = as_surname[first] / uses[first]
        given = (as_given[second] + 0.7) / (uses[second] + 1)
        return surname * given > 0.3 * (1 - surname) * (1 - given) and given > 0.01

    lines = read_segmented(data / "train/modern/peoples_daily_199802.txt")
    return [join_names(line, [*(is_name(*pair) for pair in pairwise(line)), False]) for line in lines]


@cache
def reserved_sentences(data: Path) -> set[str]:
    """The model-labelled files were sampled from the raw text. Their passages must not come back in through it:
    the dev ones are never trained on, and the others would vouch for their own words."""
    texts = (fold(path.read_text("utf-8")).replace(" ", "") for path in data.glob("*/*/*.model.txt"))
    return {sentence for text in texts for sentence in SENTENCE.findall(text)}


@cache
def reserved_lines(data: Path) -> set[str]:
    return {
        line for path in data.glob("dev/*/*") for line in fold(path.read_text("utf-8")).replace(" ", "").split("\n")
    }


def usable(data: Path, text: str) -> np.ndarray:
    """Flags the characters of the lines that have no reserved passage, and come for the first time."""
    lines, seen, flags = fold(text).split("\n"), set(), []
    for line in lines:
        bare = "".join(line.split())
        reserved = bare in reserved_lines(data) or not reserved_sentences(data).isdisjoint(SENTENCE.findall(bare))
        flags.append(not reserved and bare not in seen)
        seen.add(bare)
    return np.repeat(flags, [len(line) + 1 for line in lines])[:-1]


def without_reserved(data: Path, name: str) -> str:
    text = (data / "raw" / name).read_text("utf-8")
    return decode(encode(text)[usable(data, text)])
