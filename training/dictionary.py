"""Compile the dictionary of the jieba package (MIT, by Sun Junyi and others) into the table that ships."""

from collections import Counter
from importlib.resources import files

import numpy as np
from safetensors.numpy import save_file

from cimiao.corpus.characters import fold
from cimiao.lexicon.dictionary import DICTIONARY_FILE


def main() -> None:
    entries = [line.split() for line in (files("jieba") / "dict.txt").read_text("utf-8").splitlines()]
    frequencies: Counter[str] = Counter()
    tags: dict[str, str] = {}
    for word, frequency, tag in sorted(entries, key=lambda entry: -int(entry[1])):
        frequencies[fold(word)] += int(frequency)
        tags.setdefault(fold(word), tag)
    words = sorted(frequencies)
    names = sorted(set(tags.values()))
    arrays = {
        "words": np.frombuffer("".join(word + "\n" for word in words).encode("utf-16-le"), np.uint16),
        "frequencies": np.array([frequencies[word] for word in words], np.uint32),
        "tags": np.array([names.index(tags[word]) for word in words], np.uint8),
    }
    save_file(arrays, DICTIONARY_FILE, {"tags": " ".join(names)})
