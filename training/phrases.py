"""Fit the phrase scorers: python -m training SHARED_FOLDER WORK_FOLDER phrases

The labels beside this file are model-labelled: a language model said of each string whether a dictionary keeper would
take it as a term, by the rule in docs/phrases.md. The word lists give only counts of beginnings and ends.
"""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from cimiao.corpus.characters import encode, fold
from cimiao.discovery.phrases import THRESHOLD, ordinary_repeats
from cimiao.discovery.phrases.features import FIELD_BITS, FIELDS, features_of
from cimiao.discovery.phrases.repeats import Repeated, repeats_of
from cimiao.discovery.phrases.scorer import SCORERS_FILE, Scorer
from cimiao.lexicon.dictionary import dictionary
from cimiao.lexicon.keys import Keys, Spans
from cimiao.lexicon.table import KEEP, KEY, Table
from cimiao.methods.protocol import Guide, whole_text
from cimiao.methods.storage import load_model, model_files
from cimiao.settings import VARIETIES
from training.sources import without_reserved

LABELS = Path(__file__).with_name("phrase_labels.model.tsv")
FIELDS_OF_THUOCL = ("animal", "caijing", "car", "food", "it", "law", "medical")
# Terms, people and places: the files of data/lexicons, and the dictionary's parts of speech, that list each.
LISTS = {
    "classical": [("cbdb_offices nti_buddhist_terminology", ""), ("cbdb_persons", ""), ("cbdb_places", "")],
    "modern": [(" ".join(f"thuocl_{field}" for field in FIELDS_OF_THUOCL), "n nz nt l"), ("", "nr"), ("", "ns")],
}
LONGEST_AFFIX = 4
LEAST_TERMS = 2  # What only one entry has is not kept, so no list can be read back.
MEMBERS, UNITS, DECAY, EPOCHS = 6, 12, 1.0, 120
EXCERPT, EXCERPTS = 60_000, 5
FOLDS = 5


def listed(data: Path, files: str, tags: str) -> set[str]:
    texts = (fold((data / "lexicons" / f"{name}.txt").read_text("utf-8")) for name in files.split())
    known = dictionary()
    tagged = known.words.take(np.isin(known.tags, [known.tag_names.index(tag) for tag in tags.split()]))
    return {line.split()[0] for text in texts for line in text.splitlines() if line.strip()} | set(tagged.strings())


def affix_entries(data: Path, variety: str) -> Keys:
    """See FIELDS for the layout."""
    terms, people, places = (listed(data, *sources) for sources in LISTS[variety])
    sizes = [(term, size) for term in terms if len(term) > 2 for size in range(1, min(len(term), LONGEST_AFFIX + 1))]
    counters = [
        Counter(term[:size] for term, size in sizes),
        Counter(term[-size:] for term, size in sizes),
        Counter(term[at : at + 2] for term in terms if len(term) > 2 for at in range(len(term) - 1)),
        Counter(name[0] for name in people),
        Counter(name[-1] for name in places),
    ]
    values: Counter[str] = Counter()
    for field, counter in zip(FIELDS, counters, strict=True):
        for affix, count in counter.items():
            if count >= LEAST_TERMS:
                values[affix] |= min(round(np.log(count)), (1 << FIELD_BITS) - 1) << field * FIELD_BITS
    affixes = sorted(values)
    packed = np.minimum(np.array([values[affix] for affix in affixes], np.uint64), KEEP - np.uint64(1))
    return Spans.of_words(affixes).keys() & KEY | packed


def corpus_repeats(data: Path, name: str) -> Iterator[Repeated]:
    """Of the whole corpus, and then of excerpts, so that the scorer knows short texts too."""
    variety, codes = name.partition("/")[0], encode(without_reserved(data, name))
    model = load_model(model_files(variety, None)[variety])
    starts = range(0, len(codes) - EXCERPT, max(len(codes) // EXCERPTS, EXCERPT))
    for text in map(whole_text, [codes, *(codes[start : start + EXCERPT] for start in starts)]):
        yield repeats_of(text, model.propose(text, Guide(genre=model.genre_of(text))).chances)


def examples(data: Path, variety: str, affixes: Table) -> tuple[NDArray, NDArray, Keys]:
    """The features, labels and keys of the labelled strings, wherever the present weights make them candidates."""
    labels: dict[str, dict[str, int]] = defaultdict(dict)
    for name, string, label in (line.split("\t") for line in LABELS.read_text("utf-8").splitlines()[1:]):
        labels[name][string] = int(label)
    found = []
    for name in (name for name in labels if name.startswith(variety)):
        for _, repeated, parts in map(ordinary_repeats, corpus_repeats(data, name)):
            targets = np.array([labels[name].get(string, -1) for string in repeated.strings.strings()], np.int64)
            columns = (features_of(repeated, parts, affixes), targets, repeated.strings.keys())
            found.append([column[targets >= 0] for column in columns])
    return tuple(map(np.concatenate, zip(*found, strict=True)))


def fit(features: NDArray, targets: NDArray, affixes: Table) -> Scorer:
    """The mean of several small perceptrons, written as one that takes features as they are."""
    mean, scale = features.mean(axis=0), np.maximum(features.std(axis=0), 0.1)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        members = [
            MLPClassifier((UNITS,), alpha=DECAY, max_iter=EPOCHS, random_state=seed).fit(
                (features - mean) / scale, targets
            )
            for seed in range(MEMBERS)
        ]
    weights = np.hstack([member.coefs_[0] for member in members]) / scale[:, None]
    hidden = np.vstack([weights, np.hstack([member.intercepts_[0] for member in members]) - mean @ weights])
    bias = sum(member.intercepts_[1] for member in members)
    output = np.concatenate([*(member.coefs_[1][:, 0] for member in members), bias]) / MEMBERS
    hidden[np.abs(hidden) < 1e-6] = output[np.abs(output) < 1e-6] = 0  # Denormal numbers multiply slowly.
    return Scorer(affixes, hidden.astype(np.float32), output.astype(np.float32))


def report(variety: str, features: NDArray, targets: NDArray, keys: Keys, affixes: Table) -> None:
    folds, scores = keys % FOLDS, np.zeros(len(targets))
    for held in (folds == fold_number for fold_number in range(FOLDS)):
        scores[held] = fit(features[~held], targets[~held], affixes).scores(features[held])
    taken = scores >= THRESHOLD
    print(
        f"{variety}: {len(targets)} examples, {targets.sum()} terms; held out, precision {targets[taken].mean():.2f},",
        f"recall {targets[taken].sum() / targets.sum():.2f}; terms by fifths of the score:",
        *(f"{targets[(scores * 5).astype(int) == fifth].mean():.2f}" for fifth in range(5)),
    )


def main(data: Path) -> None:
    arrays = {}
    for variety in VARIETIES:
        entries = affix_entries(data, variety)
        features, targets, keys = examples(data, variety, affixes := Table(entries))
        report(variety, features, targets, keys, affixes)
        stored = fit(features, targets, affixes)._asdict() | {"affixes": entries}
        arrays |= {f"{variety}.{name}": array for name, array in stored.items()}
    save_file(arrays, SCORERS_FILE)
