"""Read the text that training and evaluation take."""

from collections.abc import Iterable, Iterator

from cimiao.corpus.passages import Reading
from cimiao.corpus.readers import list_files, read_file, read_segmented
from cimiao.errors import CimiaoError
from cimiao.settings import PathName

Sentences = list[list[str]]
MOST_CHARACTERS = 50_000_000
LONGEST_MEAN_WORD = 8


def as_list(paths: PathName | Iterable[PathName]) -> list[PathName]:
    return list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]


def check_size(name: str, characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise CimiaoError(f"{name}: takes the text past {MOST_CHARACTERS:,} characters, the most that is read")


def read_raw(files: Iterable[str], reading: Reading) -> Iterator[str]:
    """The passages of unsegmented files."""
    total = 0
    for name in files:
        for passage in read_file(name, reading):
            total += len(passage.text)
            check_size(name, total)
            yield passage.text


def read_sentences(paths: PathName | Iterable[PathName], encoding: str | None) -> Sentences:
    named = as_list(paths)
    sentences: Sentences = []
    total = 0
    for name in list_files(named):
        characters = words = 0
        for sentence in read_segmented(name, Reading(encoding=encoding)):
            sentences.append(sentence)
            characters, words = characters + sum(map(len, sentence)), words + len(sentence)
            check_size(name, total + characters)
        if not words:
            raise CimiaoError(f"{name}: is empty")
        if characters > LONGEST_MEAN_WORD * words:
            raise CimiaoError(f"{name}: is not segmented; put a space between words")
        total += characters
    if not sentences:
        raise CimiaoError(f"{named[0] if named else 'the input'}: holds no files to read")
    if all(len(sentence) == 1 for sentence in sentences):  # Short lines, as of verse, pass for long words.
        raise CimiaoError(f"{named[0]}: is not segmented; put a space between words")
    return sentences
