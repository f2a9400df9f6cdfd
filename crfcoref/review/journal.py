"""A review's file: a header that names the corpus, and then a line of JSON for each thing that was decided.

Lines are only ever added, so a crash can cost at most one that was not yet reported as saved.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path

from crfcoref.crossdoc.formats.linked import with_distinct_ids
from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats import reading
from crfcoref.formats.json.records import Record, ShapeError, expect, optional
from crfcoref.formats.source import ReadOptions, Source
from crfcoref.formats.writing import output_file

VERSION = 2
ENDING = ".review"
LINKS, CHAINS = "links", "chains"
UNDO: Record = {"undo": True}


@dataclass(slots=True)
class Journal:
    path: Path
    corpus: Path
    format: str | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    kind: str = LINKS
    version: int = VERSION
    lines: list[tuple[int, bytes]] = field(default_factory=list)
    """Those after the header when the file was read, with their numbers."""
    saved: int = 0
    """The number of bytes in whole lines."""
    size: int = 0
    """The number of bytes in the file, as this program last left it."""

    def documents(self) -> Iterator[Document]:
        """Yield the corpus as its own file has it."""
        if not self.corpus.exists():
            raise InputError(f"{self.path}: it reviews {self.corpus}, which is missing")
        return with_distinct_ids(reading.read(self.corpus, self.format, self.options))

    def replay(self, apply: Callable[[Record], None]) -> None:
        for number, line in self.lines:
            _parse(self.path, number, line, apply)

    def mismatch(self, cause: str) -> InputError:
        return InputError(f"{self.path}: {self.corpus} {cause}. Restore the file that was reviewed.")

    def append(self, *records: Record) -> None:
        """Return only when the records are on the disk."""
        path = self.path
        if (path.stat().st_size if path.exists() else 0) != self.size:
            raise InputError(f"Not saved: another program has changed {path.name}. Start the review again.")
        if not self.saved or self.version < VERSION:
            self._write_header()
        lines = b"".join(map(_line, records))
        try:
            with path.open("r+b") as file:
                # This drops a line that a crash or a full disk cut short.
                file.truncate(self.saved)
                file.seek(self.saved - 1)
                file.write(lines if file.read(1) == b"\n" else b"\n" + lines)
                file.flush()
                os.fsync(file.fileno())
        finally:
            self.size = path.stat().st_size
        self.saved = self.size

    def _write_header(self) -> None:
        """Paths are relative, so that a review can move with its corpus."""
        home, raw = self.path.resolve().parent, self.options.raw
        corpus, texts = (path and Path(os.path.relpath(path, home)).as_posix() for path in (self.corpus, raw))
        header = {"format": VERSION, "kind": self.kind, "corpus": corpus, "from": self.format}
        header |= {"encoding": self.options.encoding, "raw": texts}
        with output_file(self.path) as file:
            file.write(b"".join([_line(header), *(line for _, line in self.lines)]).decode())
            file.flush()
            os.fsync(file.fileno())
        self.version = VERSION
        self.saved = self.size = self.path.stat().st_size


def read_journal(path: Path) -> Journal:
    content = path.read_bytes()
    lines = content.splitlines(keepends=True)
    if len(lines) > 1 and _is_cut_short(lines[-1]):
        lines.pop()
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if not filled:
        raise InputError(f"{path}:1: the review is empty. Delete it to start again.")
    journal = Journal(path, path, lines=filled[1:], saved=sum(map(len, lines)), size=len(content))
    _parse(path, *filled[0], lambda header: _read_header(header, journal))
    return journal


def kind_of(path: Path) -> str | None:
    """Return what a review is of; None for any other file."""
    return read_journal(path).kind if path.suffix == ENDING and path.is_file() else None


def review_of(corpus: Path) -> Path:
    """Return where a corpus's review is kept, unless the reviewer chooses another file."""
    return corpus if corpus.suffix == ENDING else corpus.resolve().with_name(corpus.resolve().name + ENDING)


def digest(text: str) -> str:
    """Return what a review keeps of a text, to know it again."""
    return blake2b(text.encode(errors="surrogatepass"), digest_size=8).hexdigest()


def _read_header(header: Record, journal: Journal) -> None:
    journal.version = expect(header.get("format"), int)
    if journal.version > VERSION:
        raise InputError(
            f"{journal.path}:1: this release reads reviews up to format {VERSION}. Upgrade crfcoref."
        )
    home, raw = journal.path.resolve().parent, optional(header.get("raw"), str)
    journal.corpus, journal.kind = home / expect(header.get("corpus"), str), header.get("kind", LINKS)
    journal.format = optional(header.get("from"), str)
    encoding = expect(header.get("encoding", "utf-8"), str)
    journal.options = ReadOptions(encoding, raw=home / raw if raw else None)
    if journal.corpus.suffix == ENDING:
        raise ShapeError("its corpus is itself a review")
    if journal.kind not in (LINKS, CHAINS):
        raise ShapeError(f'its kind is neither "{LINKS}" nor "{CHAINS}"')


def _parse(path: Path, number: int, line: bytes, apply: Callable[[Record], None]) -> None:
    try:
        apply(expect(json.loads(line), dict))
    except (RecursionError, ShapeError, ValueError) as error:
        source = Source(path, path.name, ReadOptions())
        raise source.fault(number, f"this is not a line of a review ({error})") from None


def _is_cut_short(line: bytes) -> bool:
    try:
        json.loads(line)
    except (RecursionError, ValueError):
        return not line.endswith(b"\n")
    return False


def _line(record: Record) -> bytes:
    return json.dumps(record).encode() + b"\n"
