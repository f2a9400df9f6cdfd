"""A review: a journal of decisions about a linked corpus. Reading it gives that corpus as corrected.

The first line names the corpus. Each later one moves references to other entities, or takes back the last
decision that stands. Lines are only ever added, so a crash can cost at most one that was not yet saved.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from crfcoref.crossdoc.formats.linked import Place, place_of, with_distinct_ids
from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats import reading
from crfcoref.formats.json.records import Record, ShapeError, expect, list_of, optional
from crfcoref.formats.source import ReadOptions, Source

VERSION = 1
ENDING = ".review"


@dataclass(frozen=True, slots=True)
class Decision:
    summary: str
    moves: dict[Place, tuple[str, str]]
    """Each reference's entity before and after."""
    settles: str | None = None
    """The difference between reviewers that this decides."""

    def line(self) -> bytes:
        moves = [[*place, *move] for place, move in self.moves.items()]
        return _line({"summary": self.summary, "moves": moves, "settles": self.settles})


def _line(record: Record) -> bytes:
    return json.dumps(record).encode() + b"\n"


UNDO = _line({"undo": True})


@dataclass(slots=True)
class Journal:
    path: Path
    corpus: Path
    format: str | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    decisions: list[Decision] = field(default_factory=list)
    """Those that stand, in order."""
    entities: dict[Place, str] = field(default_factory=dict)
    """The entity of each reference that was ever moved. It holds even if the corpus has taken some in."""
    saved: int = 0
    """The number of bytes in whole lines."""

    def add(self, decision: Decision) -> None:
        self.decisions.append(decision)
        self.entities.update((place, after) for place, (_, after) in decision.moves.items())

    def undo(self) -> None:
        self.entities.update((place, before) for place, (before, _) in self.decisions.pop().moves.items())

    def header(self) -> bytes:
        """Paths are relative, so that a review can move with its corpus."""
        home, raw = self.path.resolve().parent, self.options.raw
        corpus, texts = (path and Path(os.path.relpath(path, home)).as_posix() for path in (self.corpus, raw))
        return _line(
            {
                "format": VERSION,
                "corpus": corpus,
                "from": self.format,
                "encoding": self.options.encoding,
                "raw": texts,
            }
        )

    def documents(self) -> Iterator[Document]:
        """Yield the corpus as corrected."""
        if not self.corpus.exists():
            raise InputError(f"{self.path}: it reviews {self.corpus}, which is missing")
        missing = set(self.entities)
        for document in with_distinct_ids(reading.read(self.corpus, self.format, self.options)):
            chains = []
            for chain in document.chains:
                missing.discard(place := place_of(document, chain))
                moved = place in self.entities and chain.entity is not None
                chains.append(replace(chain, entity=self.entities[place]) if moved else chain)
            yield document if chains == document.chains else replace(document, chains=chains)
        for id, start, end in sorted(missing):
            raise InputError(
                f'{self.path}: {self.corpus} no longer has a chain at {start} to {end} of "{id}". '
                "Restore the file that was reviewed."
            )


def read_journal(path: Path) -> Journal:
    source = Source(path, path.name, ReadOptions())
    journal, saved = None, 0
    for number, line in enumerate(path.read_bytes().splitlines(keepends=True), 1):
        try:
            if line.strip():
                record = expect(json.loads(line), dict)
                journal = _follow(journal, record) if journal else _open(record, source)
        except (RecursionError, ShapeError, ValueError) as error:
            if journal and not line.endswith(b"\n"):
                break  # A crash cut this line short, before it was reported as saved.
            raise source.fault(number, f"this is not a line of a review ({error})") from None
        saved += len(line)
    if journal is None:
        raise source.fault(1, "the review is empty. Delete it to start again.")
    journal.saved = saved
    return journal


def _open(header: Record, source: Source) -> Journal:
    if expect(header.get("format"), int) > VERSION:
        raise source.fault(1, f"this release reads reviews up to format {VERSION}. Upgrade crfcoref.")
    home, raw = source.path.resolve().parent, optional(header.get("raw"), str)
    options = ReadOptions(expect(header.get("encoding", "utf-8"), str), raw=home / raw if raw else None)
    corpus = home / expect(header.get("corpus"), str)
    if corpus.suffix == ENDING:
        raise ShapeError("its corpus is itself a review")
    return Journal(source.path, corpus, optional(header.get("from"), str), options)


def _follow(journal: Journal, record: Record) -> Journal:
    if record.get("undo"):
        if not journal.decisions:
            raise ShapeError("there is nothing to undo")
        journal.undo()
        return journal
    moves = {
        (expect(id, str), expect(start, int), expect(end, int)): (expect(before, str), expect(after, str))
        for id, start, end, before, after in list_of(record.get("moves"), list)
    }
    summary, settles = expect(record.get("summary"), str), optional(record.get("settles"), str)
    journal.add(Decision(summary, moves, settles))
    return journal


def read(source: Source) -> Iterator[Document]:
    return read_journal(source.path).documents()


def review_of(corpus: Path) -> Path:
    """Return where a corpus's review is kept, unless the reviewer chooses another file."""
    return corpus if corpus.suffix == ENDING else corpus.resolve().with_name(corpus.resolve().name + ENDING)


def read_reviewed(
    corpus: Path, format: str | None = None, options: ReadOptions | None = None
) -> Iterator[Document]:
    """Yield a linked corpus, with the decisions of the review beside it if there is one."""
    if review_of(corpus).is_file():
        return read_journal(review_of(corpus)).documents()
    return reading.read(corpus, format, options)
