"""Train the bundled AP-LSTM model: `python -m training SHARED_FOLDER WORK_FOLDER aplstm`.

A first model, with the paper's 80/20 split, tunes mu on the sentences that it has not seen. The bundled one is then
trained on them all. Zuozhuan is left out, since its standard joins less than that of the other files.
"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch

import cimiao
from cimiao.corpus.characters import fold
from cimiao.learning.evaluation import Rates, new_words
from cimiao.methods.aplstm.model import AplstmModel
from cimiao.methods.aplstm.parameters import Parameters
from cimiao.methods.aplstm.training import split, train
from cimiao.methods.storage import bundled_file, save_model
from training.sources import Sentences, read_segmented, without_reserved

RAW = "song_ci tang_poems yuan_qu songshi hanshu liaozhai jingde_chuandenglu qianjinfang xiyouji".split()
MUS = (0.51, 0.55, 0.6, 0.7, 0.8)
THRESHOLDS = (0.65, 0.7, 0.75, 0.8, 0.85)


def f1_grid(model: Path, corpus: Path, held: Sentences) -> np.ndarray:
    """New-word F1 for each mu and threshold, over the corpus's finds that occur in the held-out sentences."""
    found = cimiao.discover(corpus, model=model, min_score=0, phrases=False).columns
    text, words = fold("\n".join(map("".join, held))), np.array([fold(word) for word in found["word"].tolist()])
    strings = {text[start : start + length] for start in range(len(text)) for length in range(2, 6)}
    seen, wanted = np.array([word in strings for word in words]), new_words(word for line in held for word in line)
    scores = [mu * found["bp"][seen] + (1 - mu) * (1 - found["cp"][seen]) for mu in MUS]
    return np.array(
        [[Rates.of(new_words(words[seen][row >= least]), wanted).f1 for least in THRESHOLDS] for row in scores]
    )


def tune_mu(data: Path, model: AplstmModel, held: Sentences) -> float:
    grids = []
    with TemporaryDirectory() as folder:
        save_model(model, path := Path(folder) / "model")
        for name in ("song_ci", "songshi"):
            own = set(map(tuple, read_segmented(data / f"train/classical/{name}.model.txt")))
            grids.append(f1_grid(path, data / f"raw/classical/{name}.txt", [s for s in held if tuple(s) in own]))
    grid = np.mean(grids, 0)
    print(f"Mean new-word F1, for mu {MUS} down and thresholds {THRESHOLDS} across:\n{grid.round(1)}")
    return MUS[grid.max(1).argmax()]


def main(data: Path) -> None:
    torch.set_num_threads(1)  # More would change the order of sums, and so the weights.
    sentences = [line for path in sorted(data.glob("train/classical/*.model.txt")) for line in read_segmented(path)]
    raw, parameters = [without_reserved(data, f"classical/{name}.txt") for name in RAW], Parameters()
    trial = train(sentences, None, lambda *_: None, parameters, raw)
    mu = tune_mu(data, trial, [list(line) for line in split(sentences, parameters)[1]])
    model = train(sentences, None, lambda *_: None, replace(parameters, mu=mu, held_out=0.0), raw)
    save_model(model, bundled_file("aplstm", "classical"))
