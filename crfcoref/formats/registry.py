"""The table of formats. A format's module is imported only when a file needs it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

from crfcoref.document import Document
from crfcoref.errors import InputError, suggestion
from crfcoref.formats.source import Source


@dataclass(frozen=True, slots=True)
class Format:
    """A module of this package with `read(source)` and, if it is written too, one more function.

    `render(document, number)` gives a document's share of one file; `files(document)` gives the
    files, by ending, that it takes in a folder. Where a corpus spreads a document over several files,
    `main_files(paths)` picks those to read.
    """

    name: str
    endings: tuple[str, ...]
    output: Literal["file", "folder"] | None = None

    def read(self, source: Source) -> Iterator[Document]:
        return self.function("read")(source)

    def function(self, name: str) -> Callable[..., Any]:
        return getattr(self._module(), name)

    def has(self, name: str) -> bool:
        return hasattr(self._module(), name)

    def _module(self) -> ModuleType:
        return import_module(f"crfcoref.formats.{self.name}")

    def fits(self, path: Path) -> bool:
        return path.name.lower().endswith(self.endings)


FORMATS = {
    format.name: format
    for format in (
        Format("text", (".txt", ".text", ".md"), "file"),
        Format("jsonl", (".jsonl", ".ndjson"), "file"),
        Format("conllu", (".conllu",), "file"),
        Format("conll2012", (".conll", "_conll", ".key", ".response"), "file"),
        Format("clusters", (".jsonlines",), "file"),
        Format("columns", (".columns", ".col", ".data", ".bio", ".iob"), "file"),
        Format("brat", (".ann",), "folder"),
        Format("pdtb", (".pipe",), "folder"),
        Format("pdtb2", (), "folder"),
        Format("ptb", (".ptb", ".mrg")),
        Format("gap", (".tsv",)),
        Format("disrpt", (".tok", ".rels")),
        Format("litbank", ()),
    )
}
ALIASES = {
    "txt": "text",
    "conll": "conll2012",
    "corefud": "conllu",
    "jsonlines": "clusters",
    "crfpp": "columns",
    "pdtb3": "pdtb",
    "pipe": "pdtb",
}


def format_named(name: str) -> Format:
    plain = name.lower().replace("-", "")
    if format := FORMATS.get(ALIASES.get(plain, plain)):
        return format
    raise InputError(
        f'no format named "{name}".{suggestion(name, FORMATS)} The formats: {", ".join(FORMATS)}'
    )


def format_of(path: Path) -> Format | None:
    """Return the format that a file's name points to."""
    return next((format for format in FORMATS.values() if format.fits(path)), None)
