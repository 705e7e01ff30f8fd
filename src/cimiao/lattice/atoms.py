"""Gaps that no model decides: round punctuation, and inside Latin words, numbers, addresses and emoji."""

import numpy as np

from cimiao.compiled import step
from cimiao.corpus.characters import DIGIT, EMOJI, HAN, KINDS, LETTER, LOOSE, Codes
from cimiao.lattice.line import PAD, Line, at

CERTAIN = np.float32(1024)  # A gap score that nothing outweighs.
JOINER = 0x200D
FLAG_LETTERS = (0x1F1E6, 0x1F1FF)

RULES = np.full((KINDS, KINDS), CERTAIN, np.float32)  # By the kinds before and after a gap.
RULES[: LOOSE + 1, : LOOSE + 1] = 0
RULES[LETTER : DIGIT + 1, LETTER : DIGIT + 1] = -CERTAIN
RULES[HAN, DIGIT] = CERTAIN  # But see 第 below.

# What an ASCII sign can be part of.
WORD, MAILBOX, HOST, URL, URL_END = 1, 2, 4, 8, 16
ROLES = np.zeros(129, np.uint8)
for role, signs in {WORD: "-_.'&", MAILBOX: "._+-", HOST: ".-", URL: "-._~:/?#@!$&*+,;=%", URL_END: "/=#_-"}.items():
    ROLES[list(signs.encode())] |= role
for alphanumeric in filter(str.isalnum, map(chr, range(128))):
    ROLES[ord(alphanumeric)] = MAILBOX | HOST | URL | URL_END
DOT, COMMA, COLON, SLASH, AT, PERCENT, PER_MILLE, W = map(ord, ".,:/@%‰w")
ORDINAL, YEAR, ZERO = map(ord, "第年〇")
HAN_DIGITS = np.array(list(map(ord, "〇一二三四五六七八九")), np.uint32)


@step
def is_latin(line: Line, place: int) -> bool:
    return line.kind[place] == LETTER or line.kind[place] == DIGIT


@step
def plays(line: Line, codes: Codes, place: int, stop: int, role: int) -> bool:
    """Asked of the unfolded character: a full-width comma ends an address, where an ASCII one does not."""
    return PAD <= place < stop and (ROLES[min(int(codes[line.origin[place]]), 128)] & role) != 0


@step
def reach(line: Line, codes: Codes, place: int, stop: int, role: int, direction: int) -> int:
    """The furthest place from `place` with only characters of `role` on the way."""
    while plays(line, codes, place + direction, stop, role):
        place += direction
    return place


@step
def join(line: Line, first: int, last: int) -> None:
    for place in range(first, last):
        line.gap[place] = -CERTAIN


@step
def find_address(line: Line, codes: Codes, place: int, stop: int) -> tuple[int, int]:
    """The first and last place of the URL or e-mail address that the sign at `place` belongs to, if any."""
    folded, first, last = line.folded, place, place
    after_scheme = folded[place] == COLON and folded[place + 1] == SLASH and folded[place + 2] == SLASH
    after_www = folded[place] == DOT and folded[place - 1] == W and folded[place - 2] == W and folded[place - 3] == W
    if after_scheme or after_www:
        last = reach(line, codes, place, stop, URL, 1)
        while last > place and not plays(line, codes, last, stop, URL_END):
            last -= 1
        while is_latin(line, first - 1):
            first -= 1
    elif folded[place] == AT:
        last = reach(line, codes, place, stop, HOST, 1)
        while last > place and not is_latin(line, last):
            last -= 1
        first = reach(line, codes, place, stop, MAILBOX, -1)
    return first, last


@step
def join_at_sign(line: Line, codes: Codes, place: int, stop: int) -> int:
    """Decide the gaps round a sign that follows a letter or digit. Returns the last place that was dealt with."""
    first, last = find_address(line, codes, place, stop)
    sign, kind = line.folded[place], line.kind
    if last > place:
        join(line, first, last)
        line.gap[first - 1] = line.gap[last] = CERTAIN
    elif kind[place - 1] == DIGIT and (sign == PERCENT or sign == PER_MILLE):  # noqa: SIM109
        join(line, place - 1, place)
    elif kind[place - 1] == DIGIT and kind[place + 1] == DIGIT and sign == DOT:
        join(line, place - 1, place + 1)
    elif sign == DOT and place <= PAD + 2 and kind[PAD] == kind[place - 1] == DIGIT:
        join(line, place - 1, place)  # The number of an item in a list.
    elif codes[line.origin[place]] == COMMA:
        thousands = kind[place + 1] == DIGIT and kind[place + 2] == DIGIT and kind[place + 3] == DIGIT
        if thousands and kind[place - 1] == DIGIT and kind[place + 4] != DIGIT:
            join(line, place - 1, place + 1)
    elif is_latin(line, place + 1) and ROLES[min(int(sign), 128)] & WORD:
        line.gap[place - 1] -= CERTAIN  # The model decides COVID-19 and don't.
        line.gap[place] -= CERTAIN
    return last


@step
def is_han_digit(line: Line, place: int) -> bool:
    found = False
    for number in range(len(HAN_DIGITS)):
        found |= line.folded[place] == HAN_DIGITS[number]
    return found


@step
def join_han_digits(line: Line, place: int) -> int:
    """Make one token of the digits round a zero, as in 二〇三一年. Returns its last place."""
    first = last = place
    while is_han_digit(line, first - 1):
        first -= 1
    while is_han_digit(line, last + 1):
        last += 1
    join(line, first, last + (line.folded[last + 1] == YEAR and last > first))
    return last


@step
def joins_next_emoji(line: Line, codes: Codes, place: int) -> bool:
    if codes[line.origin[place + 1] - 1] == JOINER:
        return True
    flag = FLAG_LETTERS[0] <= min(line.folded[place], line.folded[place + 1])
    return flag and max(line.folded[place], line.folded[place + 1]) <= FLAG_LETTERS[1] and line.gap[place - 1] > 0


@step
def settle_atoms(line: Line, codes: Codes, stop: int, seen: int) -> None:
    """Overrule the scores in `line.gap` where the kinds of the characters leave no choice."""
    line.gap[PAD - 1] = CERTAIN
    for place in range(PAD, stop):
        line.gap[at(place)] += RULES[line.kind[at(place)], line.kind[at(place + 1)]]
    place = PAD if seen & (1 << LETTER | 1 << DIGIT | 1 << LOOSE | 1 << EMOJI) else stop
    while place < stop:
        kind = line.kind[at(place)]
        if kind == HAN:
            pass
        elif kind == DIGIT and line.folded[place - 1] == ORDINAL:
            join(line, place - 1, place)
        elif line.folded[place] == ZERO:
            place = join_han_digits(line, place)
        elif kind == EMOJI:
            if line.kind[place + 1] == EMOJI and joins_next_emoji(line, codes, place):
                join(line, place, place + 1)
        elif kind > LOOSE and is_latin(line, place - 1):
            place = join_at_sign(line, codes, place, stop)
        place += 1
