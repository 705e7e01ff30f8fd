"""Label blocks of raw text with the teacher, every file in step, so that a run stopped early is still balanced.

A block's labels are bytes of shape (characters, standards, 4): the probability of each BMES tag.
"""

from pathlib import Path

import numpy as np
import torch

from cimiao.atomic import replacing
from training.sources import BLOCK, RAW, block_file
from training.teacher import WINDOW, Reader, Teacher

MARGIN = 3  # Characters at a window's edge whose labels come from the next window instead.
BATCH = 16


def load_teacher(work: Path) -> Teacher:
    teacher = Teacher().eval()
    teacher.load_state_dict(torch.load(work / "teacher.pt"))
    return teacher.bfloat16()  # Eight-bit weights label 1.4 times as fast, and cost 2 points of new-word F1.


@torch.inference_mode()
def label(teacher: Teacher, read: Reader, text: str) -> np.ndarray:
    stride = WINDOW - 2 * MARGIN
    ids, hints = read("\n" * MARGIN + text + "\n" * (-len(text) % stride + MARGIN))
    ids, hints = ids.unfold(0, WINDOW, stride), hints.unfold(0, WINDOW, stride).mT
    scores = torch.cat([teacher(*batch) for batch in zip(ids.split(BATCH), hints.split(BATCH), strict=True)])
    tags = scores[:, MARGIN:-MARGIN].flatten(0, 1)[: len(text)].float().softmax(-1)
    return (255 * tags).round().byte().numpy()


def main(data: Path, work: Path) -> None:
    teacher, read = load_teacher(work), Reader(data)
    texts = {name: (data / "raw" / name).read_text("utf-8") for name in RAW}
    plan = []
    for name, source in RAW.items():
        blocks = np.random.default_rng(0).permutation(-(-len(texts[name]) // BLOCK))[: source.blocks]
        plan += [((order + 0.5) / len(blocks), name, int(block)) for order, block in enumerate(blocks)]
    for _, name, block in sorted(plan):
        path = block_file(work, name, block)
        if not path.exists():
            labels = label(teacher, read, texts[name][block * BLOCK : (block + 1) * BLOCK])
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as stream:
                np.save(stream, labels)
            print(name, block, flush=True)
