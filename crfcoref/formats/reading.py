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
    if named and not named.readable:
        raise InputError(f"{named.name} is written but not read")
    if path != STANDARD_STREAM and not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if path == STANDARD_STREAM or not path.is_dir():
        # In a folder, a .json file is more often about the corpus than a part of it.
        default = FORMATS["jsonl"] if ".json" in path.suffixes[-2:] else _TEXT
        return [(Source(path, path.as_posix(), options), named or _guessed(path) or default)]
    files = sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
    found = dict.fromkeys(_files_of(named, files), named) if named else _recognised(path, files)
    if not found:
        raise InputError(f"{path}: no file to read in this folder. Name the files' format with --from.")
    return [(Source(file, file.relative_to(path).as_posix(), options), found[file]) for file in found]


def _guessed(file: Path) -> Format | None:
    """Go by the ending. GAP shares its own with any table of texts, so there the header decides."""
    format = format_of(file)
    if format is FORMATS["gap"] and file.is_file():
        _, header = next(Source(file, file.name, ReadOptions("latin-1")).filled_lines(), (0, ""))
        return format if "Pronoun" in header.replace("\0", "") else FORMATS["csv"]
    return format


def _files_of(format: Format, files: list[Path]) -> list[Path]:
    if format.has("main_files"):
        return format.function("main_files")(files)
    return [file for file in files if format.fits(file)] or [
        file for file in files if not _is_paperwork(file)
    ]


def _recognised(folder: Path, files: list[Path]) -> dict[Path, Format]:
    formats = {file: format for file in files if (format := _guessed(file))}
    formats = {file: format for file, format in formats.items() if format.in_folders} or formats
    if formats and (unknown := [file for file in files if file not in formats and not _is_paperwork(file)]):
        log.warning(
            "%s: left out %d file(s) of other kinds, such as %s", folder, len(unknown), unknown[0].name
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
