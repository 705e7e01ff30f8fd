"""Each kernel against a slow, obvious way to the same result."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit

from cimiao.corpus.characters import character_table, encode, fold
from cimiao.index.suffixes import DEPTH, Index
from cimiao.lattice.chain import best_cuts, cut_probabilities
from cimiao.lattice.line import PAD, load_line, new_line
from cimiao.lattice.matches import find_matches
from cimiao.lattice.spans import likely_spans, span_probabilities
from cimiao.lattice.strings import lines_of
from cimiao.lexicon.keys import Groups, Spans
from cimiao.lexicon.table import Table, entries_for
from cimiao.methods.crf import features, network
from cimiao.methods.crf.model import clues_of
from cimiao.methods.crf.statistics import statistics_of
from cimiao.methods.products import times
from cimiao.methods.protocol import Guide
from cimiao.methods.storage import bundled_file, load_model

texts = st.text("甲乙丙點点，\n", max_size=80)
words = st.lists(st.text("甲乙丙点", min_size=2, max_size=5), max_size=25)
potentials = st.lists(st.tuples(st.integers(-40, 40), st.integers(-30, 30)), min_size=1, max_size=8)


@njit
def run_chain(gap, single, best):
    line, stop = new_line(len(gap)), PAD + len(gap)
    line.gap[PAD - 1] = 1024
    for place in range(len(gap)):
        line.gap[PAD + place], line.single[PAD + place] = gap[place], single[place]
    line.gap[stop - 1] = 1024
    if best:
        best_cuts(line, stop)
    else:
        cut_probabilities(line, stop)
    return line.gap[PAD:stop], line.single[PAD:stop]


def every_path(pairs):
    """The score of each way to cut, as flags from the gap before the line to the one after it."""
    scores = {}
    for inner in itertools.product((0, 1), repeat=len(pairs) - 1):
        cuts = (1, *inner, 1)
        scores[cuts] = sum(cuts[i + 1] * (gap + cuts[i] * single) / 8 for i, (gap, single) in enumerate(pairs))
    return scores


@given(potentials)
def test_viterbi_finds_a_best_path(pairs):
    gap, _ = run_chain(*np.array(pairs, np.float32).T.copy() / 8, True)
    scores = every_path(pairs)
    assert scores[(1, *(gap > 0).tolist())] == max(scores.values())


@given(potentials)
def test_cut_and_span_probabilities_are_sums_over_paths(pairs):
    chances = np.column_stack(run_chain(*np.array(pairs, np.float32).T.copy() / 8, False))
    weights = {cuts: math.exp(score) for cuts, score in every_path(pairs).items()}

    def chance(start, pattern):
        return sum(w for cuts, w in weights.items() if cuts[start : start + len(pattern)] == pattern) / sum(
            weights.values()
        )

    assert chances == pytest.approx(
        np.array([(chance(i + 1, (1,)), chance(i, (1, 1))) for i in range(len(pairs))]), abs=1e-4
    )
    spans = [(start, end) for start, end in itertools.combinations(range(len(pairs) + 1), 2) if end - start > 1]
    exact = {(start, end): chance(start, (1, *[0] * (end - start - 1), 1)) for start, end in spans}
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T.copy()
    assert span_probabilities(chances, starts, ends) == pytest.approx(list(exact.values()), abs=1e-3)
    likely = set(zip(*(column.tolist() for column in likely_spans(chances, 0.1)[:2]), strict=True))
    assert {span for span in exact if exact[span] > 0.101} <= likely <= {span for span in exact if exact[span] > 0.099}


@given(texts, st.integers(1, DEPTH - 1))
def test_repeats_have_the_right_counts_and_neighbours(text, length):
    folded, repeats = fold(text).replace("\n", ","), Index(encode(text)).repeats(length)
    padded = f",{folded},"
    for position in range(len(text) - length + 1):
        if "," in (string := folded[position : position + length]):
            continue
        places = [place for place in range(len(text)) if folded.startswith(string, place)]
        sides = ([padded[place + shift] for place in places] for shift in (0, length + 1))
        expected = [len(places), *(len(set(side) - {","}) + side.count(",") for side in sides)]
        assert [
            column[repeats.number_at[position]] for column in (repeats.count, repeats.left, repeats.right)
        ] == expected


@given(texts, words, words)
def test_a_growing_table_matches_every_occurrence(text, first, second):
    table = Table()
    for batch in (first, second):
        table.add(entries_for(Spans.of_words(batch), 1))
    found = find_matches(table, encode(text))
    expected = [
        (i, i + len(word)) for word in {*first, *second} for i in range(len(text)) if fold(text).startswith(word, i)
    ]
    assert sorted(zip(found.starts.tolist(), found.ends.tolist(), strict=True)) == sorted(expected)


@given(words)
def test_groups_count_equal_strings(listed):
    spans = Spans.of_words(listed)
    groups = Groups(spans.keys())
    assert list(zip(spans.take(groups.firsts).strings(), groups.sum(), strict=True)) == list(Counter(listed).items())


@given(st.lists(st.text("甲a \u3000\u200b", max_size=6), max_size=4))
def test_lines_have_one_space_between_words_and_none_at_their_edges(lines):
    model, codes = load_model(bundled_file("crf", "modern")), encode(text := "\n".join(lines))
    spaced = lines_of(codes, model.cut(codes, np.array([len(codes)]), Guide()))
    assert all(line == " ".join(line.split()) for line in spaced.split("\n"))
    assert spaced.replace(" ", "") == text.replace(" ", "").replace("\u3000", "")


@given(st.integers(0, 9), st.integers(1, 9), st.integers(1, 9))
def test_products_equal_numpys(rows, inner, columns):
    left, right = (np.random.default_rng(0).normal(size=shape) for shape in ((rows, inner), (inner, columns)))
    assert times(left, right) == pytest.approx(left @ right, abs=1e-4)


@njit
def run_network(characters, net, clues, codes):
    line = new_line(len(codes))
    rows = np.zeros(len(line.gap) * features.ROW_SIZE, np.uint16)
    stop, _ = load_line(line, characters, codes, 0, len(codes))
    network.score_line(line, rows, net, clues, stop)
    return rows, line.gap[PAD:stop], line.single[PAD:stop]


def test_the_vector_network_equals_plain_arithmetic():
    net, codes = load_model(bundled_file("crf", "modern")).network, encode("云栈平台支持NFC门禁，云栈很快。")
    guide = Guide(found=Table(entries_for(Spans.of_words(["云栈", "云栈平台"]), 30)), genre=1)
    rows, gap, single = run_network(character_table(), net, clues_of(guide, statistics_of(Index(codes))), codes)
    cells = (PAD + np.arange(len(codes)))[:, None] * features.ROW_SIZE + features.SOURCES
    hidden = net.weights[rows[cells] + features.STEPS].sum(axis=1) + net.outputs[network.GENRES + 1]
    expected = np.maximum(hidden, 0) @ net.outputs[: network.GENRES].T / network.SCALE**2
    assert np.column_stack([gap, single]) == pytest.approx(expected, abs=1e-4)
