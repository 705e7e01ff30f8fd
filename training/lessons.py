"""The lessons of the bundled CRF models: the segmented files, and the raw text that the teacher labelled."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cimiao.corpus.characters import BREAK, INVISIBLE, LOOSE, encode, kinds_of
from cimiao.lattice.spans import Chances
from cimiao.methods.crf.lessons import DRILL, Lesson, lessons_from
from training import sources, terms
from training.sources import BLOCK, RAW, block_file, usable

# Modern fiction and medicine draw on the older language, so the modern model reads some of that too.
GENRES = {
    "classical": ("ci", "shi", "qu", "history", "early", "tales", "medicine", "buddhist", "fiction"),
    "modern": ("fiction", "essays", "reference", "news", "web", "tales", "qu", "shi", "medicine"),
}
# The genre of each segmented file; None for a mixture.
SEGMENTED = {
    "classical": {
        "classical/song_ci.model.txt": "ci",
        "classical/songshi.model.txt": "history",
        "classical/zuozhuan.txt": "early",
        "classical/buddhist.model.txt": "buddhist",
        "classical/histories_and_tales.model.txt": None,
        "classical/medicine_and_notes.model.txt": None,
        "classical/novels.model.txt": "fiction",
        "classical/shi_and_qu.model.txt": None,
    },
    "modern": {
        "classical/novels.model.txt": "fiction",
        "modern/web_and_news.model.txt": None,
        "modern/wikipedia.model.txt": "reference",
    },
}
TERMS = {"thuocl_medical*": 2, "thuocl_animal*": 1, "thuocl_food*": 1}  # How often each term is used.
TERMS_WEIGHT = 0.4
# How much each of the teacher's standards counts, by genre or else by variety.
BLENDS = {"classical": (1, 0, 0), "early": (0.2, 0.8, 0), "modern": (0.7, 0, 0.3)}
SEGMENTED_WEIGHT = 3
UNPUNCTUATED_EVERY = 10  # One classical block in this many loses its punctuation.


def chances_from(tags: np.ndarray, kinds: np.ndarray) -> Chances:
    """From BMES probabilities. Each gap is judged by the characters on both its sides."""
    ends, begins = tags[:, 2] + tags[:, 3], tags[:, 0] + tags[:, 3]
    cut = (ends + np.append(begins[1:], 1)) / 2
    apart = kinds > LOOSE
    cut[apart | np.append(apart[1:], True)] = 1
    before = np.append(1, cut[:-1])
    return np.column_stack([cut, np.clip(tags[:, 3], np.maximum(before + cut - 1, 0), np.minimum(before, cut))])


def distilled(data: Path, work: Path, name: str, genre: int, variety: str) -> Iterator[Lesson]:
    text = (data / "raw" / name).read_text("utf-8")
    codes, flags = encode(text), usable(data, text)
    blend = BLENDS.get(RAW[name].genre, BLENDS[variety])
    blocks = [block for block in range(len(text) // BLOCK + 1) if block_file(work, name, block).exists()]
    for order, block in enumerate(blocks):
        part = slice(block * BLOCK, (block + 1) * BLOCK)
        kinds = kinds_of(codes[part])
        chances = chances_from(np.load(block_file(work, name, block)).transpose(0, 2, 1) @ blend / 255, kinds)
        kept = flags[part] & (kinds != INVISIBLE)
        if variety == "classical" and order % UNPUNCTUATED_EVERY == UNPUNCTUATED_EVERY // 2:
            kept &= (kinds <= LOOSE) | (kinds == BREAK)
        targets = np.vstack([chances[kept], [1, 1]]).astype(np.float32)
        yield Lesson(np.append(codes[part][kept], np.uint32(ord("\n"))), targets, name, genre)


def genre_number(variety: str, genre: str | None) -> int:
    return GENRES[variety].index(genre) + 1 if genre else 0


def segmented_lessons(data: Path, variety: str) -> list[Lesson]:
    lessons: list[Lesson] = []
    for name, genre in SEGMENTED[variety].items():
        sentences = sources.read_segmented(data / "train" / name)
        lessons += lessons_from(sentences, name, genre_number(variety, genre), SEGMENTED_WEIGHT)
    if variety == "modern":
        lessons += lessons_from(sources.january_with_whole_names(data), "january", genre_number(variety, "news"))
    return lessons


def term_lessons(data: Path) -> Iterator[Lesson]:
    """February's People's Daily, whose names can only be guessed at, lends its clauses to the terms."""
    february = sources.february_with_whole_names(data)
    nouns, random = terms.nouns_of(february), np.random.default_rng(0)
    carriers = (clause for clause in terms.clauses(february) if len(clause) < 14 and not nouns.isdisjoint(clause))
    for pattern, uses in TERMS.items():
        swapped = terms.with_terms(carriers, nouns, terms.read_terms(data, pattern, uses), random)
        yield from lessons_from(swapped, pattern, DRILL, TERMS_WEIGHT)


def lessons_of(data: Path, work: Path, variety: str) -> list[Lesson]:
    lessons = [*segmented_lessons(data, variety), *(term_lessons(data) if variety == "modern" else ())]
    for name, source in RAW.items():
        if source.genre in GENRES[variety]:
            lessons += distilled(data, work, name, genre_number(variety, source.genre), variety)
    return lessons
