import sys
from contextlib import ExitStack, closing, nullcontext
from pathlib import Path
from typing import Annotated

import typer

from cimiao.atomic import replacing
from cimiao.cli import options
from cimiao.cli.terminal import progress_bar
from cimiao.errors import CimiaoError


def segment(
    paths: options.Paths,
    output: options.Output = None,
    words: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Words to keep whole. May be repeated.")
    ] = None,
    workspace: options.Workspace = None,
    force: Annotated[
        bool, typer.Option("--force", help="Keep those words whole even where that breaks others.")
    ] = False,
    model: options.Model = "auto",
    method: options.Method = None,
    assignments: options.Set = None,
    adapt: Annotated[bool, typer.Option(help="First learn the text's own words. Without it, the text streams.")] = True,
    text_field: options.TextField = None,
    encoding: options.Encoding = None,
    workers: options.Workers = None,
    memory: options.Memory = "2GB",
    cluster: options.Cluster = None,
    work_dir: options.WorkDir = None,
) -> None:
    """Cut text into words: one line out for each line in, with one space between words."""
    from cimiao.segmenting.files import segment_files

    files, written = options.files_for(paths, output, words, [model, workspace or ""]), 0
    with ExitStack() as bar, replacing(output) if output else nullcontext(sys.stdout.buffer) as stream:
        progress = bar.enter_context(progress_bar(bool(output) or not sys.stdout.isatty()))
        settings = options.settings_of(locals())
        typed = "-" in files and sys.stdin.isatty()  # Someone typing wants each line back at once.
        with closing(segment_files(files, settings, adapt and not typed)) as pieces:
            for piece in pieces:
                if not written and not stream.seekable():
                    bar.close()  # A pipe may end at this terminal, through head or less, and would print over the bar.
                written += stream.write(piece)
                stream.flush()
        if not written and paths != ["-"]:
            raise CimiaoError(f"{', '.join(paths[:3])}: empty: there is no text to cut")
