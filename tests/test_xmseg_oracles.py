"""XMSEG's kernels against the slowest, plainest statement of each step."""

import random
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from itertools import accumulate, product

import numpy as np
import pytest

from cimiao.corpus.characters import CODE_POINTS, encode
from cimiao.lexicon.keys import Spans
from cimiao.methods.protocol import Guide
from cimiao.methods.xmseg.fragments import LONGEST_ENTRY, Entries, fragments_of, maximal_repeats
from cimiao.methods.xmseg.model import NO_WORDS
from cimiao.methods.xmseg.parameters import Parameters
from cimiao.methods.xmseg.ppm import no_local
from cimiao.methods.xmseg.training import train

SEEN, UNSEEN = "甲乙丙丁戊", "己"
FORMULAS = {  # The share of a symbol seen c times, in a context seen n times with t different symbols; and the escape.
    "A": lambda c, n, t: (c / (n + 1), 1 / (n + 1)),
    "B": lambda c, n, t: (max(c - 1, 0) / n, t / n),
    "C": lambda c, n, t: (c / (n + t), t / (n + t)),
    "D": lambda c, n, t: (max(c - 0.5, 0) / n, t / 2 / n),
}


def text_of(rng, letters, least, most):
    return "".join(rng.choices(letters, k=rng.randint(least, most)))


def tally(weighted, order):
    counts = defaultdict(Counter)
    for text, weight in weighted:
        spaced = f" {text} "
        for place in range(1, len(spaced)):
            for length in range(min(order, place) + 1):
                counts[spaced[place - length : place]][spaced[place]] += weight
    return dict(counts)


class Oracle:
    def __init__(self, sentences, entries, order, escape):
        self.order, self.escape = order, escape
        self.counts, self.local = tally([(" ".join(one), 1) for one in sentences], order), tally(entries, order)
        self.ppm = cache(self.ppm)

    def ppm(self, context, symbol):
        def lower(one):
            return self.ppm(context[1:], one) if context else 1 / CODE_POINTS

        if not (seen := self.counts.get(context)):
            return lower(symbol)
        share, escape = FORMULAS[self.escape](seen[symbol], seen.total(), len(seen))
        predicted = [one for one in seen if FORMULAS[self.escape](seen[one], seen.total(), len(seen))[0]]
        return share or escape * lower(symbol) / (1 - sum(map(lower, predicted)))

    def chance(self, context, symbol):
        chance = self.ppm(context, symbol)
        for start in range(len(context), -1, -1):
            if seen := self.local.get(context[start:]):
                share, escape = FORMULAS[self.escape](seen[symbol], seen.total(), len(seen))
                own = seen.total() + {"A": 1, "C": len(seen)}.get(self.escape, 0)
                known = self.counts.get(context[start:], Counter()).total()
                chance = (own * share + (own * escape + known) * chance) / (own + known)
        return chance

    def path(self, text, cuts):
        spaced = " " + "".join(character + " " * cut for character, cut in zip(text, cuts, strict=True))
        return np.prod([self.chance(spaced[max(at - self.order, 0) : at], spaced[at]) for at in range(1, len(spaced))])


@pytest.mark.parametrize("with_local", [False, True])
@pytest.mark.parametrize("order", [0, 1, 2, 3, 5, 8])
@pytest.mark.parametrize("escape", "ABCD")
def test_search_is_exact(escape, order, with_local):
    rng = random.Random(f"{escape}{order}")
    sentences = [[text_of(rng, SEEN, 1, 3) for _ in range(rng.randint(1, 6))] for _ in range(30)]
    entries = [(text_of(rng, SEEN + UNSEEN, 2, 4), rng.randint(2, 9)) for _ in range(4 * with_local)]
    model = train(sentences, None, lambda *_: None, Parameters(order=8, escape=escape, lexicon_size=0))
    model, oracle = (
        replace(model, parameters=replace(model.parameters, order=order)),
        Oracle(sentences, entries, order, escape),
    )
    local = no_local(1)
    if entries:
        words, counts = zip(*entries, strict=True)
        local = model.local_of(Entries(Spans.of_words(words), np.zeros(4, np.int64), np.array(counts)), 1)

    for context in [*oracle.local, *list(oracle.counts)[:40]]:
        total = sum(oracle.chance(context, one) for one in SEEN + UNSEEN + " ")
        assert total + oracle.chance(context, "庚") * (CODE_POINTS - 7) == pytest.approx(1)
    for text in ["甲" * 7, UNSEEN * 5, *(text_of(rng, SEEN + UNSEEN, 1, 8) for _ in range(5))]:
        paths = np.array([(*cuts, 1) for cuts in product((0, 1), repeat=len(text) - 1)])
        chances = np.array([oracle.path(text, cuts) for cuts in paths])
        given = (local, NO_WORDS, encode(text), np.array([len(text)]))
        best = np.isin(np.arange(1, len(text) + 1), model.cut_with(*given))
        assert oracle.path(text, best.astype(int)) / chances.max() == pytest.approx(1, rel=1e-4)
        alone = paths * np.roll(paths, 1, axis=1)
        expected = np.column_stack([chances @ paths, chances @ alone]) / chances.sum()
        assert model.score_with(*given, True) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_repeats_are_the_maximal_ones_of_each_document(seed):
    rng = random.Random(seed)
    documents = [text_of(rng, "甲甲甲乙乙丙的，", 0, 60) * rng.randint(0, 2) for _ in range(5)]
    codes, limits = encode("".join(documents)), np.array(list(accumulate(map(len, documents))))
    found = maximal_repeats(fragments_of(codes, limits, np.arange(1, len(codes) + 1), NO_WORDS))

    expected = set()
    for number, document in enumerate(documents):
        text, sides = f"，{document.replace('的', '，')}，", defaultdict(list)
        for start, length in product(range(len(text)), range(2, LONGEST_ENTRY + 1)):
            if "，" not in (string := text[start : start + length]):
                sides[string].append((text[start - 1], text[start + length]))
        for string, pairs in sides.items():
            if len(pairs) > 1 and all(len(set(side)) > 1 or "，" in side for side in zip(*pairs, strict=True)):
                expected.add((number, string, len(pairs)))
    assert set(zip(found.documents.tolist(), found.words.strings(), found.counts.tolist(), strict=True)) == expected


def test_a_weight_counts_as_copies_and_training_goes_on_from_a_base():
    first, second, quiet = [["甲乙", "丙"], ["丁"]], [["乙丙", "甲"]], lambda *_: None
    weighted = train(second, train(first, None, quiet), quiet, Parameters(sentence_weight=3))
    copied = train(first + second * 3, None, quiet)
    assert weighted.to_arrays()[0]["counts"].tobytes() == copied.to_arrays()[0]["counts"].tobytes()
    assert weighted.cut(encode("乙丙甲"), np.array([3]), Guide()).tolist() == [2, 3]
