import random
import re
from collections import Counter

import numpy as np
import pytest

from cimiao.corpus.characters import fold
from cimiao.corpus.passages import Passage
from cimiao.corpus.shards import Shard
from cimiao.index.concordance import CONTEXT, Concordance
from cimiao.lattice.spans import certain_chances


def segmented(*lines):
    """A concordance whose model is sure of the cuts that spaces show."""
    words = [word for line in lines for word in [*line.split(), "\n"]]
    cuts = np.array([place == len(word) for word in words for place in range(1, len(word) + 1)])
    shard = Shard.of("modern", [Passage("\n".join(lines).replace(" ", ""), "a.txt")], [1])
    return Concordance([shard], [certain_chances(cuts)])


@pytest.mark.parametrize("seed", range(5))
def test_it_agrees_with_a_plain_search_across_shards(seed):
    rng = random.Random(seed)
    files = {
        f"{n}.txt": "".join(rng.choices("云雲𠮷aＡ，\n", [9, 9, 9, 9, 9, 3, 1], k=rng.randrange(1, 300)))
        for n in range(6)
    }
    passages = [Passage(text, name) for name, text in files.items()]
    shards = [Shard.of("modern", passages[:2], [1, 2]), Shard.of("modern", passages[2:], [3, 4, 5, 6])]
    corpus = Concordance(shards, [np.ones((len(shard.codes), 2), np.float32) for shard in shards])
    for _ in range(20):
        string = "".join(rng.choices("雲𠮷A，", k=rng.randrange(1, 5)))
        expected = [
            (line[:at][-CONTEXT:], line[at : at + len(string)], line[at + len(string) :][:CONTEXT], f"{name}:{number}")
            for name, text in files.items()
            for number, line in enumerate(text.split("\n"), 1)
            for at in (match.start() for match in re.finditer(f"(?={fold(string)})", fold(line)))
        ]
        found = corpus.find(string)
        assert [line[:4] for line in found.lines()] == expected
        assert dict(found.spellings()) == Counter(word for _, word, _, _ in expected)
        for side, place, end in (("left", 0, slice(-1, None)), ("right", 2, slice(1))):
            neighbours = Counter(fold(line[place][end]) or "\n" for line in expected)
            assert {fold(text): count for text, count in found.neighbours(side, 99)} == neighbours
            assert all(len(found.next_to(side, text).starts) == count for text, count in neighbours.items())
            grouped = [fold(line[place][end]) or "\n" for line in found.sorted_by(side).lines()]
            assert grouped == sorted(neighbours.elements(), reverse=True)
        documents = [int(citation[0]) for *_, citation in expected]
        assert found.bar_numbers(corpus.bars()).tolist() == documents
        assert found.documents() == len(set(documents))


def test_it_tells_how_the_model_reads_each_place():
    corpus = segmented("轉運使 至", "罷 轉運使", "轉運 糧", "輪轉 運 米", "轉 運")
    found = corpus.find("转运")
    assert found.readings(9) == [(["轉運使"], 2), (["轉運"], 1), (["輪轉", "運"], 1), (["轉", "運"], 1)]
    assert found.gaps() == [0.8, 0.4, 0.6]
    assert found.word_chances().tolist() == [0, 0, 1, 0, 0]
    assert found.word_chances(phrase=True).tolist() == [0, 0, 1, 0, 1]
    assert corpus.find("運").word_chances().tolist() == [0, 0, 0, 1, 1]


def test_the_script_is_told():
    assert segmented("轉運使至京師").is_traditional()
    assert not segmented("转运使买了NFC果汁，很划算！").is_traditional()


@pytest.mark.parametrize(
    ("documents", "unit", "expected"), [(2, "stretch", 8), (7, "document", 7), (600, "documents", 60)]
)
def test_bars_cover_the_corpus(documents, unit, expected):
    shard = Shard.of("modern", [Passage("轉運使", f"{n}.txt") for n in range(documents)], range(1, documents + 1))
    corpus = Concordance([shard], [np.ones((len(shard.codes), 2), np.float32)])
    bars = corpus.bars()
    assert (bars.unit, len(bars.starts), bars.citations[0]) == (unit, expected, "0.txt:1")
    assert np.bincount(corpus.find("轉運").bar_numbers(bars)).max() == -(-documents // 60)
