"""The two ends of a command: the documents that it takes in, and where its results go."""

from __future__ import annotations

import logging
import os
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path

from crfcoref.document import Document
from crfcoref.errors import InputError, OutputError
from crfcoref.formats import FORMATS, Format, ReadOptions, locate, write
from crfcoref.formats.reading import sources
from crfcoref.formats.source import STANDARD_STREAM, Source
from crfcoref.formats.writing import Render, Share, Writer, output_format
from crfcoref.jobs.progress import Progress
from crfcoref.view import terminal

log = logging.getLogger(__name__)

VIEW = "view"
STANDARD_OUTPUT = str(STANDARD_STREAM)


def input_files(
    paths: list[Path] | None, format: str | None, options: ReadOptions
) -> list[tuple[Source, Format]]:
    """List every input before any work starts, so that a missing one fails at once."""
    if not paths and sys.stdin.isatty():
        raise InputError("no input. Name files or folders, or pipe text in.")
    options.codec()
    return [file for path in paths or [STANDARD_STREAM] for file in sources(path, format, options)]


def read_all(files: Iterable[tuple[Source, Format]]) -> Iterator[Document]:
    return noting_repeats(document for source, format in files for document in format.read(source))


def noting_repeats(documents: Iterable[Document]) -> Iterator[Document]:
    """Pass the documents on, with a warning for each id that comes again."""
    # A database with no name spills to a temporary file, so memory does not grow with the corpus.
    with closing(sqlite3.connect("", check_same_thread=False)) as seen:
        seen.execute("CREATE TABLE ids (id PRIMARY KEY, place) WITHOUT ROWID")
        for document in documents:
            id, place = (text.encode(errors="backslashreplace") for text in (document.id, locate(document)))
            try:
                is_new = seen.execute("INSERT OR IGNORE INTO ids VALUES (?, ?)", (id, place)).rowcount
            except sqlite3.OperationalError as error:
                raise OutputError(f"the folder for temporary files, $TMPDIR: {error}") from None
            if not is_new:
                (first,) = seen.execute("SELECT place FROM ids WHERE id = ?", (id,)).fetchone()
                log.warning(
                    '%s: the id "%s" was already used at %s', place.decode(), id.decode(), first.decode()
                )
            yield document


def to_terminal(output: str) -> bool:
    return output == STANDARD_OUTPUT and sys.stdout.isatty()


class Destination:
    """Where results go and in which format. A wrong choice fails here, before the work."""

    def __init__(
        self,
        output: str,
        format: str | None,
        *,
        default: str = "jsonl",
        table: str = "csv",
        quiet: bool = False,
    ) -> None:
        """`table` is the format for a CSV file whose name does not tell which table it is."""
        self.output, self.quiet = output, quiet
        self._is_view = format == VIEW
        self.format = FORMATS["text"] if self._is_view else output_format(output, format, default)
        if not format and self.format is FORMATS["csv"]:
            self.format = FORMATS[table]
        if to_terminal(output) and self.format.has("pack"):
            raise InputError(f"{self.format.name} cannot be shown on a terminal. Name a file with -o.")
        if not Path(output).absolute().parent.is_dir():
            raise InputError(f"{output}: the folder {Path(output).parent} does not exist")

    def writer(self, render: Render | None = None) -> Writer:
        """Return the writer, with `render` in place of the format's own function if it is given."""
        if self._is_view:
            coloured = to_terminal(self.output) and not os.environ.get("NO_COLOR")
            render = partial(terminal.render, colour=coloured)
        return Writer.of(self.output, self.format, render)

    def write(self, documents: Iterable[Document], render: Render | None = None) -> None:
        with Progress(shown=not self.quiet) as progress:
            if self.format.output == "corpus":
                write(progress.counted(documents), self.output, self.format.name)
            else:
                writer = self.writer(render)
                self.write_shares(map(writer.share, progress.counted(documents), count(1)), progress)

    def write_shares(self, shares: Iterable[Share], progress: Progress) -> None:
        if not to_terminal(self.output):
            self.writer().write(shares)
            return
        for text in filter(None, self.writer().contents(shares)):
            progress.give_way()
            shown = text if self._is_view else terminal.printable(text)
            print(shown, end="" if shown.endswith("\n") else "\n", flush=True)
