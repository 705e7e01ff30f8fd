"""Tune BERT on the segmented files, with one head for each standard. It resumes where it stopped."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import nn
from transformers import AutoModel, AutoTokenizer

from cimiao.corpus.characters import fold
from training.sources import STANDARDS, TEACHER, Sentences, january_with_whole_names, read_segmented

WINDOW = 96  # Characters seen at once.
BATCH = 8
FROZEN_LAYERS = 3
LEARNING_RATE = 1e-4
LISTS = ("jieba_*", "cbdb_persons*", "cbdb_offices*", "cbdb_places*", "nti_*", "thuocl_medical*", "thuocl_[acdfil]*")
LONGEST_HINT = 8
HINTS = len(LISTS) * 9
IGNORED = -100


class Reader:
    """Turns text into the teacher's input: token ids, and hints from the word lists (weak supervision)."""

    def __init__(self, data: Path) -> None:
        self.vocabulary = AutoTokenizer.from_pretrained(TEACHER).get_vocab()
        for mark, stand_in in {"\n": "[SEP]", "“": "「", "”": "」", "‘": "『", "’": "』", "—": "-", "…": "⋯"}.items():
            self.vocabulary[mark] = self.vocabulary[stand_in]
        self.vocabulary[" "] = self.vocabulary["[unused1]"]
        self.lists: dict[str, int] = {}  # Word -> a bit for each list that has it; 0 for a mere prefix.
        for number, pattern in enumerate(LISTS):
            for path in sorted((data / "lexicons").glob(pattern)):
                for word, *_ in map(str.split, filter(str.strip, fold(path.read_text("utf-8")).split("\n"))):
                    for length in range(2, len(word)):
                        self.lists.setdefault(word[:length], 0)
                    self.lists[word] = self.lists.get(word, 0) | 1 << number

    def __call__(self, text: str) -> tuple[torch.Tensor, torch.Tensor]:
        folded = fold(text)
        unknown = self.vocabulary["[UNK]"]
        ids = [self.vocabulary.get(a, self.vocabulary.get(b, unknown)) for a, b in zip(folded, text, strict=True)]
        masks = np.zeros((len(text), 3, 3), np.uint8)  # By length (2, 3, more), then by begin, inside, end.
        for start in range(len(text) - 1):
            for end in range(start + 2, min(start + LONGEST_HINT, len(text)) + 1):
                bits = self.lists.get(folded[start:end])
                if bits is None:
                    break
                if bits:
                    size = min(end - start, 4) - 2
                    masks[start, size, 0] |= bits
                    masks[end - 1, size, 2] |= bits
                    if size:
                        masks[start + 1 : end - 1, size, 1] |= bits
        hints = np.unpackbits(masks[..., None], axis=-1, count=len(LISTS), bitorder="little")
        return torch.tensor(ids), torch.from_numpy(hints.reshape(len(text), HINTS))


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.bert = AutoModel.from_pretrained(TEACHER, add_pooling_layer=False, attention_probs_dropout_prob=0.0)
        self.hints = nn.Linear(HINTS, 768, bias=False)
        self.shared = nn.Linear(768, 4)
        self.heads = nn.Linear(768, 4 * len(STANDARDS))
        nn.init.zeros_(self.hints.weight)
        nn.init.zeros_(self.heads.weight)
        self.bert.embeddings.requires_grad_(False)
        self.bert.encoder.layer[:FROZEN_LAYERS].requires_grad_(False)
        for module in self.bert.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0  # On a CPU, drawing the masks costs more than they bring.

    def forward(self, ids: torch.Tensor, hints: torch.Tensor) -> torch.Tensor:
        hidden = self.bert.embeddings(input_ids=nn.functional.pad(ids, (1, 0), value=101))
        for depth, layer in enumerate(self.bert.encoder.layer):
            if depth == FROZEN_LAYERS:
                hidden = hidden + nn.functional.pad(self.hints(hints.to(hidden.dtype)), (0, 0, 1, 0))
            hidden = layer(hidden)
        hidden = hidden[:, 1:]
        return self.shared(hidden)[:, :, None] + self.heads(hidden).unflatten(-1, (len(STANDARDS), 4))


def tagged(sentences: Sentences) -> tuple[str, torch.Tensor]:
    tags: list[int] = []
    for words in sentences:
        for word in words:
            tags += [3] if len(word) == 1 else [0, *[1] * (len(word) - 2), 2]
        tags.append(IGNORED)
    return "".join("".join(words) + "\n" for words in sentences), torch.tensor(tags)


def lessons(data: Path) -> Iterator[tuple[Sentences, str, float]]:
    """Each training file, its standard, and how many times it is read."""
    for path in sorted(data.glob("train/*/*.model.txt")):
        yield read_segmented(path), "guideline", 3 if path.parent.name == "modern" else 2.6
    yield read_segmented(data / "train/classical/zuozhuan.txt"), "zuozhuan", 1
    yield january_with_whole_names(data), "peoples_daily", 0.2


def windows(data: Path) -> list[tuple[torch.Tensor, torch.Tensor, torch.Tensor, int]]:
    """The whole course of training windows in order. A file's readings follow one another, each cut afresh."""
    random = np.random.default_rng(0)
    read = Reader(data)
    timed = []
    for sentences, standard, readings in lessons(data):
        text, tags = tagged(sentences)
        ids, hints = read(text)
        starts = np.concatenate([
            random.permutation(np.arange(random.integers(WINDOW), len(text) - WINDOW, WINDOW))
            for _ in range(math.ceil(readings))
        ])[: int(readings * len(text) / WINDOW)]  # fmt: skip
        for order, start in enumerate(starts):
            part = slice(start, start + WINDOW)
            when = (order + random.random()) / len(starts)
            timed.append((when, (ids[part], hints[part], tags[part], STANDARDS.index(standard))))
    return [window for _, window in sorted(timed, key=lambda pair: pair[0])]


def main(data: Path, work: Path) -> None:
    if (work / "teacher.pt").exists():
        return
    torch.manual_seed(0)
    course = windows(data)
    teacher = Teacher()
    fresh = [*teacher.hints.parameters(), *teacher.shared.parameters(), *teacher.heads.parameters()]
    tuned = [parameter for parameter in teacher.bert.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW([{"params": tuned}, {"params": fresh}], betas=(0.9, 0.98), fused=True)
    steps, first, checkpoint = len(course) // BATCH, 0, work / "checkpoint.pt"
    if checkpoint.exists():
        first, weights, moments = torch.load(checkpoint)
        teacher.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    for step in range(first, steps):
        rate = LEARNING_RATE * min((step + 1) / 100, (steps - step) / (steps - 100))
        optimiser.param_groups[0]["lr"], optimiser.param_groups[1]["lr"] = rate * 0.7, rate * 10
        ids, hints, tags, standards = zip(*course[step * BATCH : (step + 1) * BATCH], strict=True)
        with torch.autocast("cpu", torch.bfloat16):
            scores = teacher(torch.stack(ids), torch.stack(hints))[torch.arange(BATCH), :, torch.tensor(standards)]
        loss = nn.functional.cross_entropy(scores.float().flatten(0, 1), torch.cat(tags), ignore_index=IGNORED)
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        if step % 20 == 0:
            print(f"step {step} of {steps}: loss {loss.item():.3f}", flush=True)
        if step % 300 == 299:
            save((step + 1, teacher.state_dict(), optimiser.state_dict()), checkpoint)
    save(teacher.state_dict(), work / "teacher.pt")


def save(state: object, path: Path) -> None:
    torch.save(state, path.with_suffix(".part"))
    path.with_suffix(".part").replace(path)
