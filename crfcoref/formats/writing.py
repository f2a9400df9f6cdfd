"""From documents to a file, a folder or standard output. A file appears whole or not at all."""

from __future__ import annotations

import glob
import gzip
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from io import TextIOWrapper
from itertools import count
from pathlib import Path
from typing import IO

from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats.registry import FORMATS, Format, format_named, format_of
from crfcoref.formats.source import GZIP, STANDARD_STREAM

Render = Callable[[Document, int], str]
"""Gives a document's share of a file, from the document and its number in that file."""
Share = tuple[str, dict[str, str]]
"""A document's id, and what is written for it under each ending."""

_GZIP_LEVEL = 4
_UNSAFE_IN_NAME = re.compile(r'[\x00-\x1f\ud800-\udfff\\:*?"<>|]')


def write(documents: Iterable[Document], path: str | Path, format: str | None = None) -> None:
    """Write documents to a file, or to standard output ("-"), in the format named or told by the path.

    A path that is a folder, or ends with "/", gets a file for each document. brat and PDTB always do.
    """
    chosen = output_format(path, format)
    if chosen.output == "corpus":
        with output_file(Path(path)) as file:
            chosen.function("dump")(documents, file)
        return
    render = partial(chosen.function("render"), with_tokens=True) if chosen.name == "jsonl" else None
    writer = Writer.of(path, chosen, render)
    writer.write(map(writer.share, documents, count(1)))


@dataclass(frozen=True, slots=True)
class Writer:
    """Writes in two steps, so that other processes can take the first: `share`, then `write`."""

    path: Path
    format: Format
    to_folder: bool
    render: Render | None = None
    """In place of the format's own."""

    @classmethod
    def of(cls, path: str | Path, format: Format, render: Render | None = None) -> Writer:
        if format.output == "folder" and Path(path) == STANDARD_STREAM:
            raise InputError(f"{format.name} takes two files for each document. Name a folder with -o.")
        return cls(Path(path), format, format.output == "folder" or is_folder(path), render)

    def share(self, document: Document, number: int) -> Share:
        if self.format.output == "folder":
            return document.id, self.format.function("files")(document)
        content = (self.render or self.format.function("render"))(document, 1 if self.to_folder else number)
        return document.id, {self.format.endings[0]: content}

    def contents(self, shares: Iterable[Share]) -> Iterator[str]:
        """Yield the text of one file that holds all the shares."""
        return self._joined(content for _, files in shares for content in files.values())

    def write(self, shares: Iterable[Share]) -> None:
        if self.to_folder:
            self._write_folder(shares)
        else:
            with output_file(self.path) as file:
                file.writelines(self.contents(shares))

    def _joined(self, contents: Iterable[str]) -> Iterator[str]:
        return self.format.function("join")(contents) if self.format.has("join") else iter(contents)

    def _write_folder(self, shares: Iterable[Share]) -> None:
        path, format = self.path, self.format
        single = format.output == "folder" and format.fits(path) and not path.is_dir()
        folder = path.parent if single else path
        if folder.is_file():
            raise InputError(f"{folder}: this is a file, and a folder is needed")
        with staged(folder) as draft:
            draft.mkdir()
            for number, (id, files) in enumerate(shares):
                if single and number:
                    raise InputError(
                        f"{path}: a {format.name} file holds one document. Name a folder with -o."
                    )
                for ending, content in files.items():
                    file = draft / (path.stem + ending if single else _file_name(id, ending, format))
                    if file.exists():
                        raise InputError(
                            f"two documents would be written to {folder / file.relative_to(draft)}"
                        )
                    file.parent.mkdir(parents=True, exist_ok=True)
                    with _opened(file) as stream:
                        stream.writelines(self._joined([content]))


def output_format(path: str | Path, name: str | None, default: str = "jsonl") -> Format:
    """Return the format that is named, else the one of the path's ending, else `default` if it has none."""
    ending = "" if is_folder(path) else Path(str(path).removesuffix(GZIP)).suffix
    guessed = format_of(Path(path), to_write=True) if ending else FORMATS[default]
    format = format_named(name) if name else guessed
    if format and format.output:
        return format
    written = ", ".join(format.name for format in FORMATS.values() if format.output)
    cause = f"{format.name} is read but not written" if format else f'{path}: no format ends in "{ending}"'
    raise InputError(f"{cause}. Choose one with --to: {written}")


def is_folder(path: str | Path) -> bool:
    return str(path).endswith(("/", os.sep)) or (Path(path) != STANDARD_STREAM and Path(path).is_dir())


@contextmanager
def output_file(path: Path) -> Iterator[IO[str]]:
    """Open a text file that takes the place of `path` only if the block ends without an error."""
    if path == STANDARD_STREAM:
        yield sys.stdout
        sys.stdout.flush()
    elif path.exists() and not path.is_file():
        # A device or a named pipe cannot be replaced.
        with _opened(path) as file:
            yield file
    else:
        with staged(path) as draft, _opened(draft, packed=path.suffix.lower() == GZIP) as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Yield a hidden path beside `path`. What the block puts there is moved into place at its end."""
    target = path.resolve()
    if not target.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist")
    draft = hidden_file(path, f"{os.getpid()}.part")
    try:
        yield draft
        if target.is_dir():
            for file in [file for file in draft.rglob("*") if file.is_file()]:
                place = target / file.relative_to(draft)
                place.parent.mkdir(parents=True, exist_ok=True)
                file.replace(place)
        else:
            draft.replace(target)
    except OSError as error:
        if error.filename == str(draft):
            error.filename = str(path)
        raise
    finally:
        _remove(draft)


def hidden_file(path: Path, ending: str) -> Path:
    """Return a place for work in progress on `path`: in it if it is a folder, else beside it."""
    target = path.resolve()
    return (target if target.is_dir() else target.parent) / f".{target.name[:100]}.{ending}"


def remove_drafts(path: Path) -> None:
    """Remove what `staged` left in a process that was killed."""
    stem = hidden_file(path, "")
    for draft in stem.parent.glob(f"{glob.escape(stem.name)}*.part"):
        if draft.stem.removeprefix(stem.name).isdecimal():
            _remove(draft)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    elif path.exists():
        path.unlink()


@contextmanager
def _opened(path: Path, *, packed: bool = False) -> Iterator[IO[str]]:
    with path.open("wb") as file:
        # With no name or time inside, the same output is the same bytes.
        data = gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) if packed else file
        # JSON may bring half of a surrogate pair. Written as an escape, it is valid JSON again.
        with TextIOWrapper(data, "utf-8", "backslashreplace", newline="") as stream:
            yield stream


def _file_name(id: str, ending: str, format: Format) -> str:
    """Return a relative path for a document, which stays inside the folder whatever its id."""
    parts = [part.lstrip(".") for part in _UNSAFE_IN_NAME.sub("_", id.removesuffix(GZIP)).split("/")]
    name = "/".join(filter(None, parts)) or "document"
    # Rewritten Markdown stays Markdown.
    return name if format.name == "text" and format.fits(Path(name)) else name.removesuffix(".txt") + ending
