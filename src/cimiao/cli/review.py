import os
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from cimiao.cli import options
from cimiao.cli.terminal import count_of, progress_bar, say


def show_in_browser(address: str) -> None:
    """Only for a person at a desktop: elsewhere a text browser would take the terminal over."""
    if sys.stderr.isatty() and (sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)):
        import threading
        import webbrowser

        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def review(
    paths: options.Paths,
    workspace: Annotated[
        Path, typer.Option(metavar="FILE", help="Where decisions are kept. It is made if it is not there.")
    ] = Path("cimiao.workspace"),
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = 8765,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
    known: options.Known = None,
    default_dictionary: options.DefaultDictionary = True,
    model: options.Model = "auto",
    method: options.Method = None,
    assignments: options.Set = None,
    min_score: options.MinScore = None,
    min_count: options.MinCount = 1,
    phrases: options.Phrases = True,
    text_field: options.TextField = None,
    encoding: options.Encoding = None,
    workers: options.Workers = None,
) -> None:
    """Accept and reject a corpus's new words on a local web page, with their cited lines."""
    from cimiao.review.desk import open_desk
    from cimiao.review.server import LOOPBACK, listen, server_for
    from cimiao.review.workspace import Workspace

    files = options.files_for(paths, None)
    with listen(port) as listener, Workspace(workspace, create=True) as decisions:
        with progress_bar() as progress:
            settings = options.settings_of(locals(), workspace=None)
            desk = open_desk([], files or paths, settings, decisions)
        server, address = server_for(desk), f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        say(f"{count_of(desk.sheet.totals()['open'], 'word')} to review at {address}")
        say(f"Decisions are saved in {workspace} as you make them. Ctrl-C stops the server.")
        if browser:
            show_in_browser(address)
        with suppress(KeyboardInterrupt):
            server.run([listener])
        totals = desk.sheet.totals()
        say(f"\n{totals['accepted']:,} accepted and {totals['rejected']:,} rejected.")
        if totals["accepted"]:
            say(f"For a dictionary: cimiao export {shlex.quote(str(workspace))} --to jieba -o words.txt")
