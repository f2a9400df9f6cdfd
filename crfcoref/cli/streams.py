"""The two ends of a command: the documents that it takes in, and where its results go."""

from __future__ import annotations

import logging
import os
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from crfcoref.cli.progress import Progress
from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats import FORMATS, Format, ReadOptions, locate, write
from crfcoref.formats.reading import sources
from crfcoref.formats.source import STANDARD_STREAM, Source
from crfcoref.formats.writing import Render, is_folder, output_format, write_rendered
from crfcoref.view import terminal

log = logging.getLogger(__name__)

VIEW = "view"
STANDARD_OUTPUT = str(STANDARD_STREAM)


def input_files(
    paths: list[Path] | None, format: str | None, options: ReadOptions, output: str = STANDARD_OUTPUT
) -> list[tuple[Source, Format]]:
    """List every input before any work starts, so that a missing one fails at once."""
    if not paths and sys.stdin.isatty():
        raise InputError("no input. Name files or folders, or pipe text in.")
    options.codec()
    target = None if output == STANDARD_OUTPUT else Path(output).resolve()
    files = []
    for path in paths or [STANDARD_STREAM]:
        if target and path != STANDARD_STREAM and path.resolve() == target:
            raise InputError(f"{output}: the output would replace the input. Choose another path.")
        # An earlier run's output may lie in the input folder.
        found = sources(path, format, options)
        inside = target is not None and path.resolve() in target.parents
        files += [
            file
            for file in found
            if not (inside and target and file[0].path.resolve().is_relative_to(target))
        ]
    return files


def read_all(files: Iterable[tuple[Source, Format]]) -> Iterator[Document]:
    first_places: dict[str, str] = {}
    for source, format in files:
        for document in format.read(source):
            if document.id in first_places:
                log.warning(
                    '%s: the id "%s" was already used at %s',
                    locate(document),
                    document.id,
                    first_places[document.id],
                )
            first_places.setdefault(document.id, locate(document))
            yield document


def to_terminal(output: str) -> bool:
    return output == STANDARD_OUTPUT and sys.stdout.isatty()


class Destination:
    """Where results go and in which format. A wrong choice fails here, before the work."""

    def __init__(
        self, output: str, format: str | None, *, default: str = "jsonl", quiet: bool = False
    ) -> None:
        self._output, self._quiet = output, quiet
        self._is_view = format == VIEW
        self.format = FORMATS["text"] if self._is_view else output_format(output, format, default)
        if not (output == STANDARD_OUTPUT or is_folder(output) or Path(output).absolute().parent.is_dir()):
            raise InputError(f"{output}: the folder {Path(output).parent} does not exist")

    def write(self, documents: Iterable[Document], render: Render | None = None) -> None:
        """Write the documents, through `render` in place of the format's own function if it is given."""
        on_screen = to_terminal(self._output)
        with Progress(shown=not (self._quiet or on_screen)) as progress:
            documents = progress.counted(documents)
            if self.format.output == "folder":
                write(documents, self._output, self.format.name)
                return
            if self._is_view:
                coloured = on_screen and not os.environ.get("NO_COLOR")
                render = partial(terminal.render, colour=coloured)
            elif on_screen:
                render = partial(_for_screen, render or self.format.function("render"))
            write_rendered(documents, self._output, render or self.format.function("render"), self.format)


def _for_screen(render: Render, document: Document, number: int) -> str:
    text = terminal.printable(render(document, number))
    return text if not text or text.endswith("\n") else text + "\n"
