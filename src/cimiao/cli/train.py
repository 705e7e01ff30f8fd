from pathlib import Path
from typing import Annotated

import typer

import cimiao
from cimiao.cli import options
from cimiao.cli.terminal import progress_bar, say
from cimiao.settings import VARIETIES


def train(
    paths: options.Segmented,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    method: options.Method = None,
    assignments: options.Set = None,
    base: Annotated[
        str | None, typer.Option("--from", metavar="classical|modern|FILE", help="Start from this model.")
    ] = None,
    raw: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Unsegmented text for aplstm's character vectors. May be repeated."),
    ] = None,
    text_field: options.TextField = None,
    encoding: options.Encoding = None,
) -> None:
    """Make a model from segmented text."""
    with progress_bar() as progress:
        cimiao.train(
            paths,
            output,
            method=method,
            base=base,
            parameters=options.parameters_of(assignments),
            raw=raw or (),
            text_field=text_field,
            encoding=encoding,
            progress=progress,
        )
    name = f"./{output}" if str(output) in ("auto", *VARIETIES) else output  # Those name the bundled models.
    say(f"Wrote {output}. Use it with --model {name}.")
