"""The running text of XML and HTML trees. A dialect says which elements are skipped and which end a line."""

from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree

from cimiao.corpus.readers.limits import LONGEST_DOCUMENT, MOST_TAGS, whole
from cimiao.corpus.readers.packing import Piece, glue
from cimiao.errors import CimiaoError

Element = Any


class _NothingOutside(etree.Resolver):
    """Turning off `collect_ids`, which lets repeated ids pass, makes lxml fetch the DTD despite `load_dtd=False`."""

    def resolve(self, url: str, public_id: str, context: object) -> object:
        return self.resolve_string("", context)


def parse(blocks: Iterable[str], html: bool = False) -> Element:
    """The root of a document, or None if it is empty. No DTD, file or address that it names is read."""
    parts = whole(blocks, LONGEST_DOCUMENT, "characters")
    if sum(part.count("<") for part in parts) > MOST_TAGS:
        raise CimiaoError(f"has more than the limit of {MOST_TAGS:,} tags; split it")
    data = b"".join(part.encode(errors="replace") for part in parts)
    if not data.strip():
        return None
    options = {"encoding": "utf-8", "remove_comments": True, "remove_pis": True, "no_network": True}
    if html:
        parser = etree.HTMLParser(huge_tree=True, **options)
    else:
        parser = etree.XMLParser(resolve_entities="internal", load_dtd=False, collect_ids=False, **options)
        parser.resolvers.add(_NothingOutside())
    try:
        root = etree.fromstring(data.lstrip() if data.lstrip().startswith(b"<?xml") else data, parser)
    except etree.XMLSyntaxError as error:
        raise CimiaoError(f"not valid {'HTML' if html else 'XML'}: {error.msg}") from None
    for fault in parser.error_log.filter_from_fatals():  # The HTML parser gives up quietly, and drops the rest.
        raise CimiaoError(f"cannot be parsed past line {fault.line}: {fault.message}")
    return root


def tag_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


class Dialect:
    """XML of no known schema: an element stands on its own line unless there is text beside it."""

    def skips(self, element: Element, tag: str) -> bool:
        return False

    def breaks(self, element: Element, tag: str) -> bool:
        parent = element.getparent()
        beside = (element.tail or "") + ("" if parent is None else parent.text or "")
        return tag in ("p", "br") or not beside.strip()

    def place(self, element: Element, tag: str) -> str:
        return f"line {element.sourceline}"

    def opening(self, element: Element, tag: str) -> str:
        return element.text or ""

    def keeps_lines(self, tag: str) -> bool:
        return False


class Html(Dialect):
    _SKIPPED = frozenset("head script style noscript template svg rt rp nav select textarea".split())
    _BLOCKS = frozenset(
        "address article aside blockquote body br button caption center dd details div dl dt figcaption figure footer "
        "form h1 h2 h3 h4 h5 h6 header hr img label legend li main ol p pre section summary table td th tr ul".split()
    )

    def skips(self, element: Element, tag: str) -> bool:
        return tag in self._SKIPPED

    def breaks(self, element: Element, tag: str) -> bool:
        return tag in self._BLOCKS

    def keeps_lines(self, tag: str) -> bool:
        return tag == "pre"


def running_text(root: Element, dialect: Dialect) -> Iterator[Piece]:
    """The text under `root`. Words run across inline tags, and across the line breaks and indents of the source."""
    last, gap = "", ""  # The line's latest text, and the white space seen since.
    for text, place, ends_line in _runs(root, dialect):
        if place:
            yield Piece("", place)
        for index, row in enumerate(text.split("\n")):
            words = row.strip(" \t")
            gap = "\n" if index else gap or (" " if row[:1] in (" ", "\t") else "")
            if words:
                yield Piece((glue(last, words) if gap == "\n" else gap if last else "") + words)
                last, gap = words, " " if row[-1] in " \t" else ""
        if ends_line and last:
            yield Piece("\n")
            last = ""


def _runs(root: Element, dialect: Dialect) -> Iterator[tuple[str, str, bool]]:
    """Each run of text, the place that starts with it, and whether a line ends after it."""
    walk = etree.iterwalk(root, events=("start", "end"), tag=etree.Element)
    verbatim = 0
    for event, element in walk:
        tag = tag_of(element)
        skipped = dialect.skips(element, tag)
        if not skipped and dialect.breaks(element, tag):
            yield "", "", True
        verbatim += dialect.keeps_lines(tag) * (1 if event == "start" else -1)
        if event == "end":
            text, place = element.tail or "", ""
        elif skipped:
            walk.skip_subtree()
            continue
        else:
            text, place = dialect.opening(element, tag), dialect.place(element, tag)
        *ended, text = text.split("\n") if verbatim else [text]
        yield from ((line, place, True) for line in ended)
        yield text, place, False


def html_pieces(blocks: Iterable[str]) -> Iterator[Piece]:
    root = parse(blocks, html=True)
    for top in [] if root is None else [root, *root.itersiblings()]:  # Text after </html> makes a second root.
        yield from running_text(top, Html())
