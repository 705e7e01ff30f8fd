"""Hand columns to pandas and Polars, and show them in a notebook. Neither library is needed until it is asked for."""

from html import escape
from typing import Any

from cimiao.export.tables import Table, is_numeric, rows_of

SHOWN = 20
CELL_STYLE = "padding: 0.2em 0.6em; word-break: keep-all"


def to_pandas(table: Table) -> Any:
    import pandas

    return pandas.DataFrame(
        {
            name: column if is_numeric(column) else pandas.Series(column.tolist(), dtype=str)
            for name, column in table.items()
        }
    )


def to_polars(table: Table) -> Any:
    import polars

    return polars.DataFrame(
        [
            polars.Series(name, column) if is_numeric(column) else polars.Series(name, column.tolist(), polars.String)
            for name, column in table.items()
        ]
    )


def html_cell(tag: str, value: Any, numeric: bool) -> str:
    text = f"{value:,}" if numeric and tag == "td" else escape(value)
    return f'<{tag} style="text-align: {"right" if numeric else "left"}; {CELL_STYLE}">{text}</{tag}>'


def html_table(table: Table) -> str:
    """The first rows. The classes keep MathJax from reading dollar signs in the text as formulas."""
    size, numeric = len(next(iter(table.values()))), [is_numeric(column) for column in table.values()]
    rows = rows_of({name: column[:SHOWN] for name, column in table.items()})
    head = "".join(html_cell("th", *pair) for pair in zip(table, numeric, strict=True))
    body = "".join(
        f"<tr>{''.join(html_cell('td', *pair) for pair in zip(row, numeric, strict=True))}</tr>" for row in rows
    )
    return (
        f'<table lang="zh" class="tex2jax_ignore mathjax_ignore"><thead><tr>{head}</tr></thead>'
        f"<tbody>{body}</tbody></table><p>{min(size, SHOWN)} of {size:,} entries</p>"
    )
