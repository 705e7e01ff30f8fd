import sys
from typing import TYPE_CHECKING, Annotated

import typer

from cimiao.cli import options
from cimiao.cli.terminal import count_of, progress_bar, say, show_table
from cimiao.errors import CimiaoError

if TYPE_CHECKING:
    from cimiao import Findings

SHOWN = 25


def show(found: "Findings", top: int | None) -> None:
    shown = found if top else found.highlights(SHOWN)
    rows = ((w.word, w.score, w.count, w.kind, w.example[max(w.example.find(w.word) - 6, 0) :]) for w in shown)
    show_table(("word", "score", "count", "kind", "example"), rows)
    which = "These are the most useful. For all" if len(shown) < len(found) else "For the list"
    say(f"\n{which}, with citations, add -o words.tsv (or .csv, .jsonl, .xlsx).")


def discover(
    paths: options.Paths,
    output: options.Output = None,
    known: options.Known = None,
    workspace: options.Workspace = None,
    default_dictionary: options.DefaultDictionary = True,
    model: options.Model = "auto",
    method: options.Method = None,
    assignments: options.Set = None,
    min_score: options.MinScore = None,
    min_count: options.MinCount = 1,
    top: Annotated[int | None, typer.Option(min=1, metavar="N", help="List only the best N.")] = None,
    phrases: options.Phrases = True,
    text_field: options.TextField = None,
    encoding: options.Encoding = None,
    workers: options.Workers = None,
    memory: options.Memory = "2GB",
    cluster: options.Cluster = None,
    work_dir: options.WorkDir = None,
) -> None:
    """List the words of a corpus that the dictionary lacks, best first."""
    from cimiao.discovery.listing import findings_of
    from cimiao.discovery.survey import surveying
    from cimiao.export.tables import write_tsv, writer_for

    files = options.files_for(paths, output, known, [model, workspace or ""])
    if output:
        writer_for(output)
    with progress_bar() as progress:
        settings = options.settings_of(locals())
        with surveying([], files, settings) as survey:
            found = findings_of(survey)
    read = f"{count_of(found.summary.characters, 'character')} in {count_of(found.summary.files, 'file')}"
    if not found.summary.characters:
        names = ", ".join("standard input" if path == "-" else path for path in paths[:3])
        raise CimiaoError(f"{names}: empty: read {read}, so {found.summary.why_empty}")
    phrase_count = int((found.columns["kind"] == "phrase").sum())
    listed = f"{count_of(len(found) - phrase_count, 'new word')} and {count_of(phrase_count, 'phrase')}"
    say(f"Read {read}; found {listed if found else f'nothing: {found.summary.why_empty}'}.")
    if output:
        found.save(output)
    elif not sys.stdout.isatty():
        write_tsv(found.columns, sys.stdout.buffer)
        sys.stdout.flush()
    elif found:
        show(found, top)
