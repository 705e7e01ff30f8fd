"""Train character vectors on raw text, and then the BiLSTM on segmented text."""

import logging
from collections.abc import Callable, Iterable, Sequence
from importlib.util import find_spec
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from cimiao.corpus.characters import INVISIBLE, Codes, encode, fold_codes, kinds_of
from cimiao.errors import CimiaoError
from cimiao.methods.aplstm.model import AplstmModel
from cimiao.methods.aplstm.network import log_odds
from cimiao.methods.aplstm.parameters import Parameters
from cimiao.methods.aplstm.vectors import word2vec
from cimiao.methods.aplstm.windows import FIRST_CHARACTER, MOST_CHARACTERS, UNKNOWN, Rows, alphabet_of, windows_of
from cimiao.settings import Progress

RAREST = 3  # Characters seen less often share one vector.
SPREAD = 1.0  # The standard deviation of a vector's entries as the BiLSTM first meets them.
VECTOR_SHARE = 0.2  # Of the progress bar.

Sentences = Sequence[Sequence[str]]


def split(sentences: Sentences, parameters: Parameters) -> tuple[Sentences, Sentences]:
    """The sentences to train on, and those held out."""
    order = np.random.default_rng(parameters.seed).permutation(len(sentences))
    held, kept = np.split(order, [int(parameters.held_out * len(sentences))])
    return [sentences[number] for number in sorted(kept)], [sentences[number] for number in sorted(held)]


def examples(alphabet: Rows, sentences: Sentences) -> tuple[Rows, NDArray[np.bool_]]:
    """The window of each gap that the network decides, and whether it is cut."""
    codes = encode("".join("".join(words) + "\n" for words in sentences))
    cuts = np.zeros(len(codes) + 1, np.bool_)
    cuts[np.cumsum([len(word) for words in sentences for word in (*words, "\n")], dtype=np.int64)] = True
    windows = windows_of(alphabet, codes, np.array([len(codes)]))
    return windows.rows, cuts[windows.gaps + 1]


def boundary_rates(model: AplstmModel, sentences: Sentences) -> tuple[float, float, float]:
    """Precision, recall and F of the cuts, in per cent. Gaps beside punctuation do not count."""
    rows, wanted = examples(model.alphabet, sentences)
    found = log_odds(model.network, rows) > 0
    right, cut, true = (100 * int((found & wanted).sum()), int(found.sum()), int(wanted.sum()))
    return right / max(cut, 1), right / max(true, 1), 2 * right / max(cut + true, 1)


def folded_text(lines: Iterable[str]) -> Codes:
    pieces = (encode(line + "\n") for line in lines)
    codes = np.concatenate(list(pieces))
    return fold_codes(codes[kinds_of(codes) != INVISIBLE])


def common_characters(text: Codes) -> Codes:
    counts = np.bincount(text)
    counts[ord("\n")] = 0
    return np.argsort(-counts, kind="stable")[: min((counts >= RAREST).sum(), MOST_CHARACTERS)].astype(np.uint32)


def first_vectors(text: Codes, characters: Codes, parameters: Parameters, report: Callable[[float], None]) -> NDArray:
    """Word2vec's, centred and brought to one length. With no epochs they are random."""
    shape, random = (FIRST_CHARACTER + len(characters), parameters.embedding), np.random.default_rng(parameters.seed)
    vectors = word2vec(alphabet_of(characters)[text], shape, parameters.vector_epochs, random, report)
    vectors -= vectors.mean(0)
    return SPREAD * vectors / np.sqrt((vectors**2).mean(1, keepdims=True))


def extended(base: AplstmModel, text: Codes, parameters: Parameters) -> tuple[Codes, dict[str, NDArray]]:
    """The base's characters and weights. Each character new to it starts from the vector that unknown ones share."""
    for name in ("embedding", "hidden"):
        if getattr(parameters, name) != (own := getattr(base.parameters, name)):
            raise CimiaoError(f"{name} is {own} in the model to start from, and cannot be changed")
    common = common_characters(text)
    characters = np.append(base.characters, common[~np.isin(common, base.characters)])[:MOST_CHARACTERS]
    added = base.weights["vectors"][[UNKNOWN] * (len(characters) - len(base.characters))]
    return characters, {**base.weights, "vectors": np.concatenate([base.weights["vectors"], added])}


def train(
    sentences: Sentences,
    base: AplstmModel | None,
    progress: Progress,
    parameters: Parameters | None = None,
    raw: Iterable[str] | None = None,
) -> AplstmModel:
    """The vectors are learned from `raw` and from the sentences without their spaces."""
    if find_spec("torch") is None:
        raise CimiaoError("training aplstm needs PyTorch: pip install 'cimiao[aplstm]'")
    if base and raw is not None:
        raise CimiaoError("a model to start from has its character vectors already; raw text is for a new model")
    from cimiao.methods.aplstm.fitting import fit

    parameters = parameters or (base.parameters if base else Parameters())
    text = folded_text(chain(map("".join, sentences), raw or ()))
    kept, held = split(sentences, parameters)
    characters, start = extended(base, text, parameters) if base else (common_characters(text), {})
    rows, cuts = examples(alphabet_of(characters), kept)
    if not len(rows):
        raise CimiaoError("the segmented text has no two Chinese characters in a row, so there is nothing to learn")
    if not base:
        start["vectors"] = first_vectors(
            text, characters, parameters, lambda done: progress("Learning character vectors", VECTOR_SHARE * done)
        )
    weights = fit(start, rows, cuts, parameters, lambda done: progress("Training", 1 - (1 - VECTOR_SHARE) * (1 - done)))
    if not all(np.isfinite(array).all() for array in weights.values()):
        raise CimiaoError(f"training diverged; set a rate below {parameters.rate}")
    model = AplstmModel(characters, weights, parameters)
    if held:
        message = "On the %s held-out sentences, cuts have precision %.1f, recall %.1f and F %.1f"
        logging.getLogger("cimiao").info(message, f"{len(held):,}", *boundary_rates(model, held))
    return model
