"""Arguments that several commands take."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer

from cimiao.atomic import check_output
from cimiao.errors import CimiaoError
from cimiao.settings import Settings

UNITS = {"m": 10**6, "g": 10**9, "t": 10**12}


def bytes_of(size: str) -> int:
    if not (found := re.fullmatch(r"(\d+(?:\.\d+)?)\s*([mgt])(?:i?b)?", size.strip().lower())):
        raise CimiaoError(f"--memory takes a size such as 800MB or 4GB, not {size!r}")
    return int(float(found[1]) * UNITS[found[2]])


def parameters_of(assignments: Sequence[str] | None) -> dict[str, str]:
    for assignment in assignments or ():
        if "=" not in assignment:
            raise CimiaoError(f"--set takes NAME=VALUE, not {assignment!r}")
    return {name.strip(): value for name, _, value in (one.partition("=") for one in assignments or ())}


def settings_of(arguments: Mapping[str, Any], **others: Any) -> Settings:
    """From a command's variables, which are named as the settings are."""
    given = {field.name: arguments[field.name] for field in fields(Settings) if arguments.get(field.name) is not None}
    if "memory" in given:
        given["memory"] = bytes_of(given["memory"])
    given["parameters"] = parameters_of(arguments["assignments"])
    return Settings(**given | others)


def files_for(paths: Sequence[str], output: Path | None, *others: Sequence[Path | str] | None) -> list[str]:
    """The files that `paths` hold. `output` may replace none of them, nor any of `others`."""
    from cimiao.corpus.readers import list_files

    files = list_files(paths)
    if output:
        check_output(output, [*files, *(path for group in others for path in group or ())])
    return files


def file_or_none(output: Path | None) -> Path | None:
    return None if output == Path("-") else output


Paths = Annotated[list[str], typer.Argument(metavar="PATH...", help="Files or folders; - is standard input.")]
Segmented = Annotated[
    list[str], typer.Argument(metavar="SEGMENTED...", help="Words apart by spaces, word/tag or CoNLL-U.")
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", callback=file_or_none, help="Write here, not to standard output."),
]
Model = Annotated[
    str, typer.Option(metavar="auto|classical|modern|FILE", help="The model. With auto, each file's text decides.")
]
Method = Annotated[str | None, typer.Option(metavar="crf|aplstm|xmseg", help="By default crf, or a model file's own.")]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="A parameter of aplstm or xmseg. May be repeated."),
]
Known = Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Words that you have already. May be repeated.")]
Workspace = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Follow a review: accepted words are known, rejected ones stay out.")
]
DefaultDictionary = Annotated[bool, typer.Option(help="Count jieba's dictionary as known.")]
MinScore = Annotated[
    float | None, typer.Option(min=0, max=1, metavar="X", help="The lowest score to list. Lower it for a longer list.")
]
MinCount = Annotated[int, typer.Option(min=1, metavar="N", help="The fewest uses to list.")]
Phrases = Annotated[bool, typer.Option(help="Also list recurring terms of several words.")]
TextField = Annotated[str | None, typer.Option(metavar="NAME", help="The column or field that holds the text.")]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The text's encoding. By default it is detected.")]
Workers = Annotated[int | None, typer.Option(min=1, metavar="N", help="Threads. By default, one for each core.")]
Memory = Annotated[str, typer.Option(metavar="SIZE", help="The most memory to use.")]
Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS|local", help="Run on a Dask cluster.")]
WorkDir = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Where a long run keeps its shards. Workers must see it."),
]
