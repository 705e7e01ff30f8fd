"""XMSEG's figures beside the paper's, as Markdown tables.

python -m benchmarks.xmseg SHARED_FOLDER
"""

import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import jieba
import numpy as np

import cimiao
from benchmarks.reporting import show, yardstick
from cimiao.corpus.characters import encode, fold
from cimiao.learning.evaluation import HAN_ONLY, NUMBER
from cimiao.methods.protocol import Guide, Model
from cimiao.methods.storage import bundled_file, load_model
from cimiao.methods.xmseg.model import XmsegModel, lexicon_of
from cimiao.methods.xmseg.parameters import Parameters
from cimiao.methods.xmseg.training import train
from training.sources import Sentences, is_name_pair, january, january_with_whole_names, read_segmented

DEV = ("novel_douluo.txt", "novel_zhuxian.txt", "dermatology.txt", "wiki_and_web.model.txt")
ARTICLE = 25  # Paragraphs of People's Daily that are as long as one of the paper's news items.
VARIANTS: dict[str, dict[str, object]] = {
    "No local model (`local=false`)": {"local": False},
    "Literal (`fragments=single`, `leniency=0`)": {"fragments": "single", "leniency": 0},
    "`fragments=single`": {"fragments": "single"},
    "`leniency=0`": {"leniency": 0},
    "Default": {},
    "Default, no lexicon counts (`lexicon_weight=0`)": {"lexicon_weight": 0},
}


def with_values(model: XmsegModel, **values: Any) -> XmsegModel:
    return replace(model, parameters=replace(model.parameters, **values))


def cut(model: Model, gold: Sentences, lines: int | None = None) -> Sentences:
    """The text is one document, or one for each so many `lines`."""
    texts = ["".join(sentence) + "\n" for sentence in gold]
    text, ends = "".join(texts), np.cumsum([len(text) for text in texts])
    limits = np.union1d(ends[lines - 1 :: lines], ends[-1:]) if lines else ends[-1:]
    cuts = pairwise([0, *model.cut(encode(text), limits, Guide()).tolist()])
    return [line.split() for line in " ".join(text[start:end] for start, end in cuts).split("\n")[:-1]]


def words(data: Path, score: Any) -> None:
    """These models are trained on January as it stands, since both references cut surname from given name."""
    closed = read_segmented(data / "train/modern/peoples_daily_199801.txt")
    pku, counted = (
        score.read(data / "dev/modern/sighan_pku.txt"),
        train(closed, None, lambda *_: None, Parameters(order=5)),
    )
    models = [with_values(counted, order=Parameters().order, local=local) for local in (False, True)]
    tests = {"Closed: January 1998": (closed, "97.0"), "Open: SIGHAN PKU": (pku, "93.7, on MSR")}
    rows = (
        (name, paper, *(score.score_cuts(gold, cut(model, gold, ARTICLE))["f1"] for model in models))
        for name, (gold, paper) in tests.items()
    )
    show("Word F1, closed and open", ("Test", "Paper", "No local model", "With it"), rows)

    def f1(order: int, escape: str) -> float:
        return score.score_cuts(pku, cut(with_values(counted, order=order, escape=escape), pku, ARTICLE))["f1"]

    grid = ((order, *(f1(order, escape) for escape in "ABCD")) for order in range(1, 6))
    show("Word F1 on SIGHAN PKU by order and escape method", ("Order", *"ABCD"), grid)


def other_domains(data: Path, score: Any) -> None:
    golds = [score.read(data / "dev/modern" / name) for name in DEV]
    models = {name: load_model(bundled_file("xmseg", "modern"), values) for name, values in VARIANTS.items()}
    rows = [(name, *(score.score_cuts(g, cut(model, g))["f1"] for g in golds)) for name, model in models.items()]
    rows.append(("jieba", *(score.score_cuts(g, [jieba.lcut("".join(line)) for line in g])["f1"] for g in golds)))
    show("Word F1 of the bundled model, each file one document", ("Setting", *DEV), rows)

    def listed(gold: Sentences, local: bool) -> str:
        text = "\n".join(map("".join, gold))
        found = cimiao.discover(text, method="xmseg", phrases=False, parameters={"local": local})
        rates = score.score_words(gold, [word.word for word in found])
        return " / ".join(f"{rates[name]:.1f}" for name in ("precision", "recall", "f1"))

    lists = (
        (name, *(listed(g, local) for g in golds)) for name, local in (("No local model", False), ("Default", True))
    )
    show("New words from `discover`: precision / recall / F1", ("Setting", *DEV), lists)


def placed(sentences: Sentences) -> set[tuple[int, str]]:
    tokens = [word for sentence in sentences for word in sentence]
    return set(zip(accumulate(map(len, tokens)), tokens, strict=True))


def names(data: Path) -> None:
    """Only January has tags, so its last tenth is held out. A word is unseen if the rest and the lexicon lack it."""
    sentences, tagged = january_with_whole_names(data), january(data)
    split = len(sentences) * 9 // 10
    model, gold = train(sentences[:split], None, lambda *_: None), sentences[split:]
    seen = {fold(word) for word in set().union(*sentences[:split])}
    seen.update(lexicon_of(model.parameters.lexicon_size).strings())
    chinese = {a[0] + b[0] for line in tagged[split:] for a, b in pairwise(line) if is_name_pair(a, b)}
    foreign = {word for line in tagged[split:] for word, tag in line if tag == "nr" and len(word) > 2} - chinese

    def unseen(text: Sentences) -> set[tuple[int, str]]:
        han = {(end, word) for end, word in placed(text) if HAN_ONLY.fullmatch(word) and not NUMBER.fullmatch(word)}
        return {(end, word) for end, word in han if fold(word) not in seen}

    def shares(parts: Iterable[tuple[set, set]]) -> list[float]:
        return [100 * len(whole & other) / len(whole) for whole, other in parts]

    wanted, found = unseen(gold), [unseen(cut(with_values(model, local=on), gold, ARTICLE)) for on in (False, True)]
    kinds = {
        "Foreign names cut right": ({one for one in wanted if one[1] in foreign}, 88.6),
        "Chinese names cut right": ({one for one in wanted if one[1] in chinese}, 87.3),
        "Other words cut right": ({one for one in wanted if one[1] not in chinese and one[1] not in foreign}, 96.5),
    }
    rows = [(name, len(own), paper, *shares((own, one) for one in found)) for name, (own, paper) in kinds.items()]
    rows.append(("Unseen tokens that are right", len(found[1]), "", *shares((one, wanted) for one in found)))
    show("Unseen words in held-out news, per cent", ("", "Tokens", "Paper", "No local model", "With it"), rows)


def speed(data: Path) -> None:
    lines = (data / "raw/unseen/news_2026.txt").read_text("utf-8")[:1_000_000].split("\n")
    articles = ["\n".join(lines[start : start + ARTICLE]) for start in range(0, len(lines), ARTICLE)]
    ours = cimiao.Segmenter(method="xmseg")
    jobs: dict[str, tuple[list[str], Callable[[list[str]], object]]] = {
        "One text, `cut`": (["\n".join(lines)], lambda texts: ours.cut(texts[0])),
        f"{ARTICLE} lines a call, `cut`": (articles, lambda texts: list(map(ours.cut, texts))),
        "All lines, `cut_many`": (lines, ours.cut_many),
        "A line a call, `cut`": (lines, lambda texts: list(map(ours.cut, texts))),
    }

    def rate(job: Callable[[list[str]], object], texts: list[str]) -> float:
        start = time.process_time()
        job(texts)
        return sum(map(len, texts)) / (time.process_time() - start) / 1e6

    rows = []
    for name, (texts, job) in jobs.items():
        own, peer = np.max([(rate(job, texts), rate(lambda t: list(map(jieba.lcut, t)), texts)) for _ in range(2)], 0)
        rows.append((name, f"{own:.2f}", f"{peer:.2f}", f"{own / peer:.1f}"))
    show("Million characters a second of CPU, both passes", ("Input", "XMSEG", "jieba", "Ratio"), rows)


def main(shared: Path) -> None:
    score = yardstick(shared)
    jieba.setLogLevel("ERROR")
    words(shared / "data", score)
    other_domains(shared / "data", score)
    names(shared / "data")
    speed(shared / "data")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
