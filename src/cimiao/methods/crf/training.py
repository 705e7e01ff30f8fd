"""Train the network and the ranker.

Each epoch deals the lessons afresh into practice corpora of all sizes. So does the ranker's training, which comes last.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.characters import BREAK, DIGIT, Codes, character_table, fold_codes, kinds_of, read_only
from cimiao.lattice.line import PAD
from cimiao.lexicon.table import Table
from cimiao.methods.crf.descent import Course, Learner, descend, describe_text
from cimiao.methods.crf.features import BLANK_ROWS, MOST_CHARACTERS, ROW_SIZE
from cimiao.methods.crf.genres import genre_profiles
from cimiao.methods.crf.lanes import WIDTH
from cimiao.methods.crf.lessons import Lesson, lessons_from
from cimiao.methods.crf.model import CrfModel, alphabet_of, rows_for
from cimiao.methods.crf.network import GAP, GENRES, SCALE, SINGLE, Network
from cimiao.methods.crf.practice import ALONE, WAYS, WITH_CANDIDATES, Practice, clues_for, ranker_examples
from cimiao.methods.crf.ranker import NO_VECTORS, Examples, Ranker, fit_ranker
from cimiao.methods.crf.renaming import rename
from cimiao.methods.crf.vocabulary import Inventory
from cimiao.methods.protocol import whole_text
from cimiao.settings import Progress

BASE_CAUTION = 3  # What a model has learned already moves more slowly.
FEWEST_EXAMPLES = 50_000  # With fewer candidates to learn from, a base model's ranker is kept.


@dataclass(frozen=True)
class Settings:
    epochs: int = 8
    seed: int = 0
    rate: float = 0.05
    renamed: float = 0.15  # The mean share of a practice corpus's recurring nouns that are respelt.
    longest: int = 12  # The most lessons in a practice corpus for the network.
    caution: float = 0.1  # AdaGrad's starting sum of squares.
    forget: float = 0.2  # The share of rare dictionary words and remembered strings hidden from a practice corpus.
    strangers: float = 0.3  # The share of practice corpora that remember nothing of their own book.
    rarest: int = 4  # A character seen less often gets no weights of its own.


def quantised(weights: NDArray) -> NDArray[np.int16]:
    return np.clip(np.rint(weights * SCALE), -(1 << 12), 1 << 12).astype(np.int16)


class Trainer:
    def __init__(self, lessons: Sequence[Lesson], settings: Settings, base: CrfModel | None = None) -> None:
        self.lessons, self.settings, self.base = lessons, settings, base
        self.random = np.random.default_rng(settings.seed)
        self.inventory = Inventory(
            [(lesson.codes, lesson.targets) for lesson in lessons], base.vocabulary if base else None
        )
        self.characters = self.choose_characters()
        self.alphabet = alphabet_of(self.characters)
        self.genre_count = max(lesson.genre for lesson in lessons)
        weights = self.random.normal(0, 0.02, (rows_for(len(self.characters)), WIDTH)).astype(np.float32)
        weights[:BLANK_ROWS] = 0
        outputs = np.full((GENRES + 2 + self.genre_count, WIDTH), 0.1, np.float32)
        outputs[:GENRES] = self.random.choice([-1, 1], (GENRES, WIDTH)) * 0.3
        squares = np.full(len(weights), settings.caution, np.float32)
        if base:
            genre = base.genre_of(whole_text(np.concatenate([lesson.codes for lesson in lessons])))
            weights[: len(base.weights)] = base.weights / SCALE
            outputs = (base.outputs[[GAP, SINGLE, GENRES + genre]] / SCALE).astype(np.float32)
            squares[: len(base.weights)] = BASE_CAUTION
        self.learner = Learner(weights, outputs, squares)

    def choose_characters(self) -> Codes:
        counts = np.bincount(fold_codes(np.concatenate([lesson.codes for lesson in self.lessons])))
        counts[kinds_of(np.arange(len(counts), dtype=np.uint32)) == DIGIT] = 0  # One digit is as good as another.
        common = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= self.settings.rarest)]
        if self.base:
            common = np.append(self.base.characters, common[~np.isin(common, self.base.characters)])
        return common[:MOST_CHARACTERS].astype(np.uint32)

    def deal(self, longest: int, ways: Sequence[int]) -> Iterator[Practice]:
        """Practice corpora of up to `longest` lessons, each with a vocabulary that has not seen it."""
        weights, outputs = quantised(self.learner.weights), quantised(self.learner.outputs)
        for _, group in groupby(range(len(self.lessons)), key=lambda number: self.lessons[number].book):
            book = left = list(group)
            whole_book = self.inventory.total(book)
            while left:
                size = int((longest + 1) ** self.random.random() ** 2)
                start = self.random.choice([0, max(len(left) - size, 0)])
                numbers, left = left[start : start + size], left[:start] + left[start + size :]
                stranger = self.random.random() < self.settings.strangers and len(book) < len(self.lessons)
                hidden = whole_book if stranger else self.inventory.total(numbers)
                lessons, way = [self.lessons[number] for number in numbers], self.random.choice(ways)
                codes = np.concatenate([lesson.codes for lesson in lessons])
                targets = np.concatenate([lesson.targets for lesson in lessons])
                if way != ALONE and self.settings.renamed:
                    codes = rename(codes, targets, self.settings.renamed * self.random.random() * 2, self.random)
                table = Table(self.inventory.entries_for(codes, hidden, self.settings.forget, self.random))
                network = Network(self.alphabet, table.slots, weights, outputs)
                yield Practice(
                    whole_text(read_only(codes)),
                    targets,
                    network,
                    lessons[0].genre % (self.genre_count + 2),
                    lessons[0].weight,
                    way,
                )

    def describe(self, epoch: int) -> Course:
        breaks = [np.count_nonzero(kinds_of(lesson.codes) == BREAK) for lesson in self.lessons]
        places = sum(len(lesson.codes) for lesson in self.lessons) + sum(breaks) * (2 * PAD - 1)
        course = Course(
            np.empty(places * ROW_SIZE, np.uint16),
            np.empty(places, np.float32),
            np.empty((places, 2), np.float32),
            np.empty((sum(breaks), 4), np.int64),
        )
        place = line = 0
        for practice in self.deal(self.settings.longest, WAYS if epoch else WAYS[:2]):
            codes, clues = practice.text.codes, clues_for(practice)
            lines = course.lines[line : line + np.count_nonzero(kinds_of(codes) == BREAK)]
            part = Course(course.rows[place * ROW_SIZE :], course.rules[place:], course.targets[place:], lines)
            describe_text(character_table(), practice.network, clues, codes, practice.targets, part)
            lines[:, 0] += place
            lines[:, 2] = practice.genre * (
                (self.random.random(len(lines)) < 0.7) | (practice.genre > self.genre_count)
            )
            lines[:, 3] = 100 * practice.weight
            place, line = lines[-1, 0] + lines[-1, 1] + PAD, line + len(lines)
        return course

    def run_epoch(self, epoch: int) -> float:
        """Returns the mean squared error of the cut probabilities."""
        course = self.describe(epoch)
        self.random.shuffle(course.lines)
        done = (epoch + np.linspace(0, 1, len(course.lines))) / self.settings.epochs
        rates = (self.settings.rate * np.minimum(1, 2 * (1 - done))).astype(np.float32)
        hidden = np.empty((course.lines[:, 1].max(), WIDTH), np.float32)
        return descend(self.learner, course, rates, hidden) / len(course.rules)

    def train_ranker(self, blank: Ranker) -> Ranker:
        dealt = (practice for longest in (80, 4) for practice in self.deal(longest, [WITH_CANDIDATES]))
        parts = [part for one in dealt if one.genre <= self.genre_count and (part := ranker_examples(one))]
        if sum(len(part[2]) for part in parts) < (FEWEST_EXAMPLES if self.base else 1):
            return blank
        features, slots, targets, weights = map(np.concatenate, zip(*parts, strict=True))
        return fit_ranker(blank, Examples(features, slots), targets, weights, self.random)

    def finish(self, blank: Ranker) -> CrfModel:
        texts = [
            fold_codes(
                np.concatenate([self.characters, *(lesson.codes for lesson in self.lessons if lesson.genre == genre)])
            )
            for genre in range(1, self.genre_count + 1)
        ]
        return CrfModel(
            self.characters,
            self.inventory.all_entries(),
            quantised(self.learner.weights),
            quantised(self.learner.outputs[: GENRES + 1 + self.genre_count]),
            genre_profiles(self.characters, texts),
            self.train_ranker(blank),
        )


def train_on(
    lessons: Sequence[Lesson], settings: Settings, base: CrfModel | None, blank: Ranker, progress: Progress
) -> CrfModel:
    progress("Training", 0)
    trainer = Trainer(lessons, settings, base)
    for epoch in range(settings.epochs):
        trainer.run_epoch(epoch)
        progress("Training", (epoch + 1) / (settings.epochs + 1))
    return trainer.finish(blank)


def train(sentences: Sequence[Sequence[str]], base: CrfModel | None, progress: Progress) -> CrfModel:
    return train_on(lessons_from(sentences), Settings(), base, base.ranker if base else NO_VECTORS, progress)
