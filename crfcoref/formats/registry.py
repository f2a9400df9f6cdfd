"""The table of formats. A format's module is imported only when a file needs it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from crfcoref.document import Document
from crfcoref.errors import InputError, suggestion
from crfcoref.formats.source import GZIP, Attempt, Source


class CutShortError(InputError):
    """A fault past which a file cannot be read."""


@dataclass(frozen=True, slots=True)
class Format:
    """A module with some of these functions.

    To read: `read(source)` yields documents, or `attempts(source)` yields a function that parses each.
    Where a corpus spreads a document over several files, `main_files(paths)` picks those to read.

    To write: `render(document, number)` gives a document's share of one file, and `join(shares)` may
    add what stands around them. `files(document)` gives the files, by ending, that it takes in a folder.
    `dump(documents, file)` writes a format that needs the whole corpus. A binary format has
    `pack(shares, file)` in place of `join`, and `annex(document)` for what it adds to each share.
    """

    name: str
    module: str
    """Its place in the package."""
    endings: tuple[str, ...]
    output: Literal["file", "folder", "corpus"] | None = None
    readable: bool = True
    in_folders: bool = True
    """Whether its ending is enough to have a file read along with others in its folder."""
    prose: bool = False
    """Whether a file is one text, with no fields or annotations."""
    library: tuple[str, str] | None = None
    """The module that reading it needs, and the extra that installs it."""

    def lack(self) -> str | None:
        """Return what to do if the format's library is missing."""
        if self.library and find_spec(self.library[0]) is None:
            return f"{self.name} needs an extra. Install crfcoref[{self.library[1]}]."
        return None

    def read(self, source: Source) -> Iterator[Document]:
        for outcome in self.outcomes(source):
            if isinstance(outcome, InputError):
                raise outcome
            yield outcome

    def outcomes(self, source: Source) -> Iterator[Document | InputError]:
        """Yield the file's documents, with an error in the place of each that cannot be read."""
        try:
            if self.has("attempts"):
                yield from map(_outcome, self.function("attempts")(source))
            else:
                yield from self.function("read")(source)
        except InputError as error:
            yield CutShortError(str(error))
        except (FileNotFoundError, PermissionError) as error:
            yield CutShortError(f"{error.filename}: {error.strerror}")

    def function(self, name: str) -> Callable[..., Any]:
        return getattr(self._module(), name)

    def has(self, name: str) -> bool:
        return hasattr(self._module(), name)

    def _module(self) -> object:
        module = import_module(f"crfcoref.{self.module}")
        return module.TABLES[self.name] if self.name in _TABLES else module

    def fits(self, path: Path) -> bool:
        return path.name.lower().removesuffix(GZIP).endswith(self.endings)


def _outcome(attempt: Attempt) -> Document | InputError:
    try:
        return attempt()
    except InputError as error:
        return error


_TABLES = ("chains", "characters", "mentions", "pronouns", "quotations", "relations")
FORMATS = {
    format.name: format
    for format in (
        Format("text", "formats.text", (".txt", ".text", ".md", ".markdown"), "file", prose=True),
        Format("jsonl", "formats.json.lines", (".jsonl", ".ndjson"), "file"),
        Format("conllu", "formats.conllu.documents", (".conllu",), "file"),
        Format("conll2012", "formats.conll2012", (".conll", "_conll", ".key", ".response"), "file"),
        Format("clusters", "formats.json.clusters", (".jsonlines",), "file"),
        Format("columns", "formats.columns", (".columns", ".col", ".data", ".bio", ".iob"), "file"),
        Format("brat", "formats.brat", (".ann",), "folder"),
        Format("pdtb", "formats.pdtb", (".pipe",), "folder"),
        Format("pdtb2", "formats.pdtb2", (), "folder"),
        Format("ptb", "formats.ptb", (".ptb", ".mrg")),
        Format("gap", "corpora.gap", (".tsv",)),
        Format("rels", "formats.rels", (".rels",), "file", readable=False),
        Format("disrpt", "formats.disrpt", (".tok", ".rels"), "file"),
        Format("litbank", "corpora.litbank", ()),
        Format(
            "html",
            "formats.html",
            (".html", ".htm", ".xhtml"),
            "file",
            prose=True,
            library=("lxml", "documents"),
        ),
        Format("docx", "formats.prose.word", (".docx",), prose=True, library=("docx", "documents")),
        Format("pdf", "formats.prose.pdf", (".pdf",), prose=True, library=("pypdfium2", "documents")),
        Format("parquet", "formats.parquet", (".parquet", ".pq"), "file", library=("pyarrow", "parquet")),
        *(
            Format(name, "formats.tables", (f".{name}.csv", f"{name}.csv"), "file", readable=False)
            for name in _TABLES
        ),
        Format("network", "formats.network", (".graphml",), "file", readable=False),
        Format("entities", "crossdoc.formats.entities", ("entities.csv",), "corpus", readable=False),
        Format("csv", "formats.csv", (".csv",), "file", in_folders=False),
        Format("cdc", "crossdoc.formats.cdc", (".xml",), "corpus", in_folders=False),
        Format("review", "review.reading", (".review",), in_folders=False),
        Format("ecb", "corpora.ecb", ()),
        Format("headlines", "corpora.headlines", ()),
        Format("uner", "corpora.uner", (".iob2",)),
        Format("parcor", "corpora.parcor", (".mmax",)),
        *(
            Format(name, f"corpora.{name}", ())
            for name in ("gsd", "corref", "crpc", "cluewsc", "mmc", "pdnc", "standoff", "tedcdb")
        ),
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
    "tok": "disrpt",
    "tsv": "csv",
    "graphml": "network",
    "xml": "cdc",
    "ecb+": "ecb",
    "ecbplus": "ecb",
}


def format_named(name: str) -> Format:
    plain = name.lower().replace("-", "")
    if format := FORMATS.get(ALIASES.get(plain, plain)):
        return format
    raise InputError(
        f'no format named "{name}".{suggestion(name, FORMATS)} The formats: {", ".join(FORMATS)}'
    )


def format_of(path: Path, *, to_write: bool = False) -> Format | None:
    """Return the format that a file's name points to."""
    return next((f for f in FORMATS.values() if (to_write or f.readable) and f.fits(path)), None)
