"""Character vectors for the ranker: the principal components of the teacher's input embeddings."""

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open

from cimiao.corpus.characters import encode, fold
from cimiao.methods.crf.ranker import ABSENT, NEWLINE, NO_VECTORS, VECTOR_SCALE, Ranker
from training.sources import TEACHER

WIDTH = 48


def blank_ranker() -> Ranker:
    with open(hf_hub_download(TEACHER, "vocab.txt"), encoding="utf-8") as lines:  # noqa: PTH123
        tokens = {line.rstrip("\n"): number for number, line in enumerate(lines)}
    rows = {token: number for token, number in tokens.items() if len(token) == 1 and fold(token) == token}
    rows |= {chr(ABSENT): tokens["[PAD]"], chr(NEWLINE): tokens["[SEP]"], "“": tokens["「"], "”": tokens["」"]}
    with safe_open(hf_hub_download(TEACHER, "model.safetensors"), "numpy") as weights:
        embeddings = weights.get_tensor("bert.embeddings.word_embeddings.weight")
    chosen = embeddings[[*(rows[token] for token in sorted(rows)), tokens["[UNK]"]]]
    components, sizes, _ = np.linalg.svd(chosen - chosen.mean(axis=0), full_matrices=False)
    vectors = components[:, :WIDTH] * np.sqrt(sizes[:WIDTH])
    vectors = np.clip(np.rint(vectors / vectors.std() / 2 / VECTOR_SCALE), -127, 127).astype(np.int8)
    return NO_VECTORS._replace(characters=encode("".join(sorted(rows))), vectors=vectors)
