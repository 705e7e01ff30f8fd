"""Weak supervision: sentences whose nouns are swapped for the terms of a field, which no training text covers."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cimiao.lexicon.dictionary import dictionary
from cimiao.lexicon.keys import Spans
from cimiao.methods.crf.renaming import NOUNS
from training.sources import Sentences

TERM = re.compile("[\u4e00-\u9fff]{2,9}")
CLAUSE_END = "，。；、：！？"


def read_terms(data: Path, pattern: str, uses: int) -> list[str]:
    """Each term `uses` times, and the most frequent tenth thrice that."""
    terms = []
    for path in sorted((data / "lexicons").glob(pattern)):
        listed = [word for line in path.read_text("utf-8").split("\n") if TERM.fullmatch(word := line.split("\t")[0])]
        terms += listed * uses + listed[: len(listed) // 10] * 2 * uses
    return terms


def clauses(sentences: Sentences) -> Iterator[list[str]]:
    for words in sentences:
        start = 0
        for end, word in enumerate(words, 1):
            if word in CLAUSE_END:
                yield words[start:end]
                start = end


def with_terms(
    carriers: Iterator[list[str]], slots: set[str], terms: list[str], random: np.random.Generator
) -> Sentences:
    """Use up `terms`, in place of the `slots` words of short clauses, three clauses to a line."""
    waiting, filled = [terms[number] for number in random.permutation(len(terms))], []
    for clause in carriers:
        if len(waiting) < len(clause):
            break
        swapped = [
            waiting.pop() if word in slots and before not in slots else word
            for before, word in zip(["", *clause], clause, strict=False)
        ]
        filled.append(swapped)
    return [[word for clause in filled[start : start + 3] for word in clause] for start in range(0, len(filled), 3)]


def nouns_of(sentences: Sentences) -> set[str]:
    known, words = dictionary(), sorted({word for words in sentences for word in words if TERM.fullmatch(word)})
    entries = known.find(Spans.of_words(words).keys())
    is_noun = (entries >= 0) & np.isin(known.tag_names, NOUNS)[known.tags[entries]]
    return {word for word, noun in zip(words, is_noun, strict=True) if noun}
