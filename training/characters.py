"""Build the table of character kinds and folds that ships in the package."""

import json
import unicodedata
from itertools import groupby

import opencc
import regex

from cimiao.corpus import characters

SIMPLIFIER = opencc.OpenCC("t2s")
FROM_JAPANESE = opencc.OpenCC("jp2t")
LOOKALIKES = {"○": "〇", "∶": ":", "・": "·", "‧": "·", "•": "·"}  # What people type for the same sign.

# The first pattern that matches decides. Anything else is a mark.
KINDS = {
    characters.BREAK: r"[\r\n]",
    characters.SPACE: r"[\s\x1c-\x1f]",
    characters.INVISIBLE: r"[\p{M}\p{Cf}\p{Emoji_Modifier}]",
    characters.LOOSE: r"[·・‧〇—…]",
    characters.DIGIT: r"\p{Nd}",
    characters.HAN: r"[[\p{Han}&&[\p{L}\p{Nl}]]\p{Hiragana}\p{Katakana}ー\p{Co}\U00020000-\U0003fffd]",
    characters.EMOJI: r"[\p{Extended_Pictographic}\p{Regional_Indicator}]",
    characters.LETTER: r"[\p{L}\p{Nl}]",
}


def is_standard(character: str) -> bool:
    return any(character.encode(encoding, "ignore") for encoding in ("gb2312", "big5"))


def fold_once(character: str) -> str:
    character = LOOKALIKES.get(character, character)
    if unicodedata.category(character) == "No":  # ① and ² are not the digits of a number.
        return character
    narrow = unicodedata.normalize("NFKC", character)
    character = (narrow if len(narrow) == 1 else character).lower()[0]
    # Block-printed editions share many forms with Japanese (徳, 巻). Standard characters are exempt, since
    # Japanese also reuses some of them for other words (芸 for 藝).
    if not is_standard(character) and is_standard(variant := FROM_JAPANESE.convert(character)):
        character = variant
    return SIMPLIFIER.convert(character)


def main() -> None:
    everything = "".join(map(chr, range(characters.CODE_POINTS)))
    kinds = [characters.MARK] * len(everything)
    for kind, pattern in reversed(KINDS.items()):
        for match in regex.finditer(pattern, everything, regex.V1):
            kinds[match.start()] = kind
    runs = [(kind, len(list(run))) for kind, run in groupby(kinds)]
    assigned = (one for one in everything[1:] if unicodedata.category(one) not in ("Cs", "Cn", "Co"))
    folds = {one: folded for one in assigned if (folded := fold_once(fold_once(fold_once(one)))) != one}
    table = {
        "kinds": [kind for kind, _ in runs],
        "run_lengths": [length for _, length in runs],
        "from": "".join(folds),
        "to": "".join(folds.values()),
    }
    characters.CHARACTERS_FILE.write_text(json.dumps(table, ensure_ascii=False), "utf-8")
