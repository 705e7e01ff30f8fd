"""XML, and above all TEI as CBETA and DILA write it: the reading text, cited by printed line."""

import re
from collections.abc import Iterable, Iterator

from cimiao.corpus.readers.markup import Dialect, Element, Html, parse, running_text, tag_of
from cimiao.corpus.readers.packing import MISSING, Piece

_APPARATUS = frozenset("teiHeader facsimile standOff rdg del fw figDesc mulu docNumber rt".split())
_SUPERSEDED = frozenset(["sic", "orig", "abbr"])  # Where a choice offers the editor's reading too.
_BLOCKS = frozenset(
    "ab byline cell closer dateline def div entry figure form head item jhead juan l label lg list note opener p row "
    "salute signed sp speaker stage t text trailer".split()
)
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


def xml_pieces(blocks: Iterable[str]) -> Iterator[Piece]:
    root = parse(blocks)
    if root is None:
        return iter(())
    if "tei-c.org" in root.tag or tag_of(root).lower().startswith("tei"):
        return running_text(root, _Tei(root))
    return running_text(root, Html() if tag_of(root) == "html" else Dialect())


class _Tei(Dialect):
    def __init__(self, root: Element) -> None:
        self.glyphs = {char.get(_XML_ID): _standard_form(char) for char in root.iter("{*}char")}
        self.is_cbeta = any("cbeta.org" in space for space in root.nsmap.values())
        self.edition = next((mark.get("ed") for mark in root.iter("{*}lb", "{*}pb")), None)
        self.page, self.cited = "", False

    def skips(self, element: Element, tag: str) -> bool:
        if tag == "note":  # Notes in the line belong to the old text; the rest are the editor's.
            return not element.get("place", "").startswith(("inline", "interlinear"))
        if tag in _SUPERSEDED:
            return element.getparent() is not None and tag_of(element.getparent()) == "choice"
        return tag in _APPARATUS or (tag == "back" and self.is_cbeta) or "foot" in element.get("place", "")

    def breaks(self, element: Element, tag: str) -> bool:
        if tag == "t":  # A term with its Sanskrit beside it may stand inside a sentence.
            return element.getprevious() is not None
        return tag in _BLOCKS

    def place(self, element: Element, tag: str) -> str:
        number = element.get("n")
        if tag not in ("lb", "pb") or not number or element.get("ed") != self.edition:
            return "" if self.cited else super().place(element, tag)
        self.cited = True
        if tag == "pb":
            self.page = f"page {number}"
            return self.page
        if re.fullmatch(r"\w{4}[a-z]\d\d", number):  # Page, register and line in one: 0848a06.
            return number
        return f"{self.page}, line {number}".removeprefix(", ")

    def opening(self, element: Element, tag: str) -> str:
        text = element.text or ""
        if tag == "g" and (not text or "\ue000" <= text <= "\uf8ff" or text >= "\U000f0000"):
            return self.glyphs.get(element.get("ref", "").lstrip("#")) or text or MISSING
        return {"caesura": "\u3000", "space": "\u3000", "gap": MISSING}.get(tag, text)


def _standard_form(char: Element) -> str:
    """The Unicode character that the header gives for a private-use one, or ""."""
    for kind in ("unicode", "normal_unicode"):
        code = char.findtext(f"{{*}}mapping[@type='{kind}']", "").strip()
        if re.fullmatch(r"U\+(?![Dd][89A-Fa-f]..$)[0-9A-Fa-f]{4,5}", code):
            return chr(int(code[2:], 16))
    for fact in char.iter("{*}charProp"):
        if fact.findtext("{*}localName") == "normalized form":
            return fact.findtext("{*}value", "")
    return ""
