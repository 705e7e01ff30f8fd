"""Where the recipe's text comes from, and which segmentation standard each file follows."""

from collections import Counter
from itertools import pairwise
from pathlib import Path

Sentences = list[list[str]]

# The teacher has one head for each. Zuozhuan joins less than the guideline; People's Daily cuts terms finer.
STANDARDS = ("guideline", "zuozhuan", "peoples_daily")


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
        return surname * given > 0.002 * (1 - surname) + (1 - surname) * (1 - given) * 0.2 and given > 0.004

    lines = read_segmented(data / "train/modern/peoples_daily_199802.txt")
    return [join_names(line, [*(is_name(*pair) for pair in pairwise(line)), False]) for line in lines]
