import sys

import cimiao
from cimiao.cli import options
from cimiao.cli.terminal import progress_bar, say, show_table


def evaluate(
    paths: options.Segmented,
    model: options.Model = "auto",
    method: options.Method = None,
    assignments: options.Set = None,
    encoding: options.Encoding = None,
) -> None:
    """Measure word and new-word precision, recall and F1 against segmented text."""
    parameters = options.parameters_of(assignments)
    with progress_bar() as progress:
        result = cimiao.evaluate(
            paths, model=model, method=method, parameters=parameters, encoding=encoding, progress=progress
        )
    if model == "auto":
        say(f"Picked the {result.model} model")
    header, rows = (
        ("measure", "precision", "recall", "f1"),
        [("words", *result.words), ("new words", *result.new_words)],
    )
    if sys.stdout.isatty():
        show_table(header, rows)
    else:
        print(*("\t".join(map(str, row)) for row in [header, *rows]), sep="\n")
