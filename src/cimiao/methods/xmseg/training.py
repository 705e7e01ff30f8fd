"""Train by counting."""

from collections.abc import Sequence
from dataclasses import replace

from cimiao.lexicon.keys import Spans
from cimiao.methods.storage import bundled_file, load_model
from cimiao.methods.xmseg.counts import GAP, NO_COUNTS, Counts, add_spans, symbols_of
from cimiao.methods.xmseg.model import XmsegModel
from cimiao.methods.xmseg.parameters import Parameters
from cimiao.methods.xmseg.ranking import UNFITTED
from cimiao.settings import Progress


def spaced(sentences: Sequence[Sequence[str]]) -> Spans:
    """The sentences as symbols, with a GAP between each two words."""
    lines = Spans.of_words(" ".join(sentence) for sentence in sentences)
    symbols = symbols_of(lines.codes)
    symbols[lines.codes == GAP] = GAP
    return lines._replace(codes=symbols).take(lines.lengths > 0)


def train(
    sentences: Sequence[Sequence[str]],
    base: XmsegModel | None,
    progress: Progress,
    parameters: Parameters | None = None,
) -> XmsegModel:
    """The sentences' counts are added to those of `base`. The ranker is that of `base`, or else the bundled one."""
    parameters = parameters or (base.parameters if base else Parameters())
    start = replace(base, parameters=parameters).counts.up_to(parameters.order) if base else NO_COUNTS
    progress("Counting", 0)
    counts = Counts.of(add_spans(start, spaced(sentences), parameters.sentence_weight, parameters.order))
    progress("Counting", 1)
    bundled = bundled_file("xmseg", "modern")
    lender = base or (load_model(bundled) if bundled.exists() else None)
    return XmsegModel(counts, parameters.order, getattr(lender, "ranker", UNFITTED), parameters)
