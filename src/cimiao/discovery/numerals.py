"""Strings that may be words to a segmenter, but that nobody wants in a dictionary."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.characters import HAN as HAN_KIND
from cimiao.corpus.characters import encode, kinds_of
from cimiao.lexicon.keys import Spans

DIGITS = "一二三四五六七八九"
FIGURES = f"[{DIGITS}〇零十百千万亿两廿卅卌]"
NUMBER = f"[{DIGITS}〇零十百千万亿两廿卅卌几多余数半点]"
UNIT = "(?:[年月日号时分秒点万亿千百多余个届次期名位人家元块米岁倍周天条件项种台只吨斤克度层楼级]"
UNIT += "|世纪|小时|公[里斤顷升分]|[厘毫英][米升克寸里镑]|[美欧港]元|[平立]方)"
HAN = "[〇\u3040-\u30ff\u3400-\u9fff\ue000-\ufaff\U00020000-\U0010ffff]"
UNLISTED = re.compile(
    rf"""^(?:
        (?!.*{HAN}).*                                      # no Han at all
      | .*[^\w·\ue000-\uf8ff\U000f0000-\U0010ffff\n].*  # an address, or other signs
      | ·.* | .*·
      | [第初闰]?(?=.*{FIGURES}){NUMBER}+(?:世纪|年代|[年月日号时分秒点])?
      | (?:(?:{FIGURES}+|[元正闰])[年月日])+
      | (?:{FIGURES}*[十百千万][有又来])+{FIGURES}+[年月日]?  # 二十有四, 十来万
      | {FIGURES}*[十百千万]馀 | {FIGURES}+月份
      | {NUMBER}+分之{NUMBER}+
      | 第\d[^a-z\n]* | \d[^a-z\n]*\d                      # 第3届, 3月5
      | [^a-z\n]?\d+(?:[^a-z\d\n]|{UNIT}[^a-z\n]*)         # 2013年, 约5万元; but not 双11, 618大促 or 5G专网
    )$""",
    re.VERBOSE,
)
# Ten and two digits is a number only as a rough one (十七八). Otherwise it is a name made of numerals (十五五).
NAME = re.compile("十(?!" + "|".join(DIGITS[n : n + 2] for n in range(8)) + f")[{DIGITS}]{{2}}")
NAME_USES = 5
OPENERS = encode("第初闰元正" + NUMBER[1:-1])


def listable(folded: Sequence[str], counts: NDArray) -> NDArray[np.bool_]:
    """False for numerals, dates, addresses and strings with no Han character."""
    words = Spans.of_lines(encode("\n".join([*folded, ""])))
    # The pattern is slow, and can match only a string that has more than Han or opens like a number.
    mixed = np.append(0, np.cumsum(kinds_of(words.codes) != HAN_KIND))
    doubtful = (mixed[words.ends] > mixed[words.starts]) | np.isin(words.codes[words.starts], OPENERS)
    kept = np.ones(len(folded), np.bool_)
    for row in np.flatnonzero(doubtful).tolist():
        if UNLISTED.match(folded[row]):
            kept[row] = counts[row] >= NAME_USES and NAME.fullmatch(folded[row]) is not None
    return kept
