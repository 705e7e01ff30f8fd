from pathlib import Path
from typing import Annotated

import typer

import cimiao
from cimiao.cli import options
from cimiao.cli.terminal import progress_bar, say


def train(
    paths: options.Segmented,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    method: options.Method = None,
    base: Annotated[
        str | None, typer.Option("--from", metavar="classical|modern|FILE", help="Start from this model.")
    ] = None,
    encoding: options.Encoding = None,
) -> None:
    """Make a model from segmented text."""
    with progress_bar() as progress:
        cimiao.train(paths, output, method=method, base=base, encoding=encoding, progress=progress)
    say(f"Wrote {output}. Use it with --model {output}.")
