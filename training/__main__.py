"""Rebuild everything in src/cimiao/models: python -m training SHARED_FOLDER WORK_FOLDER [STEP...]

Every step is seeded. The two slow ones, teacher and label, keep their results in the work folder and resume.
"""

import argparse
from importlib import import_module
from pathlib import Path

# In the order in which they depend on each other, with the folders that each takes.
STEPS = {
    "characters": (),
    "dictionary": (),
    "varieties": ("data",),
    "teacher": ("data", "work"),
    "label": ("data", "work"),
    "crf": ("data", "work"),
    "phrases": ("data",),
    "aplstm": ("data",),
    "xmseg": ("data",),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("shared", type=Path)
parser.add_argument("work", type=Path)
parser.add_argument("steps", nargs="*", metavar="STEP", help=f"by default all: {', '.join(STEPS)}")
arguments = parser.parse_args()
if unknown := set(arguments.steps) - set(STEPS):
    parser.error(f"there is no step {unknown.pop()}")
arguments.work.mkdir(parents=True, exist_ok=True)
folders = {"data": arguments.shared / "data", "work": arguments.work}
for name in arguments.steps or STEPS:
    print(f"== {name}", flush=True)
    import_module(f"training.{name}").main(*(folders[folder] for folder in STEPS[name]))
