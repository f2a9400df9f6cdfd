"""From a path to its documents: which files it stands for, and the format of each."""

from __future__ import annotations

import logging
import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats.registry import FORMATS, Format, format_named, format_of
from crfcoref.formats.source import STANDARD_STREAM, ReadOptions, Source
from crfcoref.outputs import guard

log = logging.getLogger(__name__)

_TEXT = FORMATS["text"]
_PAPERWORK = re.compile(r"(?i:readme|licen[cs]e|copying)(\..*)?|(README|LICEN[CS]E|COPYING)[-_].*")
_VIEWER_SIGN, _VIEWER_HEAD = b'class="crfcoref cc-page"', 100_000
_MOST_NAMED = 20
_HIDDEN = (".", "~$")
"""Word keeps a lock of the second kind beside a file that is open."""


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
        guard.current().read(path)
        reader = named or _guessed(path) or default
        if lack := reader.lack():
            raise InputError(f"{path}: {lack}")
        return [(Source(path, path.as_posix(), options), reader)]
    return [
        (Source(file, file.relative_to(path).as_posix(), options), format)
        for file, format in sorted(_in_folder(path, named).items())
    ]


def _in_folder(folder: Path, named: Format | None) -> dict[Path, Format]:
    """Pick a folder's files, and report all that are left out."""
    keeper = guard.current()
    keeper.enter_folder(folder)
    files, closed, links = _listed(folder)
    files = [file for file in files if not keeper.is_output(file)]
    if named and named.has("main_files"):
        found, others = dict.fromkeys(named.function("main_files")(files), named), []
    else:
        found = dict.fromkeys(_files_of(named, files), named) if named else _recognised(files)
        companions = _companions(found)
        found = {file: format for file, format in found.items() if file not in companions}
        others = [file for file in files if file not in found and file not in companions]
    for format in dict.fromkeys(found.values()):
        if lack := format.lack():
            unread = [file for file in found if found[file] is format]
            if len(unread) == len(found):
                raise InputError(f"{unread[0]}: {lack}")
            _report(folder, unread, f"%s: left out %d file(s): %s. {lack}")
            found = {file: other for file, other in found.items() if other is not format}
    if found:
        _report(folder, others, "%s: left out %d file(s) of other kinds: %s")
    _report(folder, links, "%s: left out %d linked folder(s) or special file(s), which are read if named: %s")
    if not (found or closed):
        raise InputError(f"{folder}: no file to read in this folder. Name the files' format with --from.")
    for file in found:
        keeper.read_in_folder(file)
    # Reading these fails, so that each is reported as any unreadable file is.
    return found | dict.fromkeys(closed, _TEXT)


def _listed(folder: Path) -> tuple[list[Path], list[Path], list[Path]]:
    """Return what is below a folder and not hidden: files, unreadable folders, and all else."""
    files: list[Path] = []
    closed: list[Path] = []
    others: list[Path] = []
    for home, folders, names in os.walk(folder, onerror=lambda error: closed.append(Path(error.filename))):
        folders[:] = [name for name in folders if not name.startswith(".")]
        others += [path for name in folders if (path := Path(home, name)).is_symlink()]
        for path in (Path(home, name) for name in names if not name.startswith(_HIDDEN)):
            (others if _is_special(path) else files).append(path)
    return sorted(files), closed, sorted(others)


def _is_special(path: Path) -> bool:
    """A pipe or a device could keep the run waiting. A broken link is left for its reader to report."""
    with suppress(OSError):
        return not stat.S_ISREG(path.stat().st_mode)
    return False


def _report(folder: Path, paths: list[Path], message: str) -> None:
    if paths:
        names = [path.relative_to(folder).as_posix() for path in paths[:_MOST_NAMED]]
        log.warning(message, folder, len(paths), ", ".join(names + ["..."] * (len(paths) > len(names))))


def _guessed(file: Path) -> Format | None:
    """Go by the ending. GAP shares its own with any table of texts, so there the header decides."""
    format = format_of(file)
    if format is FORMATS["gap"] and not _is_special(file):
        with suppress(InputError, OSError):
            lines = (line for _, line in Source(file, file.name, ReadOptions("latin-1")).unchecked_lines())
            header = next(filter(str.strip, lines), "")
            return format if "Pronoun" in header.replace("\0", "") else FORMATS["csv"]
    return format


def _files_of(format: Format, files: list[Path]) -> list[Path]:
    return [file for file in files if format.fits(file)] or [
        file for file in files if not _PAPERWORK.fullmatch(file.name)
    ]


def _recognised(files: list[Path]) -> dict[Path, Format]:
    formats = {file: format for file in files if (format := _guessed(file)) and not _is_viewer_page(file)}
    pages = sum(format.prose and format is not _TEXT for format in formats.values())
    if sum(not format.prose for format in formats.values()) >= max(pages, 1):
        # A few pages or PDFs beside a corpus or a table are about it.
        formats = {
            file: format
            for file, format in formats.items()
            if not format.prose or (format is _TEXT and not _PAPERWORK.fullmatch(file.name))
        }
    return {file: format for file, format in formats.items() if format.in_folders} or formats


def _is_viewer_page(file: Path) -> bool:
    with suppress(OSError):
        if FORMATS["html"].fits(file):
            with file.open("rb") as page:
                return _VIEWER_SIGN in page.read(_VIEWER_HEAD)
    return False


def _companions(formats: dict[Path, Format]) -> set[Path]:
    """Return the files that are read along with others."""
    texts = {file.with_suffix(".txt") for file, format in formats.items() if format.output == "folder"}
    relations = [file for file in formats if file.suffix == ".rels"]
    return texts | {file.with_suffix(ending) for file in relations for ending in (".tok", ".conllu")}
