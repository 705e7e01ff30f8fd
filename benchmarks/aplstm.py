"""AP-LSTM's figures beside its paper's: `python -m benchmarks.aplstm SHARED_FOLDER`. It also redraws the plot."""

import logging
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import jieba
import numpy as np
from matplotlib.figure import Figure

import cimiao
from benchmarks.reporting import DOCS, show, whole_corpus, yardstick
from cimiao.corpus.characters import encode, fold
from cimiao.index.suffixes import Index
from cimiao.lexicon.keys import Groups, Spans
from cimiao.methods.aplstm.candidates import admitted, joins
from cimiao.methods.aplstm.parameters import Parameters
from cimiao.methods.aplstm.training import boundary_rates
from cimiao.methods.storage import bundled_file, load_model

PLOT = DOCS / "aplstm-precision.png"
MODEL = bundled_file("aplstm", "classical")
CORPORA = {"song_ci": ("Song ci", 5), "songshi": ("History of Song", 10)}  # With the paper's longest candidate.
RULES = ("off", "literal", "all")
# Each run's label, whether it reads the whole corpus, and its parameters.
RUNS = {
    "dev file alone": (False, {}),
    "whole corpus": (True, {}),
    "whole corpus, `rule1=literal`": (True, {"rule1": "literal"}),
    "whole corpus, `rule1=off`": (True, {"rule1": "off"}),
    "whole corpus, `whole=true`": (True, {"whole": True}),
}
COMPARED = ("dev file alone", "whole corpus", "whole corpus, `whole=true`")
PAPER = {
    "song_ci": {"candidates": 99_782, "cuts": (91.0, 90.9, 90.9), "words": (73.9, 89.7, 81.0)},
    "songshi": {"candidates": 72_255, "cuts": (92.2, 92.1, 92.1), "words": (71.1, 87.7, 78.5)},
}


class Corpus(NamedTuple):
    title: str
    paper: dict
    longest: int
    files: list[Path]
    gold: list[list[str]]  # Folded, as the paper does for jieba.

    @property
    def lines(self) -> list[str]:
        return list(map("".join, self.gold))


class Listing(NamedTuple):
    """Of the strings that occur in the dev file, best first."""

    passed: list[str]  # All that pass Rule 2.
    listed: list[str]  # Those that also reach the default threshold.


def three(figures: Iterable[float]) -> str:
    return " / ".join(f"{figure:.1f}" for figure in figures)


def candidate_rows(corpus: Corpus, score: SimpleNamespace) -> Iterable[list[object]]:
    wanted = Spans.of_words(score.new_words([word for line in corpus.gold for word in line])).keys()
    texts = {
        "dev file alone": "\n".join(corpus.lines),
        "whole corpus": "\n".join(path.read_text("utf-8") for path in corpus.files),
    }
    for label, text in texts.items():
        codes, parameters = encode(fold(text)), Parameters(longest=corpus.longest)
        levels = [Spans(codes, starts, starts + length).keys() for length, starts in joins(Index(codes), parameters)]
        groups = Groups(np.concatenate(levels))
        kept = [groups.keys[admitted(groups.sum(), replace(parameters, rule1=rule))] for rule in RULES]
        yield [corpus.title, label, *(f"{len(keys):,} ({100 * np.isin(wanted, keys).mean():.1f})" for keys in kept)]
    yield [corpus.title, "paper", "", corpus.paper["candidates"], ""]


def listing(corpus: Corpus, everything: bool, parameters: dict[str, object]) -> Listing:
    text = "\n".join(corpus.lines)
    options = {"parameters": parameters | {"longest": corpus.longest}, "min_score": 0, "phrases": False}
    found = cimiao.discover(corpus.files if everything else text, model=MODEL, **options).columns
    strings = {text[at : at + length] for at in range(len(text)) for length in range(2, corpus.longest + 1)}
    words = np.array(fold("\n".join(found["word"].tolist())).split("\n"))
    seen = np.array([word in strings for word in words.tolist()])
    return Listing(words[seen].tolist(), words[seen & (found["score"] >= load_model(MODEL).threshold)].tolist())


def word_rows(corpus: Corpus, listings: dict[str, Listing], score: SimpleNamespace) -> Iterable[list[object]]:
    for label, lists in listings.items():
        figures = [score.score_words(corpus.gold, words, sample=True) for words in lists]
        rates = (three(one[name] for name in ("precision", "recall", "f1")) for one in figures)
        yield [corpus.title, label, *rates, figures[0]["average_precision"]]
    yield [corpus.title, "paper", three(corpus.paper["words"]), "", ""]


def word_f1(corpus: Corpus, cut: Callable[[str], list[str]], score: SimpleNamespace) -> float:
    return score.score_cuts(corpus.gold, list(map(cut, corpus.lines)))["f1"]


def tokenizer_rows(corpus: Corpus, listings: dict[str, Listing], score: SimpleNamespace) -> Iterable[list[object]]:
    additions = [[], *(listings[label].listed for label in COMPARED)]
    for name, make in {"jieba": jieba.Tokenizer, "cimiao's `crf`": lambda: cimiao.Segmenter("classical")}.items():
        figures = []
        for words in additions:
            tokenizer = make()
            for word in words:
                tokenizer.add_word(word)
            figures.append(word_f1(corpus, tokenizer.lcut, score))
        yield [corpus.title, name, *figures]


def plot(corpora: list[Corpus], listings: list[dict[str, Listing]], score: SimpleNamespace) -> None:
    figure = Figure((9, 3.4), layout="constrained")
    for axes, corpus, lists in zip(figure.subplots(1, 2, sharey=True), corpora, listings, strict=True):
        wanted = set(score.new_words([word for line in corpus.gold for word in line]))
        for label in COMPARED:
            right = np.cumsum([word in wanted for word in score.new_words(lists[label].passed)])[:4000]
            ranks = np.arange(1, len(right) + 1)
            axes.plot(ranks[19:], (100 * right / ranks)[19:], label=label.replace("`", ""))
        axes.plot([2000], [90], "k*", label="paper, top 2,000")
        axes.set(title=f"{corpus.title}: {len(wanted):,} new words", xlabel="Rank by word confidence", ylim=(0, 102))
        axes.grid(alpha=0.3)
        wrong = [word for word in score.new_words(lists["whole corpus"].listed) if word not in wanted]
        longer = Counter(len(word) > 2 for word in wrong)[True] / len(wrong)
        print(f"{corpus.title}: {longer:.0%} of the wrong entries have three or more characters.\n")
    figure.axes[0].set_ylabel("Precision (%)")
    figure.axes[0].legend(loc="lower left")
    figure.savefig(PLOT, dpi=100)


def main(shared: Path) -> None:
    jieba.setLogLevel(logging.ERROR)
    score, data, corpora = yardstick(shared), shared / "data", []
    for name, (title, longest) in CORPORA.items():
        gold = [list(map(fold, line)) for line in score.read(data / f"dev/classical/{name}.model.txt")]
        corpora.append(Corpus(title, PAPER[name], longest, whole_corpus(shared, name), gold))
    header = ["Corpus", "Read from", *(f"`rule1={rule}`" for rule in RULES)]
    show("Candidates", header, (row for corpus in corpora for row in candidate_rows(corpus, score)))
    cut = cimiao.Segmenter(MODEL).cut
    show(
        "Boundaries",
        ["Corpus", "Boundary P / R / F", "Paper", "Word F1"],
        (
            [
                one.title,
                three(boundary_rates(load_model(MODEL), one.gold)),
                three(one.paper["cuts"]),
                word_f1(one, cut, score),
            ]
            for one in corpora
        ),
    )
    listings = [{label: listing(corpus, *run) for label, run in RUNS.items()} for corpus in corpora]
    pairs = list(zip(corpora, listings, strict=True))
    header = ["Corpus", "Candidates from", "All that pass Rule 2", "Default list", "Average precision"]
    show("New words", header, (row for pair in pairs for row in word_rows(*pair, score)))
    header = ["Corpus", "Tokenizer", "Before", *(f"After: {label}" for label in COMPARED)]
    show("Tokenizers", header, (row for pair in pairs for row in tokenizer_rows(*pair, score)))
    plot(corpora, listings, score)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
