"""Everything that the review page can ask or do. It is for one thread."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cimiao.corpus.readers import file_stamp, list_files
from cimiao.discovery.evidence import MOST_CHARACTERS, Evidence, Inquiry, checked, concordance_of
from cimiao.discovery.listing import findings_of
from cimiao.discovery.survey import surveying
from cimiao.errors import CimiaoError
from cimiao.index.concordance import LIKELY, Line
from cimiao.lexicon.dictionary import dictionary
from cimiao.lexicon.keys import Offsets, Spans
from cimiao.review.sheet import Query, Row, Sheet
from cimiao.review.workspace import ACCEPTED, OPEN, REJECTED, Decision, Workspace
from cimiao.segmenting.segmenter import Segmenter
from cimiao.settings import PathName, Settings

MOST_BYTES = 500_000_000  # Files of more are refused unread.
LONGEST_CUT = 20_000
PAGE, LINES = 100, 40
VIEWS_KEPT = 8
LINE_ORDERS = ("uses", "text", "left", "right")


class Page(NamedTuple):
    total: int
    undecided: int
    rows: list[Row]


class Detail(NamedTuple):
    row: Row
    known: bool  # It is in the default dictionary.
    evidence: Evidence
    spread: list[int]  # Its occurrences in each of the corpus's bars.
    statuses: dict[str, str]  # Of its rivals.


class Lines(NamedTuple):
    total: int
    lines: list[Line]


class Change(NamedTuple):
    count: int  # type: ignore[assignment]
    rows: list[Row]  # The first few of the changed words, as they now stand.
    totals: dict[str, int]


class Cuts(NamedTuple):
    before: list[str]
    after: list[str]


def too_large(size: str, limit: str) -> CimiaoError:
    advice = "review a part of it: the same workspace serves every part"
    return CimiaoError(f"the corpus has {size}, and review holds at most {limit} in memory; {advice}")


def open_desk(strings: Sequence[str], paths: Sequence[PathName], settings: Settings, workspace: Workspace) -> "Desk":
    """The list is made without the workspace's words, so that it stays the same from one sitting to the next."""
    files = [name for name in list_files(paths) if not (Path(name).is_file() and workspace.path.samefile(name))]
    if (size := sum(file_stamp(name)[0] for name in files)) > MOST_BYTES:
        raise too_large(f"{size // 10**6:,} MB", f"{MOST_BYTES // 10**6:,} MB")
    with surveying(strings, files, settings) as survey:
        if (size := sum(survey.sizes)) <= MOST_CHARACTERS:
            inquiry = Inquiry(findings_of(survey), concordance_of(survey))
    if size > MOST_CHARACTERS:  # Only now, or the survey would keep its folder to resume from.
        raise too_large(f"{size:,} characters", f"{MOST_CHARACTERS:,}")
    if not size:
        raise CimiaoError(f"{', '.join(map(str, paths[:3]))}: empty: there is no text to review")
    shares: Counter[str] = Counter()
    for model, characters in zip(survey.models, survey.sizes, strict=True):
        shares[model] += characters
    return Desk(inquiry, workspace, survey.job.models[shares.most_common(1)[0][0]])


class Desk:
    def __init__(self, inquiry: Inquiry, workspace: Workspace, model: PathName) -> None:
        self.inquiry, self.workspace, self.model = inquiry, workspace, model
        self.bars = inquiry.corpus.bars()
        self._sheet, self._revision = Sheet(inquiry), -1
        self._views: dict[Query, Offsets] = {}
        self._plain = self._steered = Segmenter(model)
        self._steered_at = -1

    @property
    def sheet(self) -> Sheet:
        """With whatever another process has decided meanwhile."""
        if (revision := self.workspace.revision) != self._revision:
            self._sheet.clear()
            self._sheet.mark(self.workspace.decisions())
            self._revision = revision
        return self._sheet

    def page(self, query: Query, offset: int = 0) -> Page:
        """Later pages follow the first, so that deciding on words that a filter then hides makes none be skipped."""
        sheet, rows = self.sheet, self._views.pop(query, None)
        if rows is None or not offset:
            rows = sheet.select(query)
        self._views = dict([*self._views.items(), (query, rows)][-VIEWS_KEPT:])
        undecided = int(np.count_nonzero(sheet.columns["status"][rows] == 0))
        return Page(len(rows), undecided, sheet.take(rows[offset : offset + PAGE]))

    def rows(self, words: Sequence[str]) -> list[Row]:
        """A string that is neither listed nor decided gets the number of its occurrences as its count."""
        return [
            row or Row(word, None, len(self.inquiry.corpus.find(word).starts), "own")
            for word, row in zip(words, self.sheet.find(list(words)), strict=True)
        ]

    def detail(self, word: str) -> Detail:
        occurrences = self.inquiry.corpus.find(word := checked(word))
        [row], evidence = self.rows([word]), self.inquiry.evidence(word, occurrences)
        if (row.kind, row.status) == ("own", OPEN) and evidence.spellings:
            row = row._replace(word=evidence.spellings[0].text)
        spread = np.bincount(occurrences.bar_numbers(self.bars), minlength=len(self.bars.starts))
        rivals = [rival.word for rival in evidence.longer + evidence.shorter]
        statuses = {word: found.status for word, found in zip(rivals, self.sheet.find(rivals), strict=True) if found}
        known = bool(dictionary().find(Spans.of_words([word]).keys())[0] >= 0)
        return Detail(row, known, evidence, spread.tolist(), statuses)

    def lines(
        self, word: str, order: str = "uses", offset: int = 0, left: str = "", right: str = "", bar: int = -1
    ) -> Lines:
        """A page of the concordance: if asked, only the lines with one neighbour, or those in one bar of the chart."""
        if order not in LINE_ORDERS:
            raise CimiaoError(f"order is one of {', '.join(LINE_ORDERS)}")
        occurrences, phrase = self.inquiry.corpus.find(word := checked(word)), self.inquiry.is_phrase(word)
        for side, neighbour in (("left", left), ("right", right)):
            if neighbour:
                occurrences = occurrences.next_to(side, neighbour[0])
        if bar >= 0:
            occurrences = occurrences.take(occurrences.bar_numbers(self.bars) == bar)
        if order == "uses":
            occurrences = occurrences.take(np.argsort(occurrences.word_chances(phrase) <= LIKELY, kind="stable"))
        elif order != "text":
            occurrences = occurrences.sorted_by(order)
        return Lines(len(occurrences.starts), occurrences.take(slice(offset, offset + LINES)).lines(phrase))

    def decide(self, words: Sequence[str], status: str, tag: str | None = None) -> Change:
        """With no `tag`, an accepted word keeps the one that it has."""
        if len(words) > PAGE and self.sheet.find(list(words)).count(None) > PAGE:
            raise CimiaoError(f"one step takes at most {PAGE} words that are not in the list")
        return self._decide(self.rows([checked(word) for word in words]), status, tag)

    def decide_all(self, query: Query, status: str, tag: str | None = None) -> Change:
        """Every match that is still undecided."""
        rows = self.sheet.take(self.sheet.select(query))
        return self._decide([row for row in rows if row.status == OPEN], status, tag)

    def _decide(self, rows: list[Row], status: str, tag: str | None) -> Change:
        def tag_of(row: Row) -> str:
            return "" if status != ACCEPTED else row.tag if tag is None else tag

        return self._save([Decision(row.word, status, tag_of(row), row.count) for row in rows])

    def correct(self, word: str, corrected: str) -> Change:
        """Accept `corrected` and reject `word`, in one step."""
        wrong, right = self.rows([checked(word), checked(corrected)])
        accepted = Decision(right.word, ACCEPTED, right.tag or wrong.tag, right.count, wrong.word)
        if wrong.word == right.word:
            return self._save([accepted._replace(corrects="")])
        return self._save([accepted, Decision(wrong.word, REJECTED, "", wrong.count)])

    def _save(self, decisions: list[Decision]) -> Change:
        self.workspace.decide(decisions)
        return self._changed(decisions, steps=bool(decisions))

    def undo(self) -> Change:
        return self._changed(self.workspace.undo(), steps=1)

    def _changed(self, decisions: list[Decision], steps: int) -> Change:
        self._sheet.mark(decisions)
        self._revision += steps  # If another process has been at work too, this falls short and `sheet` reloads.
        return Change(len(decisions), self.rows([row.word for row in decisions[:PAGE]]), self.sheet.totals())

    def cut(self, text: str) -> Cuts:
        """The tokens of `text` without the decisions, and with them."""
        if len(text) > LONGEST_CUT:
            raise CimiaoError(f"the box takes {LONGEST_CUT:,} characters; cut more with cimiao segment --workspace")
        if (revision := self.workspace.revision) != self._steered_at:
            self._steered = Segmenter(self.model)
            self._steered.load_workspace(self.workspace.path)
            self._steered_at = revision
        return Cuts(self._plain.cut(text), self._steered.cut(text))
