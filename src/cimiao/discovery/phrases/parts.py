"""The words that a repeat is made of, and what the dictionary says of them."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.characters import DIGIT, LETTER, kinds_of
from cimiao.lexicon.dictionary import dictionary
from cimiao.lexicon.keys import Offsets, Spans

ROLES = range(13)
UNKNOWN, LATIN, NOUN, PERSON, PLACE, PROPER, ACTION, VERB, QUALITY, SETTING, AMOUNT, FUNCTION, OTHER = ROLES
TAGS = {  # The dictionary's parts of speech, by role.
    NOUN: "n ng",
    PERSON: "nr nrt nrfg",
    PLACE: "ns",
    PROPER: "nz nt j",
    ACTION: "vn an l",
    VERB: "v vd vg vi vq",
    QUALITY: "a ag b z",
    SETTING: "f s t tg",
    AMOUNT: "m mg mq q",
    FUNCTION: "ad c d df dg e k o p r rg rr rz u ud ug uj ul uv uz y",
}
RARE = 500  # Function words are frequent. The dictionary's tag on a rarer one is most often a wrong guess.


class Parts(NamedTuple):
    """The words of many strings, string by string."""

    words: Spans
    roles: NDArray[np.uint8]
    frequencies: NDArray  # In the dictionary.
    heads: Offsets  # Each string's first word,
    tails: Offsets  # and its last.

    def any_of(self, flags: NDArray) -> NDArray[np.bool_]:
        return np.logical_or.reduceat(flags, self.heads)

    def inside(self, flags: NDArray) -> NDArray[np.bool_]:
        """Whether each string has a flagged word that is neither its first nor its last."""
        flags = flags.copy()
        flags[self.heads] = flags[self.tails] = False
        return self.any_of(flags)


@cache
def tag_roles() -> NDArray[np.uint8]:
    roles = {tag: role for role, tags in TAGS.items() for tag in tags.split()}
    return np.array([roles.get(tag, OTHER) for tag in dictionary().tag_names], np.uint8)


def look_up(words: Spans) -> tuple[NDArray[np.uint8], NDArray]:
    """Each word's role, and its frequency in the dictionary."""
    entries, kinds = dictionary().find(words.keys()), kinds_of(words.codes[words.starts])
    roles = np.where(entries < 0, UNKNOWN, tag_roles()[dictionary().tags[entries]]).astype(np.uint8)
    frequencies = dictionary().frequencies[entries] * (entries >= 0)
    roles[(roles == FUNCTION) & (frequencies < RARE)] = OTHER
    roles[kinds == LETTER], roles[kinds == DIGIT] = LATIN, AMOUNT
    return roles, frequencies


def parts_of(strings: Spans, cuts: NDArray) -> Parts:
    """Cut each string where a cut is likelier than not, and at its likeliest gap in any case."""
    rows, ending = np.arange(len(cuts)), cuts > 0.5
    ending[rows, cuts.argmax(axis=1)] = ending[rows, strings.lengths - 1] = True
    owners, offsets = np.nonzero(ending)
    sizes = np.bincount(owners, minlength=len(rows))
    tails, ends = np.cumsum(sizes) - 1, strings.starts[owners] + offsets + 1
    heads, starts = tails - sizes + 1, np.roll(ends, 1)
    starts[heads] = strings.starts
    words = Spans(strings.codes, starts, ends)
    return Parts(words, *look_up(words), heads, tails)
