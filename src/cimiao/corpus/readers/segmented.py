"""Text that is already cut into words: by spaces, as word/tag, or as CoNLL-U."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from cimiao.errors import CimiaoError

_TAGGED = r"(.+?)/[A-Za-z]\w{0,7}(\]/?[A-Za-z]*)?"  # People's Daily closes a compound with "]nt".
_LINE_ID = r"\d{8}-\d\d-\d{3}-\d{3}(/m)?"
_CONLLU_ROW = r"\d+(\t[^\t]*){9}"


def sentences(lines: Iterator[str], suffix: str) -> Iterator[list[str]]:
    sample = list(islice(lines, 100))
    lines = chain(sample, lines)
    if suffix == ".conllu" or any(re.fullmatch(_CONLLU_ROW, line) and "\t_" in line for line in sample):
        return _conllu(lines)
    tokens = " ".join(sample).split()[:2000]
    tagged = re.compile(_TAGGED, re.ASCII)
    is_tagged = sum(bool(tagged.fullmatch(token)) for token in tokens) > 0.6 * len(tokens)
    split = (_without_id(line.split()) for line in lines)
    return filter(None, (_without_tags(tokens, tagged) for tokens in split) if is_tagged else split)


def _without_id(tokens: list[str]) -> list[str]:
    return tokens[1:] if tokens and tokens[0][0].isdigit() and re.fullmatch(_LINE_ID, tokens[0]) else tokens


def _without_tags(tokens: list[str], tagged: re.Pattern[str]) -> list[str]:
    words: list[str] = []
    opening = None
    for token in tokens:
        found = tagged.fullmatch(token)
        word = found[1] if found else token
        if word[0] == "[" and len(word) > 1:
            opening = len(words)
        words.append(word)
        if found and found[2] and opening is not None:
            words[opening], opening = words[opening][1:], None
    return words


def _conllu(lines: Iterator[str]) -> Iterator[list[str]]:
    words: list[str] = []
    for number, line in enumerate(chain(lines, [""]), 1):
        if not line.strip():
            if words:
                yield words
            words = []
        elif not line.startswith("#"):
            index, *columns = line.strip().split("\t")
            if not columns or not re.fullmatch(r"\d+([-.]\d+)?", index):
                raise CimiaoError(f"line {number} is not CoNLL-U: a word's number, a tab and the word were expected")
            if index.isdecimal():  # 3-4 is a contraction of the next words, and 3.1 a word left unsaid.
                if index == "1" and words:
                    yield words
                    words = []
                words += columns[0].split()
