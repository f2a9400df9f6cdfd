"""An input file: its lines, and errors that point into it."""

from __future__ import annotations

import codecs
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from crfcoref.errors import InputError

STANDARD_STREAM = Path("-")

Line = tuple[int, str]
"""A line's number, from 1, and its text."""


@dataclass(frozen=True, slots=True)
class ReadOptions:
    encoding: str = "utf-8"
    text_field: str = "text"
    id_field: str = "id"
    foreign_fields: bool = False
    """Take a JSON field that has an annotation's name but another shape for the user's own."""
    raw: Path | None = None
    """The raw text of a PDTB pipe file, or a folder of such texts."""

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

    def __str__(self) -> str:
        return "<stdin>" if self.path == STANDARD_STREAM else str(self.path)

    def fault(self, line: int, cause: str) -> InputError:
        return InputError(f"{self}:{line}: {cause}")

    def companion(self, path: Path) -> Source:
        """Return another file that this one cannot be read without."""
        if not path.is_file():
            raise InputError(f"{self}: it needs {path}, which is missing")
        return replace(self, path=path)

    def text(self) -> str:
        return "".join(line for _, line in self._decoded())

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
        if not value.strip().isdecimal():
            raise self.fault(line, f'{meaning} should be a number, not "{value}"')
        return int(value)

    def _decoded(self) -> Iterator[Line]:
        piped = self.path == STANDARD_STREAM
        file = sys.stdin.fileno() if piped else self.path
        number = 0
        with open(file, encoding=self.options.codec(), newline="", closefd=not piped) as stream:
            try:
                for number, line in enumerate(stream, 1):
                    yield number, line
            except UnicodeError as error:
                # Bytes are decoded a chunk ahead of the last line that was yielded.
                ahead = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
                raise self.fault(
                    number + 1 + ahead.count(b"\n"),
                    f"this is not {self.options.encoding} text. "
                    "Name the file's encoding with --encoding, such as cp1252 or utf-16.",
                ) from None
