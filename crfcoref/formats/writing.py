"""From documents to a file, a folder or standard output. A file appears whole or not at all."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats.registry import FORMATS, Format, format_named, format_of
from crfcoref.formats.source import STANDARD_STREAM

Render = Callable[[Document, int], str]
"""Gives a document's share of a file, from the document and its number in that file."""

_UNSAFE_IN_NAME = re.compile(r'[\x00-\x1f\\:*?"<>|]')


def write(documents: Iterable[Document], path: str | Path, format: str | None = None) -> None:
    """Write documents to a file, or to standard output ("-"), in the format named or told by the path.

    A path that is a folder, or ends with "/", gets a file for each document. brat and PDTB always do.
    """
    chosen = output_format(path, format)
    if chosen.output == "folder":
        _write_folder(documents, Path(path), chosen.function("files"), chosen)
    else:
        render = chosen.function("render")
        write_rendered(
            documents, path, partial(render, with_tokens=True) if chosen.name == "jsonl" else render, chosen
        )


def output_format(path: str | Path, name: str | None, default: str = "jsonl") -> Format:
    """Return the format that is named, else the one of the path's ending, else `default` if it has none."""
    ending = Path(path).suffix if not is_folder(path) else ""
    format = format_named(name) if name else format_of(Path(path)) or (None if ending else FORMATS[default])
    if format and format.output:
        return format
    written = ", ".join(format.name for format in FORMATS.values() if format.output)
    cause = f"{format.name} is read but not written" if format else f'{path}: no format ends in "{ending}"'
    raise InputError(f"{cause}. Choose one with --to: {written}")


def is_folder(path: str | Path) -> bool:
    return str(path).endswith(("/", os.sep)) or (Path(path) != STANDARD_STREAM and Path(path).is_dir())


def write_rendered(documents: Iterable[Document], path: str | Path, render: Render, format: Format) -> None:
    """Like `write` for a format of one file, with another function for each document's text."""
    if is_folder(path):
        _write_folder(
            documents, Path(path), lambda document: {format.endings[0]: render(document, 1)}, format
        )
        return
    with output_file(Path(path)) as file:
        for number, document in enumerate(documents, 1):
            file.write(render(document, number))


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
        with staged(path) as draft, _opened(draft) as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Yield a hidden path beside `path`. What the block puts there is moved into place at its end."""
    target = path.resolve()
    if not target.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist")
    home = target if target.is_dir() else target.parent
    draft = home / f".{target.name[:100]}.{os.getpid()}.part"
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
        if draft.is_dir():
            shutil.rmtree(draft)
        elif draft.exists():
            draft.unlink()


def _opened(path: Path) -> IO[str]:
    # JSON may bring half of a surrogate pair. Written as an escape, it is valid JSON again.
    return path.open("w", encoding="utf-8", errors="backslashreplace", newline="")


def _write_folder(
    documents: Iterable[Document], path: Path, files: Callable[[Document], dict[str, str]], format: Format
) -> None:
    if path == STANDARD_STREAM:
        raise InputError(f"{format.name} takes two files for each document. Name a folder with -o.")
    single = format.output == "folder" and format.fits(path) and not path.is_dir()
    folder = path.parent if single else path
    if folder.is_file():
        raise InputError(f"{folder}: this is a file, and a folder is needed")
    with staged(folder) as draft:
        draft.mkdir()
        for number, document in enumerate(documents):
            if single and number:
                raise InputError(f"{path}: a {format.name} file holds one document. Name a folder with -o.")
            for ending, content in files(document).items():
                file = draft / ((path.stem if single else _stem(document.id)) + ending)
                if file.exists():
                    raise InputError(f"two documents would be written to {folder / file.relative_to(draft)}")
                file.parent.mkdir(parents=True, exist_ok=True)
                with _opened(file) as stream:
                    stream.write(content)


def _stem(id: str) -> str:
    """Return a relative path for a document, which stays inside the folder whatever its id."""
    parts = [part.lstrip(".") for part in _UNSAFE_IN_NAME.sub("_", id.removesuffix(".txt")).split("/")]
    return "/".join(filter(None, parts)) or "document"
