"""Fit the character weights that tell classical text from modern: logistic regression on short stretches."""

from pathlib import Path

import numpy as np
from safetensors.numpy import save

from cimiao.corpus.characters import HAN, encode, fold_codes, kinds_of
from cimiao.corpus.varieties import VARIETIES_FILE
from training.sources import RAW, without_reserved

STRETCH = 40
STRETCHES = 6000  # From each file.


def main(data: Path) -> None:
    random = np.random.default_rng(0)
    samples, labels = [], []
    for name in RAW:
        folded = fold_codes(encode(without_reserved(data, name)))
        han = folded[kinds_of(folded) == HAN]
        samples.append(han[random.integers(len(han) - STRETCH, size=(STRETCHES, 1)) + np.arange(STRETCH)])
        labels += [name.startswith("classical")] * STRETCHES
    characters, ids = np.unique(np.concatenate(samples), return_inverse=True)
    ids, classical = ids.reshape(-1, STRETCH), np.array(labels)
    balance = np.where(classical, 1 - classical.mean(), classical.mean())
    weights, steps = np.zeros(len(characters)), 1 / (np.bincount(ids.ravel()) + 200)
    for _ in range(300):
        errors = (1 / (1 + np.exp(-weights[ids].sum(axis=1))) - classical) * balance
        weights -= 2 * steps * np.bincount(ids.ravel(), np.repeat(errors, STRETCH))
    VARIETIES_FILE.write_bytes(save({"characters": characters, "weights": weights.astype(np.float32)}))
