"""Spell words in toneless pinyin, for input methods."""

from functools import lru_cache

from pypinyin import lazy_pinyin
from pypinyin.constants import PHRASES_DICT, PINYIN_DICT

from cimiao.corpus.characters import fold

SILENT = str.maketrans("", "", "·・‧")  # The dots of 洛伦·米娅.
LONGEST_PHRASE = 8


@lru_cache(maxsize=100_000)
def syllables_of(piece: str) -> str:
    return " ".join(lazy_pinyin([piece]))


def pinyin_of(word: str) -> str:
    """Syllables apart by spaces, or "" if a character has none.

    pypinyin lists its phrases in simplified script, so they are sought in the folded word (銀行: yin hang). Other
    characters are read as they are spelt, since folding can change their sound (乾德: qian de, not gan de).
    """
    word = word.translate(SILENT)
    if not all(ord(character) in PINYIN_DICT for character in word):
        return ""
    folded, pieces, start = fold(word), [], 0
    while start < len(word):
        ends = range(min(len(word), start + LONGEST_PHRASE), start + 1, -1)
        phrases = (text[start:end] for end in ends for text in (word, folded) if text[start:end] in PHRASES_DICT)
        pieces.append(next(phrases, word[start]))
        start += len(pieces[-1])
    return " ".join(map(syllables_of, pieces))
