"""Markdown as plain text, with every line where it stood in the source."""

import re
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from cimiao.corpus.readers.limits import LONGEST_MARKDOWN, whole

_FRONT_MATTER = re.compile(r"\A---\n[\w-]+:.*?\n(?:---|\.\.\.)$", re.DOTALL | re.MULTILINE | re.ASCII)
_PARSER = MarkdownIt("js-default", {"html": True})


def markdown_text(blocks: Iterable[str]) -> str:
    source = "".join(whole(blocks, LONGEST_MARKDOWN, "characters"))
    source = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), source)
    lines: list[list[str]] = [[] for _ in range(source.count("\n") + 1)]
    for token in _PARSER.parse(source):
        if token.map and token.content:
            first = token.map[0] + (token.type == "fence")
            for number, line in enumerate(_text_of(token).split("\n"), first):
                if line:
                    lines[min(number, token.map[1] - 1, len(lines) - 1)].append(line)
    return "\n".join(map("\t".join, lines))  # The cells of a table's row share a line.


def _text_of(token: Token) -> str:
    if token.type == "html_block":
        from cimiao.corpus.readers.markup import html_pieces

        return "".join(piece.text for piece in html_pieces([token.content]))
    return "".join(_inline(token.children)) if token.children else token.content


def _inline(tokens: list[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type in ("softbreak", "hardbreak"):
            yield "\n"
        elif token.type == "image" or (token.type == "html_inline" and token.content.startswith("<br")):
            yield " "
        elif token.type != "html_inline":
            yield token.content
