"""The tables and the plot of docs/accuracy.md: python -m benchmarks.accuracy SHARED_FOLDER [--no-peers]"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from matplotlib.figure import Figure

import cimiao
from benchmarks import peers
from benchmarks.reporting import DOCS, show, whole_corpus, yardstick
from cimiao.corpus.characters import encode, fold
from cimiao.methods.crf.training import Settings, train_on
from cimiao.methods.protocol import Guide, whole_text
from cimiao.methods.storage import bundled_file, load_model, save_model
from training.lessons import segmented_lessons
from training.vectors import blank_ranker

DEV = {
    "classical": ("song_ci.model", "songshi.model", "mixed_genres.model", "zuozhuan"),
    "modern": ("novel_zhuxian", "novel_douluo", "dermatology", "wiki_and_web.model"),
}
# Table 5 of Xie, Wu and Wang: their twenty most confident words of each corpus.
PAPER_WORDS = {
    "song_ci": "流霞 寒灯 洞户 槛菊 沙汀 宝辇 残蝉 万灵 嫩香 苹花 红茵 九仪 孤帏 岁华 画檐 庭宇 万斛 井梧 幽闺 星闱",
    "songshi": "元氏 孫覺 浮漏 銀帛 是歲 畿内 龜茲 冢宰 交州 暴骸 賢妃 郊宮 升黜 臺諫 熟戶 夏兵 岢嵐 徹樂 伏誅 熒惑",
}


class Dev:
    """A reference, and the yardstick's figures for what is found in its text."""

    def __init__(self, shared: Path, variety: str, name: str, punctuated: bool = True) -> None:
        self.score, self.variety, self.name = yardstick(shared), variety, name.replace(".model", "*")
        gold = self.score.read(shared / "data/dev" / variety / f"{name}.txt")
        self.gold = gold if punctuated else [kept for words in gold if (kept := list(filter(str.isalnum, words)))]
        self.lines = list(map("".join, self.gold))
        self.text = "\n".join(self.lines) + "\n"

    def list_f1(self, words: Sequence[str], figure: str = "f1", sample: bool = False) -> float:
        return float(self.score.score_words(self.gold, list(words), sample)[figure])

    def found_f1(self, **options: object) -> float:
        return self.list_f1([entry.word for entry in cimiao.discover(self.text, **options)])

    def cut(self, model: object = None, adapt: bool = True) -> list[list[str]]:
        segmenter = cimiao.Segmenter(model or cimiao.discover(self.text, top=1).summary.models[0])
        if adapt:
            segmenter.adapt(self.text)
        return segmenter.cut_many(self.lines)

    def cut_f1(self, cut: list[list[str]]) -> float:
        return float(self.score.score_cuts(self.gold, cut)["f1"])


def by_count(cut: list[list[str]]) -> list[str]:
    return [word for word, _ in Counter(word for words in cut for word in words).most_common()]


def against_peers(devs: list[Dev], with_peers: bool) -> None:
    cuts = {
        name: [list(map(cut, dev.lines)) for dev in devs]
        for name, cut in (peers.segmenters() if with_peers else {}).items()
    }
    lists = {name: [find(dev.lines) for dev in devs] for name, find in (peers.FINDERS if with_peers else {}).items()}
    lists |= {name: list(map(by_count, cut)) for name, cut in cuts.items()}
    rows = [
        [name, *(dev.list_f1(words, "best_f1") for dev, words in zip(devs, each, strict=True))]
        for name, each in lists.items()
    ]
    rows.append(["**cimiao** `--no-phrases`", *(dev.found_f1(phrases=False) for dev in devs)])
    rows.append(["cimiao, with phrases", *(dev.found_f1() for dev in devs)])
    header = ["", *(dev.name for dev in devs)]
    show("New-word F1", header, rows)
    cuts |= {"**cimiao**": [dev.cut() for dev in devs], "cimiao `--no-adapt`": [dev.cut(adapt=False) for dev in devs]}
    show("Word F1", header, ([name, *map(Dev.cut_f1, devs, each)] for name, each in cuts.items()))


def first_round_f1(dev: Dev) -> float:
    model, text = load_model(bundled_file("crf", dev.variety)), whole_text(encode(dev.text))
    _, words, evidence = model.propose(text, Guide(genre=model.genre_of(text)))
    return dev.list_f1(words.take(evidence["first_sum"] / evidence["first_hits"] >= model.threshold).strings())


def steps(shared: Path, devs: list[Dev], scratch: Path) -> None:
    for variety in DEV:
        model = load_model(bundled_file("crf", variety))
        save_model(
            replace(model, ranker=model.ranker._replace(layer=model.ranker.layer * 0)), scratch / f"unranked-{variety}"
        )
        lessons = segmented_lessons(shared / "data", variety)
        save_model(
            train_on(lessons, Settings(), None, blank_ranker(), lambda *_: None), scratch / f"undistilled-{variety}"
        )

    def with_model(kind: str) -> Iterator[float]:
        return (dev.found_f1(model=scratch / f"{kind}-{dev.variety}", phrases=False) for dev in devs)

    rows = [
        ["Unknown tokens of `cut`", *(dev.list_f1(by_count(dev.cut(adapt=False))) for dev in devs)],
        ["+ genre, statistics, pooling", *map(first_round_f1, devs)],
        ["+ adapting", *with_model("unranked")],
        ["+ ranker", *(dev.found_f1(phrases=False) for dev in devs)],
        ["All that, without the teacher's labels and the term lists", *with_model("undistilled")],
    ]
    show("What each step adds to new-word F1", ["", *(dev.name for dev in devs)], rows)


def large_corpora(shared: Path) -> None:
    rows, dictionary = [], yardstick(shared).new_words
    for name, listed in PAPER_WORDS.items():
        files, dev = whole_corpus(shared, name), Dev(shared, "classical", f"{name}.model")
        found, text = (
            [entry.word for entry in cimiao.discover(files)],
            fold("".join(path.read_text("utf-8") for path in files)),
        )
        wanted = {word for word in dictionary(listed.split()) if fold(word) in text}
        recalled = f"{len(wanted & set(dictionary(found)))} of {len(wanted)}"
        rows.append([f"All of {dev.name}", len(found), dev.list_f1(found, sample=True), recalled])
    bare = Dev(shared, "classical", "songshi.model", punctuated=False)
    found = [entry.word for entry in cimiao.discover(shared / "data/raw/unseen/songshi_unpunctuated.txt")]
    rows.append(["All of songshi*, an unpunctuated edition", len(found), bare.list_f1(found, sample=True), ""])
    show("Large corpora", ["Input", "Entries", "New-word F1, `--sample`", "The AP-LSTM paper's words found"], rows)
    devs = [Dev(shared, "classical", name, punctuated=False) for name in DEV["classical"]]
    rows = [
        ["New-word F1", *(dev.found_f1(phrases=False) for dev in devs)],
        ["Word F1", *(dev.cut_f1(dev.cut()) for dev in devs)],
    ]
    show("With the punctuation removed", ["", *(dev.name for dev in devs)], rows)


def calibration(devs: list[Dev]) -> None:
    scores, right = [], []
    for dev in devs:
        wanted = set(dev.score.new_words([word for words in dev.gold for word in words]))
        for entry in cimiao.discover(dev.text, phrases=False, min_score=0):
            for word in dev.score.new_words([entry.word]):
                scores.append(entry.score)
                right.append(word in wanted)
    tenths = np.minimum(np.array(scores) * 10 + 1e-9, 9).astype(int)
    sizes = np.bincount(tenths)
    means, shares = (100 * np.bincount(tenths, values) / sizes for values in (scores, right))
    rows = [["Entries", *sizes.tolist()], ["Mean score, %", *means.tolist()], ["Right, %", *shares.tolist()]]
    show("Scores", ["Score from", *(f"{tenth / 10}" for tenth in range(10))], rows)
    figure = Figure(figsize=(4.6, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.fill_between([0, 100], [-10, 90], [10, 110], color="#e8eee8", label="within 10 points")
    axes.plot(means, shares, "o-", color="#2a7040", label="eight dev files, pooled")
    axes.set(xlim=(0, 100), ylim=(0, 100), xlabel="Mean score of each tenth (%)", ylabel="Entries that are right (%)")
    axes.legend(frameon=False)
    figure.savefig(DOCS / "calibration.png", dpi=110)


def own_training(shared: Path, scratch: Path) -> None:
    cimiao.train(shared / "data/train/modern/peoples_daily_199801.txt", scratch / "january")
    pku = Dev(shared, "modern", "sighan_pku")
    rows = [
        [name, pku.cut_f1(pku.cut(scratch / "january", adapt))]
        for name, adapt in (("`segment`", True), ("`--no-adapt`", False))
    ]
    show("A model trained on January 1998", ["", "Word F1 on sighan_pku"], rows)


def main(shared: Path, with_peers: bool) -> None:
    devs = [Dev(shared, variety, name) for variety, names in DEV.items() for name in names]
    against_peers(devs, with_peers)
    large_corpora(shared)
    calibration(devs)
    with TemporaryDirectory() as scratch:
        steps(shared, devs, Path(scratch))
        own_training(shared, Path(scratch))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--no-peers", dest="with_peers", action="store_false")
    main(**vars(parser.parse_args()))
