"""A user's decisions about words, in one SQLite file. Each is on the disk before the call that makes it returns."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Self

from cimiao.corpus.characters import fold
from cimiao.errors import CimiaoError
from cimiao.settings import PathName

FORMAT = 1
SQLITE = b"SQLite format 3\0"
APPLICATION = b"CiMi"  # SQLite keeps it at byte 68 of the file.
ACCEPTED, REJECTED, OPEN = "accepted", "rejected", "open"
TAGS = ("person", "place", "office", "term")
LONGEST_WORD = 200
STEPS_KEPT = 1000
PATIENCE = 5  # Seconds to wait for another process that is writing.

# A key is the folded word, so one decision covers every spelling. A step is one call of `decide`: `history` holds
# what it overwrote. `revision` rises with every change.
SCHEMA = f"""
    CREATE TABLE decisions (
        key TEXT PRIMARY KEY, word TEXT NOT NULL, status TEXT NOT NULL CHECK (status IN ('accepted', 'rejected')),
        tag TEXT NOT NULL, count INTEGER NOT NULL, corrects TEXT NOT NULL
    ) WITHOUT ROWID;
    CREATE TABLE history (
        step INTEGER NOT NULL, key TEXT NOT NULL, word TEXT NOT NULL, status TEXT NOT NULL,
        tag TEXT NOT NULL, count INTEGER NOT NULL, corrects TEXT NOT NULL
    );
    CREATE INDEX steps ON history (step);
    CREATE TABLE revision (number INTEGER NOT NULL);
    INSERT INTO revision VALUES (0);
    PRAGMA application_id = {int.from_bytes(APPLICATION)};
    PRAGMA user_version = {FORMAT};
"""
FIELDS = "word, status, tag, count, corrects"


class Decision(NamedTuple):
    word: str
    status: str  # ACCEPTED or REJECTED. Deciding on OPEN withdraws a decision.
    tag: str = ""  # One of TAGS, or none.
    count: int = 0  # type: ignore[assignment]  # Its uses in the corpus when it was decided.
    corrects: str = ""  # The listed string whose boundaries were moved to give this word.


def is_workspace(path: PathName) -> bool:
    """Whether the file says that it is one. A pipe is not read."""
    try:
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as stream:
            header = stream.read(72)
    except OSError:
        return False
    return header.startswith(SQLITE) and header[68:] == APPLICATION


def check(decision: Decision) -> None:
    word = decision.word
    if (
        not 0 < len(word) <= LONGEST_WORD
        or word != word.strip()
        or any(c < " " or "\ud800" <= c < "\ue000" for c in word)
    ):
        raise CimiaoError(f"{word[:20]!r} is no word: one is a line of up to {LONGEST_WORD} characters")
    if decision.status not in (ACCEPTED, REJECTED, OPEN):
        raise CimiaoError(f"a status is {ACCEPTED}, {REJECTED} or {OPEN}, not {decision.status[:20]!r}")
    if decision.tag not in ("", *TAGS):
        raise CimiaoError(f"a tag is one of {', '.join(TAGS)}, not {decision.tag[:20]!r}")


def keys_of(words: Sequence[str]) -> list[str]:
    return fold("\n".join(words)).split("\n") if words else []


class Workspace:
    """Threads may share one, and several processes may have the same file open."""

    def __init__(self, path: PathName, create: bool = False) -> None:
        self.path, self._lock = Path(path), threading.RLock()
        fresh = not self.path.exists() or (self.path.is_file() and not self.path.stat().st_size)
        if fresh and not create:
            raise CimiaoError(f"{path}: no such workspace; `cimiao review` makes one")
        if fresh and not self.path.parent.is_dir():
            raise CimiaoError(f"{path}: cannot be written: there is no folder {self.path.parent}")
        if not fresh and not is_workspace(path):
            raise CimiaoError(f"{path}: is no cimiao workspace, or cannot be read")
        with self._guarded():
            self._database = sqlite3.connect(
                self.path.absolute(), PATIENCE, isolation_level=None, check_same_thread=False
            )
            try:
                self._open(fresh)
            except BaseException:
                self.close()
                raise

    def _open(self, fresh: bool) -> None:
        self._database.execute("PRAGMA trusted_schema = OFF")
        if fresh:
            self._database.executescript(f"BEGIN IMMEDIATE; {SCHEMA} COMMIT;")
        [found] = self._database.execute("PRAGMA user_version").fetchone()
        if found != FORMAT:
            raise CimiaoError(f"{self.path}: has workspace format {found}, and this cimiao reads format {FORMAT}")
        if (verdict := self._database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict.splitlines()[-1])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.Error as error:
            # SQLite reports a missing table as an operational error too, under its most general code.
            passing = isinstance(error, sqlite3.OperationalError) and getattr(error, "sqlite_errorcode", 1) != 1
            raise CimiaoError(f"{self.path}: {'cannot be used' if passing else 'is damaged'}: {error}") from error

    @contextmanager
    def _changing(self) -> Iterator[sqlite3.Connection]:
        with self._guarded(), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield self._database
            self._database.execute("UPDATE revision SET number = number + 1")

    def _select(self, condition: str, *values: object) -> list[Decision]:
        with self._guarded():
            query = f"SELECT {FIELDS} FROM decisions WHERE {condition} ORDER BY count DESC, word"
            return list(map(Decision._make, self._database.execute(query, values)))

    def decisions(self) -> list[Decision]:
        """The most frequent first."""
        return self._select("1")

    def accepted(self) -> list[Decision]:
        return self._select("status = ?", ACCEPTED)

    def rejected(self) -> list[Decision]:
        return self._select("status = ?", REJECTED)

    @property
    def revision(self) -> int:
        """It rises by one with each change, whichever process makes it."""
        with self._guarded():
            return self._database.execute("SELECT max(number) FROM revision").fetchone()[0] or 0

    def decide(self, decisions: Iterable[Decision]) -> None:
        """Save them all or none, as one step that `undo` takes back."""
        listed = list(decisions)
        for decision in listed:
            check(decision)
        keyed = dict(zip(keys_of([decision.word for decision in listed]), listed, strict=True))
        if not keyed:
            return
        with self._changing() as database:
            [step] = database.execute("SELECT coalesce(max(step), 0) + 1 FROM history").fetchone()
            database.executemany(
                f"""INSERT INTO history SELECT :step, :key, coalesce(word, :word), coalesce(status, '{OPEN}'),
                    coalesce(tag, ''), coalesce(count, 0), coalesce(corrects, '')
                    FROM (SELECT 1) LEFT JOIN decisions ON key = :key""",
                ({"step": step, "key": key, "word": decision.word} for key, decision in keyed.items()),
            )
            database.execute("DELETE FROM history WHERE step <= ?", (step - STEPS_KEPT,))
            self._put(keyed)

    def undo(self) -> list[Decision]:
        """Take back the last step, even one of an earlier run. Returns its words as they now stand."""
        last = "FROM history WHERE step = (SELECT max(step) FROM history)"
        with self._changing() as database:
            rows = database.execute(f"SELECT key, {FIELDS} {last} ORDER BY rowid")
            keyed = {key: Decision(*fields) for key, *fields in rows}
            database.execute(f"DELETE {last}")
            self._put(keyed)
        return list(keyed.values())

    def _put(self, keyed: dict[str, Decision]) -> None:
        withdrawn = ((key,) for key, decision in keyed.items() if decision.status == OPEN)
        made = ((key, *decision) for key, decision in keyed.items() if decision.status != OPEN)
        self._database.executemany("DELETE FROM decisions WHERE key = ?", withdrawn)
        self._database.executemany("REPLACE INTO decisions VALUES (?, ?, ?, ?, ?, ?)", made)
