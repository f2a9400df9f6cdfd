"""From documents to a file, a folder or standard output. A file appears whole or not at all."""

from __future__ import annotations

import gzip
import hashlib
import logging
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from io import TextIOWrapper
from itertools import count
from pathlib import Path
from typing import IO, cast

from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats.registry import FORMATS, Format, format_named, format_of
from crfcoref.formats.source import GZIP, STANDARD_STREAM
from crfcoref.outputs import guard
from crfcoref.outputs.drafts import naming, staged

log = logging.getLogger(__name__)

Render = Callable[[Document, int], str]
"""Gives a document's share of a file, from the document and its number in that file."""
Share = tuple[str, dict[str, str]]
"""A document's id, and what is written for it under each ending."""

_GZIP_LEVEL = 4
_LONGEST_NAME, _LONGEST_PATH = 240, 700
"""In bytes, with room for an ending and a number."""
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
    render = (
        partial(chosen.function("render"), with_tokens=True) if chosen.name in ("jsonl", "parquet") else None
    )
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
        if self.format.has("annex"):
            content += self.format.function("annex")(document)
        return document.id, {self.format.endings[0]: content}

    def contents(self, shares: Iterable[Share]) -> Iterator[str]:
        """Yield the text of one file that holds all the shares."""
        return self._joined(_contents(shares))

    def write(self, shares: Iterable[Share]) -> None:
        if self.to_folder:
            self._write_folder(shares)
        else:
            with output_file(self.path) as file:
                self._put(_contents(shares), file)

    def _put(self, contents: Iterable[str], file: IO[str]) -> None:
        if self.format.has("pack"):
            self.format.function("pack")(contents, cast(TextIOWrapper, file).buffer)
        else:
            file.writelines(self._joined(contents))

    def _joined(self, contents: Iterable[str]) -> Iterator[str]:
        return self.format.function("join")(contents) if self.format.has("join") else iter(contents)

    def _write_folder(self, shares: Iterable[Share]) -> None:
        path, format, keeper = self.path, self.format, guard.current()
        single = format.output == "folder" and format.fits(path) and not path.is_dir()
        folder = path.parent if single else path
        if folder.is_file():
            raise InputError(f"{folder}: this is a file, and a folder is needed")
        with staged(folder) as draft:
            draft.mkdir()
            repeats: Counter[str] = Counter()
            for number, (id, files) in enumerate(shares):
                if single and number:
                    raise InputError(
                        f"{path}: a {format.name} file holds one document. Name a folder with -o."
                    )
                names = [path.stem + e for e in files] if single else self._names(id, files, draft, repeats)
                for name, (ending, content) in zip(names, files.items(), strict=True):
                    file, place = draft / name, folder / name
                    file.parent.mkdir(parents=True, exist_ok=True)
                    with _opened(file) as stream:
                        self._put([content], stream)
                    if single and place == path:
                        keeper.admit_named(file, place)
                    elif not keeper.admit(file, place, shared=len(files) > 1 and ending == ".txt"):
                        file.unlink()

    def _names(self, id: str, endings: Iterable[str], draft: Path, repeats: Counter[str]) -> list[str]:
        """Return a document's files. It gets a number if another has taken their names."""
        stem, own = _stem(id, self.format)
        while True:
            repeats[stem + own] += 1
            suffix = f"~{repeats[stem + own]}" if repeats[stem + own] > 1 else ""
            names = [stem + suffix + (own or ending) for ending in endings]
            if not any((draft / name).exists() for name in names):
                break
        if suffix:
            log.warning('"%s" is written as %s, as another document has its name', id, names[0])
        return names


def _contents(shares: Iterable[Share]) -> Iterator[str]:
    return (content for _, files in shares for content in files.values())


def output_format(path: str | Path, name: str | None, default: str = "jsonl") -> Format:
    """Return the format that is named, else the one of the path's ending, else `default` if it has none."""
    ending = "" if is_folder(path) else Path(str(path).removesuffix(GZIP)).suffix
    guessed = format_of(Path(path), to_write=True) if ending else FORMATS[default]
    format = format_named(name) if name else guessed
    if format and format.output:
        # The viewer's page needs none of what reading a page does.
        if not format.prose and (lack := format.lack()):
            raise InputError(f"{path}: {lack}")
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
        with naming(Path("<stdout>")):
            yield sys.stdout
            sys.stdout.flush()
    elif path.exists() and not path.is_file():
        # A device or a named pipe cannot be replaced.
        with naming(path), _opened(path) as file:
            yield file
    else:
        with staged(path) as draft:
            with _opened(draft, packed=path.suffix.lower() == GZIP) as file:
                yield file
            guard.current().admit_named(draft, path)


@contextmanager
def _opened(path: Path, *, packed: bool = False) -> Iterator[IO[str]]:
    with path.open("wb") as file:
        # With no name or time inside, the same output is the same bytes.
        data = gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) if packed else file
        # JSON may bring half of a surrogate pair. Written as an escape, it is valid JSON again.
        with TextIOWrapper(data, "utf-8", "backslashreplace", newline="") as stream:
            yield stream


def _stem(id: str, format: Format) -> tuple[str, str]:
    """Return a relative path that stays inside the folder whatever the id, and an ending that it keeps."""
    parts = [part.lstrip(".") for part in _UNSAFE_IN_NAME.sub("_", id.removesuffix(GZIP)).split("/")]
    name = "/".join(filter(None, parts)) or "document"
    # Rewritten Markdown stays Markdown.
    own = Path(name).suffix if format.name == "text" and format.fits(Path(name)) else ""
    stem = name.removesuffix(own or ".txt")
    parts = stem.split("/") if len(stem.encode()) <= _LONGEST_PATH else [stem.replace("/", "_")]
    return "/".join(map(_shortened, parts)), own


def _shortened(name: str) -> str:
    if len(data := name.encode()) <= _LONGEST_NAME:
        return name
    return f"{data[: _LONGEST_NAME - 9].decode(errors='ignore')}~{hashlib.sha256(data).hexdigest()[:8]}"
