"""Tell a text's genre from how often it uses each character (naive Bayes)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.characters import HAN, Codes, kinds_of

SHORTEST = 200  # Han characters. Less says too little.
SAMPLE = 200_000
MARGIN = 0.03  # Nats for each character by which a genre must beat the blend of all.


def han_counts(characters: Codes, folded: Codes) -> NDArray:
    counts = np.bincount(folded, minlength=int(characters.max(initial=0)) + 1)
    return counts[characters] * (kinds_of(characters) == HAN)


def genre_profiles(characters: Codes, texts: Sequence[Codes]) -> NDArray[np.float32]:
    """`texts` has the folded text of each genre."""
    counts = np.array([han_counts(characters, text) for text in texts]).reshape(len(texts), len(characters)) + 0.01
    shares = counts / counts.sum(axis=1, keepdims=True)
    return np.log(0.97 * shares + 0.03 * shares.sum(axis=0) / max(len(texts), 1)).astype(np.float32)


def guess_genre(profiles: NDArray[np.float32], characters: Codes, folded: Codes) -> int:
    """Genres count from 1. A short or mixed text gets 0."""
    counts = han_counts(characters, folded[:: len(folded) // SAMPLE + 1])
    if not len(profiles) or counts.sum() < SHORTEST:
        return 0
    fits = profiles @ counts
    blend = np.log(np.exp(profiles).mean(axis=0)) @ counts
    return int(fits.argmax()) + 1 if fits.max() - blend > MARGIN * counts.sum() else 0
