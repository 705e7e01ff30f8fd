"""The bundled dictionary: jieba's words, folded, with their frequencies and parts of speech."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from cimiao.lexicon.keys import Keys, Offsets, Spans, locate

DICTIONARY_FILE = Path(__file__).parents[1] / "models" / "dictionary.safetensors"


@dataclass(frozen=True)
class Dictionary:
    words: Spans
    frequencies: NDArray[np.uint32]
    tags: NDArray[np.uint8]  # Indices into tag_names.
    tag_names: list[str]

    @cached_property
    def _sorted(self) -> tuple[Keys, Offsets]:
        keys = self.words.keys()
        order = np.argsort(keys)
        return keys[order], np.append(order, -1)

    def find(self, keys: Keys) -> Offsets:
        """The number of each key's word, or -1."""
        sorted_keys, order = self._sorted
        return order[locate(sorted_keys, keys)]


@cache
def dictionary() -> Dictionary:
    with safe_open(DICTIONARY_FILE, "numpy") as stored:
        words = Spans.of_lines(stored.get_tensor("words").astype(np.uint32))
        names = stored.metadata()["tags"].split()
        return Dictionary(words, stored.get_tensor("frequencies"), stored.get_tensor("tags"), names)
