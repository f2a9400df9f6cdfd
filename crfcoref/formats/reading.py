"""From a path to its documents: which files it stands for, and the format of each."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from pathlib import Path

from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats.registry import FORMATS, Format, format_named, format_of
from crfcoref.formats.source import STANDARD_STREAM, ReadOptions, Source

log = logging.getLogger(__name__)

_TEXT = FORMATS["text"]
_PAPERWORK = ("README", "LICENSE", "LICENCE", "COPYING")


def read(
    path: str | Path, format: str | None = None, options: ReadOptions | None = None
) -> Iterator[Document]:
    """Yield the documents of a file, of a folder and those below it, or of standard input ("-").

    Without `format`, each file's name tells it, and a single file of no known ending is plain text.
    """
    for source, reader in sources(path, format, options):
        yield from reader.read(source)


def sources(
    path: str | Path, format: str | None = None, options: ReadOptions | None = None
) -> list[tuple[Source, Format]]:
    """List the files that `read` would read, each with its format."""
    path, options = Path(path), options or ReadOptions()
    named = format_named(format) if format else None
    if path != STANDARD_STREAM and not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if path == STANDARD_STREAM or not path.is_dir():
        return [(Source(path, path.as_posix(), options), named or format_of(path) or _TEXT)]
    files = sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
    found = dict.fromkeys(_files_of(named, files), named) if named else _recognised(path, files)
    if not found:
        raise InputError(f"{path}: no file to read in this folder. Name the files' format with --from.")
    return [(Source(file, file.relative_to(path).as_posix(), options), found[file]) for file in found]


def _files_of(format: Format, files: list[Path]) -> list[Path]:
    if format.has("main_files"):
        return format.function("main_files")(files)
    return [file for file in files if format.fits(file)] or [
        file for file in files if not _is_paperwork(file)
    ]


def _recognised(folder: Path, files: list[Path]) -> dict[Path, Format]:
    formats = {file: format for file in files if (format := format_of(file))}
    if formats and (unknown := [file for file in files if file not in formats and not _is_paperwork(file)]):
        log.warning(
            "%s: left out %d file(s) of no known format, such as %s", folder, len(unknown), unknown[0].name
        )
    if all(format is _TEXT for format in formats.values()):
        return formats
    companions = {file.with_suffix(".txt") for file, format in formats.items() if format.output == "folder"}
    companions |= {
        file.with_suffix(ending)
        for file in formats
        if file.suffix == ".rels"
        for ending in (".tok", ".conllu")
    }
    return {
        file: format for file, format in formats.items() if not (file in companions or _is_paperwork(file))
    }


def _is_paperwork(file: Path) -> bool:
    return file.name.upper().startswith(_PAPERWORK)
