"""How many listed phrases are terms, and what they cost: python -m benchmarks.phrases SHARED_FOLDER

A corpus's sample is the phrases with the smallest hashes, so it is random, and changes little when the weights do.
The labels beside this file are model-labelled, and are never fitted on. Phrases that lack one are printed.
"""

import hashlib
import sys
import time
from pathlib import Path

import cimiao
from cimiao.corpus.characters import fold

SAMPLE = 100
LABELS = Path(__file__).with_name("phrase_samples.model.tsv")
FITTED = Path(__file__).parents[1] / "training" / "phrase_labels.model.tsv"
CORPORA = {
    "News of 2025": ["modern/news_2025"],
    "History of Song": ["classical/songshi"],
    "Wikipedia": ["modern/wikipedia_traditional"],
    "Tales, drama and a sutra": [
        f"classical/{name}" for name in ("liaozhai", "rulinwaishi", "yuan_qu", "lotus_sutra", "shishuoxinyu")
    ],
}
ROUNDS = 3


def read_rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()[1:]]


def shuffled_phrases(data: Path, names: list[str], **options: float) -> list[str]:
    found = cimiao.discover([data / "raw" / f"{name}.txt" for name in names], **options)
    phrases = [fold(word.word) for word in found if word.kind == "phrase"]
    return sorted(phrases, key=lambda phrase: hashlib.sha256(phrase.encode()).digest())


def print_precision(data: Path) -> None:
    labels = {string: term == "1" for string, term in read_rows(LABELS)}
    fitted, unlabelled = {string for _, string, _ in read_rows(FITTED)}, []
    print("| Corpus | Phrases | Terms in the sample | Of those never fitted on | Without a label |\n|" + "---|" * 5)
    for corpus, names in CORPORA.items():
        phrases = shuffled_phrases(data, names)
        judged = [phrase for phrase in phrases[:SAMPLE] if phrase in labels]
        lacking = [phrase for phrase in phrases[:SAMPLE] if phrase not in labels]
        groups = (judged, [phrase for phrase in judged if phrase not in fitted])
        shares = " | ".join(f"{sum(labels[phrase] for phrase in group)} of {len(group)}" for group in groups)
        print(f"| {corpus} | {len(phrases):,} | {shares} | {len(lacking)} |")
        unlabelled += lacking
    if unlabelled:
        print("Still to label:", *unlabelled, file=sys.stderr)


def print_time(data: Path) -> None:
    paths, seconds = sorted(data.glob("raw/*/songshi.txt")), {False: [], True: []}
    for phrases in (False, True) * ROUNDS:
        start = time.process_time()
        cimiao.discover(paths, phrases=phrases, workers=1)
        seconds[phrases].append(time.process_time() - start)
    print("\n| Corpus | CPU seconds, words only | With phrases |\n|---|---|---|")
    print(f"| History of Song | {min(seconds[False]):.2f} | {min(seconds[True]):.2f} |")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    print_precision(folder / "data")
    print_time(folder / "data")
