"""Give some of a text's recurring nouns new spellings, for practice.

Novels and trades coin words from everyday characters (小舞, 赵无极), which a model would cut if it never had to
rely on their recurring. Training text has too few of them, so it is given more.
"""

import numpy as np

from cimiao.corpus.characters import HAN, Codes, fold_codes, kinds_of
from cimiao.lattice.spans import Chances, likely_spans
from cimiao.lexicon.dictionary import dictionary
from cimiao.lexicon.keys import Groups, Spans

FEWEST_USES = 3
LONGEST_NAME = 5
NOUNS = ("n", "nr", "nrt", "nrfg", "ns", "nz")


def rename(codes: Codes, targets: Chances, share: float, random: np.random.Generator) -> Codes:
    """Respell `share` of the recurring nouns and unknown words, each alike wherever it is used."""
    likely, han, known = likely_spans(targets, 0.5), kinds_of(codes) == HAN, dictionary()
    uses = Spans(fold_codes(codes), likely.starts, likely.ends)
    uses = uses.take((uses.lengths <= LONGEST_NAME) & han[uses.starts] & han[uses.ends - 1])
    words = Groups(uses.keys())
    entries = known.find(words.keys)
    nouns = (entries < 0) | np.isin(known.tag_names, NOUNS)[known.tags[entries]]
    chosen = nouns & (words.sum() >= FEWEST_USES) & (random.random(len(entries)) < share)
    if not chosen.any():
        return codes
    characters, counts = np.unique(codes[han], return_counts=True)
    spellings = random.choice(characters, (len(entries), LONGEST_NAME), p=counts**0.6 / (counts**0.6).sum())
    spellings[random.random(spellings.shape) < 0.4] = 0  # These characters stay.
    numbers, uses = words.numbers[chosen[words.numbers]], uses.take(chosen[words.numbers])
    positions, renamed = uses.positions(), codes.copy()
    new = spellings[np.repeat(numbers, uses.lengths), positions - np.repeat(uses.starts, uses.lengths)]
    renamed[positions[new != 0]] = new[new != 0]
    return renamed
