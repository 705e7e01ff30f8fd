"""Train the two bundled CRF models."""

from dataclasses import replace
from pathlib import Path

from cimiao.methods.crf.training import Settings, train_on
from cimiao.methods.storage import bundled_file, save_model
from cimiao.settings import VARIETIES
from training.lessons import lessons_of
from training.vectors import blank_ranker

THRESHOLDS = {"classical": 0.4, "modern": 0.33}  # About half the F1 that each reaches.
EPOCHS = 12


def main(data: Path, work: Path) -> None:
    for variety in VARIETIES:
        lessons = lessons_of(data, work, variety)
        model = train_on(
            lessons, Settings(epochs=EPOCHS), None, blank_ranker(), lambda *progress: print(*progress, flush=True)
        )
        save_model(replace(model, threshold=THRESHOLDS[variety]), bundled_file("crf", variety))
