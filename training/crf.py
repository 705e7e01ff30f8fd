"""Train the two bundled CRF models."""

from pathlib import Path

from cimiao.methods.crf.training import Settings, train_on
from cimiao.methods.storage import bundled_file, save_model
from cimiao.settings import VARIETIES
from training.lessons import lessons_of
from training.vectors import blank_ranker

EPOCHS = 12


def main(data: Path, work: Path) -> None:
    for variety in VARIETIES:
        lessons = lessons_of(data, work, variety)
        model = train_on(
            lessons, Settings(epochs=EPOCHS), None, blank_ranker(), lambda *progress: print(*progress, flush=True)
        )
        save_model(model, bundled_file("crf", variety))
