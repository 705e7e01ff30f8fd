"""Build the one-to-one character fold that ships in the package."""

import json
import unicodedata

import opencc

from cimiao.corpus.folding import FOLD_FILE, FOLDED_RANGE

SIMPLIFIER = opencc.OpenCC("t2s")
FROM_JAPANESE = opencc.OpenCC("jp2t")


def is_standard(character: str) -> bool:
    return any(character.encode(encoding, "ignore") for encoding in ("gb2312", "big5"))


def fold_once(character: str) -> str:
    narrow = unicodedata.normalize("NFKC", character).lower()
    character = narrow if len(narrow) == 1 else character
    # Block-printed editions share many forms with Japanese (徳, 巻). Standard characters are exempt, since
    # Japanese also reuses some of them for other words (芸 for 藝).
    if not is_standard(character) and is_standard(variant := FROM_JAPANESE.convert(character)):
        character = variant
    return SIMPLIFIER.convert(character)


def main() -> None:
    pairs = {}
    for code in range(1, FOLDED_RANGE):
        if unicodedata.category(chr(code)) not in ("Cs", "Cn", "Co"):
            folded = fold_once(fold_once(fold_once(chr(code))))
            if folded != chr(code):
                pairs[chr(code)] = folded
    table = {"from": "".join(pairs), "to": "".join(pairs.values())}
    FOLD_FILE.write_text(json.dumps(table, ensure_ascii=False), "utf-8")


if __name__ == "__main__":
    main()
