"""The command line. Each command is a module here, and imports the library only when it runs."""

import gc
import os
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

import cimiao
from cimiao.cli.terminal import say, show_messages

COMMANDS = ("discover", "review", "explain", "compare", "export", "segment", "train", "evaluate")

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Rich's tables cut long option names short.
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
for name in COMMANDS:
    command = getattr(import_module(f"cimiao.cli.{name}"), name)
    app.command(name, short_help=command.__doc__)(command)


def show_version(wanted: bool) -> None:
    if wanted:
        print(f"cimiao {cimiao.__version__}")
        raise typer.Exit


@app.callback()
def start(
    version: Annotated[bool, typer.Option("--version", callback=show_version, help="Show the version.")] = False,
) -> None:
    """Find the words that your dictionary lacks in classical or modern Chinese text."""
    show_messages()


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))  # So that drafts are cleared away.
    # Imports make most of the objects, and none of those is garbage: collecting often only slows the start.
    gc.set_threshold(200_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its threads would only compete with ours.
    try:
        app(prog_name="cimiao")
    except SystemExit as stop:
        if stop.code in (128 + signal.SIGINT, 128 + signal.SIGTERM):
            os._exit(stop.code)  # All is cleared away, and Python would wait for the threads to finish their shards.
        raise
    except cimiao.CimiaoError as error:
        say(f"cimiao: {error}")
        sys.exit(1)
    except (OSError, MemoryError) as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # What is still buffered cannot go out either.
        say(f"cimiao: {str(error) or 'out of memory; try a lower --memory'}")
        sys.exit(1)
    finally:
        gc.freeze()  # Nor is there any point in collecting on the way out.
