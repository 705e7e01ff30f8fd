"""Train the bundled XMSEG model. Nothing in it is random: the same data gives the same file.

python -m training SHARED_FOLDER WORK_FOLDER xmseg
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.characters import encode
from cimiao.lattice.matches import find_matches
from cimiao.learning.evaluation import new_words
from cimiao.lexicon.keys import Groups, locate
from cimiao.lexicon.table import Table, entries_for
from cimiao.methods.pooling import occurrence_evidence, pool
from cimiao.methods.protocol import Guide, whole_text
from cimiao.methods.storage import bundled_file, save_model
from cimiao.methods.xmseg.model import XmsegModel
from cimiao.methods.xmseg.ranking import features_of, fit_ranker
from cimiao.methods.xmseg.training import train
from training.sources import Sentences, february_with_whole_names, january_with_whole_names, read_segmented

FEBRUARY_LINES = 600


def examples(model: XmsegModel, sentences: Sentences) -> tuple[NDArray, NDArray[np.bool_]]:
    """The features of the text's candidates that the dictionary lacks, and whether each is a word of it."""
    text = whole_text(encode("".join("".join(sentence) + "\n" for sentence in sentences)))
    chances, words, evidence = model.propose(text, Guide())
    matches = find_matches(Table(entries_for(words, 1)), text.codes)
    groups = Groups(matches.keys)
    order = np.argsort(groups.keys)
    rows = order[locate(groups.keys[order], words.keys())]
    evidence |= {name: column[rows] for name, column in pool(groups, occurrence_evidence(chances, matches)).items()}
    strings = words.strings()
    kept = np.isin(strings, list(new_words(strings))) & (model.shortlist(evidence) > 0)
    right = np.isin(strings, list(new_words(word for sentence in sentences for word in sentence)))
    return features_of(words, evidence)[kept], right[kept]


def main(data: Path) -> None:
    """The counts are of January alone, as in the paper. The ranker is fitted on text that they do not hold."""
    model = train(january_with_whole_names(data), None, lambda *_: None)
    held_out = [read_segmented(path) for path in sorted(data.glob("train/modern/*.model.txt"))]
    held_out.append(february_with_whole_names(data)[:FEBRUARY_LINES])
    features, right = map(np.concatenate, zip(*(examples(model, sentences) for sentences in held_out), strict=True))
    save_model(replace(model, ranker=fit_ranker(features, right)), bundled_file("xmseg", "modern"))
