"""An input file: its lines, and errors that point into it."""

from __future__ import annotations

import codecs
import gzip
import re
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from io import TextIOWrapper
from pathlib import Path, PurePosixPath
from typing import IO, Any

from crfcoref.document import Document
from crfcoref.errors import InputError, suggestion
from crfcoref.formats.kinds import kind_of
from crfcoref.limits import LARGEST_UNPACKED, LONGEST_DOCUMENT, LONGEST_LINE, TOO_LARGE, TOO_LONG
from crfcoref.outputs import guard
from crfcoref.outputs.drafts import naming
from crfcoref.workload import WORKLOAD

STANDARD_STREAM = guard.STANDARD_STREAM
GZIP = ".gz"

Line = tuple[int, str]
"""A line's number, from 1, and its text."""
Attempt = Callable[[], Document]
"""Parses one document of a file. Its failure does not stop the reading of the others."""

_HEAD_BYTES = 4096
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True, slots=True)
class ReadOptions:
    encoding: str = "utf-8"
    text_field: str = "text"
    id_field: str = "id"
    foreign_fields: bool = False
    """Take a JSON field that has an annotation's name but another shape for the user's own."""
    raw: Path | None = None
    """The raw text of a PDTB pipe file, or a folder of such texts."""
    texts: Mapping[str, str] = field(default_factory=dict, compare=False)
    """By id, the texts for lines of JSON that hold only annotations."""
    done_only: bool = False
    """Of a review of chains, take only the documents that are marked as done."""
    text_advice: str = "Name one with --text-field"
    """What to do about a table that lacks the column `text_field`."""

    def no_text_among(self, columns: list[str]) -> str:
        return (
            f'no column "{self.text_field}".{suggestion(self.text_field, columns)} {self.text_advice}; '
            f"the table has: {', '.join(columns)[:200]}"
        )

    def codec(self) -> str:
        try:
            "".encode(self.encoding)
        except LookupError:
            raise InputError(f'there is no encoding named "{self.encoding}"') from None
        return "utf-8-sig" if codecs.lookup(self.encoding).name == "utf-8" else self.encoding


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    name: str
    """The path as the user gave it or, in a folder, the path within that folder."""
    options: ReadOptions
    document: str | None = None
    """The id of the document that is being read, where the file holds several."""

    def __str__(self) -> str:
        return "<stdin>" if self.path == STANDARD_STREAM else str(self.path)

    def fault(self, line: int, cause: str) -> InputError:
        document = "" if self.document is None else f' [document "{self.document}"]'
        return InputError(f"{self}:{line}: {cause}{document}")

    def within(self, document: str) -> Source:
        return Source(self.path, self.name, self.options, document)

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name.removesuffix(GZIP)).stem

    def companion(self, path: Path) -> Source:
        """Return another file that this one cannot be read without."""
        if not path.is_file():
            raise InputError(f"{self}: it needs {path}, which is missing")
        return replace(self, path=path)

    def text(self) -> str:
        with self._opened() as stream:
            text = stream.read(LONGEST_DOCUMENT + 1)
        if len(text) > LONGEST_DOCUMENT:
            raise InputError(f"{self}: {TOO_LONG}")
        self.check(1, text)
        return text

    def data(self) -> bytes:
        with self.binary() as file:
            data = file.read(LARGEST_UNPACKED + 1)
        if len(data) > LARGEST_UNPACKED:
            raise InputError(f"{self}: {TOO_LARGE}")
        return data

    def decoded(self, data: bytes, line: int = 1) -> str:
        self._check_kind(data[:_HEAD_BYTES])
        try:
            text = data.decode(self.options.codec(), "surrogateescape")
        except UnicodeError:
            raise self.fault(line, self._other_encoding()) from None
        self.check(line, text)
        return text

    def lines(self) -> Iterator[Line]:
        """Yield every line without its line ending."""
        return ((number, line.rstrip("\r\n")) for number, line in self._decoded())

    def filled_lines(self) -> Iterator[Line]:
        return (line for line in self.lines() if line[1].strip())

    def blocks(self) -> Iterator[list[Line]]:
        """Yield the runs of lines between blank ones, without the space around each line."""
        block: list[Line] = []
        for number, line in self._decoded():
            if line := line.strip(" \t\r\n"):
                block.append((number, line))
            elif block:
                yield block
                block = []
        if block:
            yield block

    def table(self, required: tuple[str, ...]) -> Iterator[tuple[int, dict[str, str]]]:
        """Yield the rows of a tab-separated file under the names in its header."""
        lines = self.filled_lines()
        number, header = next(lines, (0, "\t".join(required)))
        names = [name.strip() for name in header.strip().split("\t")]
        if missing := [name for name in required if name not in names]:
            raise self.fault(number, f'the header has no tab-separated column "{missing[0]}"')
        for number, line in lines:
            cells = line.split("\t")
            if len(cells) < len(names) or "".join(cells[len(names) :]).strip():
                raise self.fault(number, f"the row has {len(cells)} columns, and the header {len(names)}")
            yield number, dict(zip(names, cells, strict=False))

    def integer(self, line: int, value: str, meaning: str) -> int:
        if not value.strip().isdecimal() or len(value) > 100:
            raise self.fault(line, f'{meaning} should be a number, not "{value}"')
        return int(value)

    def check(self, line: int, text: str) -> None:
        """Refuse text, starting at that line, that holds bytes of another encoding."""
        if "\0" in text and (encoding := _wide_encoding(text)):
            raise self.fault(line, f"this looks like {encoding} text. Add --encoding {encoding}.")
        if not text.isascii() and (found := _UNDECODED.search(text)):
            raise self.fault(line + text.count("\n", 0, found.start()), self._other_encoding())

    def unchecked_lines(self) -> Iterator[Line]:
        """Yield the lines with their endings, for a reader that will `check` each of its records."""
        with self._opened() as stream:
            for number, line in enumerate(iter(lambda: stream.readline(LONGEST_LINE + 1), ""), 1):
                if len(line) > LONGEST_LINE:
                    raise self.fault(number, f"the line is over the limit of {LONGEST_LINE:,} characters")
                yield number, line

    def _decoded(self) -> Iterator[Line]:
        for line in self.unchecked_lines():
            self.check(*line)
            yield line

    def _other_encoding(self) -> str:
        return (
            f"this is not {self.options.encoding} text. "
            "Name the file's encoding with --encoding, such as cp1252 or utf-16."
        )

    def _check_kind(self, head: bytes) -> None:
        if kind := kind_of(head, self.path):
            raise InputError(f"{self}: this is {kind}")

    @contextmanager
    def binary(self) -> Iterator[Any]:
        """Open the file's bytes, unpacked."""
        piped = self.path == STANDARD_STREAM
        guard.current().read(self.path)
        with (
            naming(self.path),
            open(sys.stdin.fileno() if piped else self.path, "rb", closefd=not piped) as file,
            WORKLOAD.reading(self.path, file),
        ):
            try:
                yield gzip.GzipFile(fileobj=file) if self.path.suffix.lower() == GZIP else file
            except (EOFError, gzip.BadGzipFile, zlib.error) as error:
                raise InputError(f"{self}: the gzip file is damaged or cut short: {error}") from None

    @contextmanager
    def _opened(self) -> Iterator[IO[str]]:
        with self.binary() as data:
            self._check_kind(data.peek(_HEAD_BYTES))
            try:
                yield TextIOWrapper(data, self.options.codec(), "surrogateescape", newline="")
            except UnicodeError:
                raise InputError(f"{self}: {self._other_encoding()}") from None


def _wide_encoding(text: str) -> str | None:
    """Name the cause of many zero bytes. UTF-16 or UTF-32 may be valid UTF-8, and pass for a text."""
    even, odd = text[::2].count("\0"), text[1::2].count("\0")
    if even + odd < max(2, len(text) / 20):
        return None
    if text.startswith(("\udcff\udcfe", "\udcfe\udcff")) and text[2:4] != "\0\0":
        return "utf-16"
    if min(even, odd) * 4 < max(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    if text.count("\0\0\0") * 8 > len(text) and "\0" * 8 not in text:
        return "utf-32-be" if text[0] == "\0" else "utf-32-le"
    return None
