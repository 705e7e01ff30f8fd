"""Measure a model against segmented text."""

import re
from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from cimiao.corpus.characters import fold
from cimiao.corpus.varieties import SAMPLE, Chooser
from cimiao.discovery.listing import discover
from cimiao.learning.sentences import Sentences, read_sentences
from cimiao.lexicon.dictionary import dictionary
from cimiao.lexicon.keys import Spans
from cimiao.methods.storage import model_files
from cimiao.segmenting.segmenter import Segmenter
from cimiao.settings import PathName, Settings

HAN_ONLY = re.compile("[〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af]{2,}")
NUMBER = re.compile("第?[〇零一两二三四五六七八九十廿卅百千万亿几多余]+[年月日时点分]?")


class Rates(NamedTuple):
    """In per cent."""

    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, found: set[Any], wanted: set[Any]) -> "Rates":
        right = len(found & wanted)
        totals = (len(found), len(wanted), (len(found) + len(wanted)) / 2)
        return cls(*(round(100 * right / total, 2) if total else 0.0 for total in totals))


class Evaluation(NamedTuple):
    model: str
    words: Rates  # Of the tokens of `segment`.
    new_words: Rates  # Of the list of `discover --no-phrases`.


def new_words(words: Iterable[str]) -> set[str]:
    """The types of two or more Han characters that the dictionary lacks, numbers and dates aside."""
    types = [word for word in map(fold, set(words)) if HAN_ONLY.fullmatch(word) and not NUMBER.fullmatch(word)]
    return {
        word for word, entry in zip(types, dictionary().find(Spans.of_words(types).keys()), strict=True) if entry < 0
    }


def token_spans(sentences: Sentences) -> set[tuple[int, int]]:
    return set(pairwise(accumulate((len(word) for sentence in sentences for word in sentence), initial=0)))


def evaluate(paths: PathName | Iterable[PathName], **options: Any) -> Evaluation:
    """Cut and search the files' text without its spaces. The options are those of `discover`."""
    settings = Settings(**options)
    sentences = read_sentences(paths, settings.encoding)
    lines = list(map("".join, sentences))
    text = "\n".join(lines) + "\n"
    name = Chooser(model_files(settings.model, settings.method)).choose(text[:SAMPLE])
    found = discover(text, **options | {"model": name, "phrases": False})
    segmenter = Segmenter(name, method=settings.method, parameters=settings.parameters)
    segmenter.adapt(text)
    cut = [[token for token in segmenter.cut(text) if token != "\n"]]
    wanted = new_words(word for sentence in sentences for word in sentence)
    listed = new_words(found.columns["word"].tolist())
    return Evaluation(name, Rates.of(token_spans(cut), token_spans(sentences)), Rates.of(listed, wanted))
