import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cimiao.cli import options
from cimiao.cli.terminal import count_of, progress_bar, say, show_table
from cimiao.settings import LEAST_KEYNESS, LEAST_RISING_COUNT

if TYPE_CHECKING:
    from cimiao import Trends

SHOWN, SHOWN_A_PERIOD = 25, 5


def show(trends: "Trends", top: int | None) -> None:
    shown = trends if top else trends.leaders(SHOWN_A_PERIOD if "period" in trends.columns else SHOWN)[:SHOWN]
    names = [name for name in ("period", "word", "old_rate", "rate", "keyness", "first_seen") if name in trends.columns]
    rows = (
        [*(getattr(row, name) for name in names), row.example[max(row.example.find(row.word) - 6, 0) :]]
        for row in shown
    )
    show_table([*(name.replace("_", " ") for name in names), "example"], rows)
    say("\nRates are per million characters. For the list, with citations, add -o trends.tsv (or .csv, .jsonl, .xlsx).")


def compare(
    old: Annotated[str, typer.Argument(metavar="OLD", help="A file or folder. Alone, it must hold dated records.")],
    new: Annotated[str | None, typer.Argument(metavar="[NEW]", help="A file or folder.")] = None,
    output: options.Output = None,
    by: Annotated[
        str | None, typer.Option(metavar="PERIOD", help="Compare by day, week, month, quarter, year or auto.")
    ] = None,
    chart: Annotated[Path | None, typer.Option(metavar="FILE.svg", help="Draw the top words' rates.")] = None,
    every_word: Annotated[bool, typer.Option("--all", help="Also rank the words of jieba's dictionary.")] = False,
    known: options.Known = None,
    workspace: options.Workspace = None,
    model: options.Model = "auto",
    method: options.Method = None,
    assignments: options.Set = None,
    min_keyness: Annotated[float, typer.Option(min=0, metavar="X", help="Lower it for a longer list.")] = LEAST_KEYNESS,
    min_count: Annotated[int, typer.Option(min=1, metavar="N", help="The fewest new uses.")] = LEAST_RISING_COUNT,
    top: Annotated[int | None, typer.Option(min=1, metavar="N", help="List only the best N of each period.")] = None,
    phrases: options.Phrases = True,
    text_field: options.TextField = None,
    encoding: options.Encoding = None,
    workers: options.Workers = None,
    memory: options.Memory = "2GB",
    cluster: options.Cluster = None,
    work_dir: options.WorkDir = None,
) -> None:
    """Rank the words and phrases that are new or rising: from one corpus to another, or from period to period."""
    from cimiao.atomic import check_output
    from cimiao.discovery.comparing import Corpus, trends_of
    from cimiao.discovery.trends import check_chart
    from cimiao.export.tables import write_tsv, writer_for

    corpora = [
        Corpus(
            [],
            options.files_for([path], output, known, [model, workspace or ""]),
            "standard input" if path == "-" else path,
        )
        for path in ([old] if new is None else [old, new])
    ]
    if output:
        writer_for(output)
    if chart:
        check_chart(chart)
        check_output(chart, [*(file for corpus in corpora for file in corpus.paths), *(known or ())])
    with progress_bar() as progress:
        settings = options.settings_of(locals(), default_dictionary=not every_word)
        trends = trends_of(None if new is None else corpora[0], corpora[-1], settings, by, min_keyness)
    counted = count_of(trends.characters, "character")
    counted += f" by {trends.timeline.unit}" * ("period" in trends.columns)
    counted += f" against {trends.old_characters:,}" * bool(trends.old_characters)
    fresh = int((trends.columns["trend"] == "new").sum())
    listed = f"{fresh:,} new and {len(trends) - fresh:,} rising" if trends else f"nothing: {trends.why_empty}"
    say(f"Compared {counted}, without blanks and reposts; found {listed}.")
    if chart:
        trends.save_chart(chart)
    if output:
        trends.save(output)
    elif not sys.stdout.isatty():
        write_tsv(trends.columns, sys.stdout.buffer)
        sys.stdout.flush()
    elif trends:
        show(trends, top)
