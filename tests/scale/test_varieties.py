"""Each file, and each long string, gets the model that suits it."""

import pytest

import cimiao
from cimiao.corpus.varieties import Chooser
from cimiao.discovery.survey import surveying
from cimiao.segmenting.files import segment_files
from cimiao.settings import VARIETIES, Settings


def models_by_source(strings, paths, **options):
    with surveying(strings, paths, Settings(**options)) as survey:
        shards = [survey.shard(part.number) for part in survey.parts]
    return {passage.source: shard.model for shard in shards for passage in shard.passages()}


@pytest.mark.parametrize("shard_size", [1000, 1_000_000])
def test_a_mixed_folder(corpus, shard_size):
    expected = {str(path): "modern" if int(path.stem) % 3 else "classical" for path in corpus.iterdir()}
    assert models_by_source([], [corpus], shard_size=shard_size) == expected
    found = cimiao.discover(corpus, shard_size=shard_size)
    assert "芙琳娜" in found and "李處耘" in found


def test_segment_picks_for_each_file(corpus):
    def cut(names, model):
        return b"".join(segment_files([str(corpus / name) for name in names], Settings(model=model), adapt=False))

    assert cut(["00.txt", "01.txt"], "auto") == cut(["00.txt"], "classical") + cut(["01.txt"], "modern")


def test_long_strings_each_get_their_model(modern, classical):
    texts = ["\n".join(lines(20, seed)) for seed, lines in enumerate([modern, classical, classical, modern])]
    assert models_by_source(texts, []) == {
        "text 1": "modern",
        "text 2": "classical",
        "text 3": "classical",
        "text 4": "modern",
    }


def test_short_strings_go_together(modern, classical):
    assert set(models_by_source([*classical(1, 0), *modern(30, 1), "之乎者也"], []).values()) == {"modern"}


def test_a_folder_of_tiny_files(write, classical, tmp_path):
    for number, line in enumerate([*classical(20, 0), "一二三", "", "2024", "我的"]):
        write(f"tiny/{number:02}.txt", line)
    assert set(models_by_source([], [tmp_path / "tiny"]).values()) == {"classical"}


def test_a_long_file_does_not_outweigh_the_tiny_files_after_it(modern, classical):
    chooser = Chooser(VARIETIES)
    assert chooser.choose("\n".join(classical(2000, 0))) == "classical"
    assert [chooser.choose(line[:22]) for line in modern(30, 1)][15:] == ["modern"] * 15
