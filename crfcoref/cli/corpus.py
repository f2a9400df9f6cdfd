"""`crfcoref corpus list`, `fetch` and `stats`."""

import json
import logging
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from crfcoref.cli.options import AsJson, Encoding, From, Raw
from crfcoref.errors import InputError
from crfcoref.formats import ReadOptions, read
from crfcoref.view.tables import table
from crfcoref.view.terminal import printable

app = Typer(help="List, fetch and count corpora.", no_args_is_help=True, rich_markup_mode=None)

Root = Annotated[
    Path | None, Option(metavar="DIR", help="Where corpora are kept, in place of $CRFCOREF_CORPORA.")
]
Manifest = Annotated[Path | None, Option(metavar="FILE", help="Another list of corpora.")]


@app.command("list")
def list_corpora(root: Root = None, manifest: Manifest = None) -> None:
    """Show the public corpora, their licences, and which of them are here."""
    from crfcoref.corpora.manifest import corpora_root, read_manifest

    root = root or corpora_root()
    rows = []
    for name, corpus in read_manifest(manifest).items():
        state = "here" if corpus.is_in(root) else "not fetched"
        rows.append((name, f"{corpus.folder} ({state}): {corpus.holds}"))
        rows += [
            ("", corpus.source + f" at {corpus.commit}" * bool(corpus.commit)),
            ("", f"licence: {corpus.licence}"),
        ]
    print(printable(f"Corpora are kept in {root}\n\n{table(rows, text_columns=2)}"))


@app.command("fetch")
def fetch_corpora(
    names: Annotated[
        list[str] | None, Argument(metavar="[NAME]...", help="Names from `corpus list`; by default, all.")
    ] = None,
    source: Annotated[str | None, Option(metavar="REPOSITORY", help="A mirror or a local clone.")] = None,
    root: Root = None,
    manifest: Manifest = None,
) -> None:
    """Download corpora, word lists and text without labels, with git."""
    from crfcoref.corpora.fetching.fetch import fetch_missing
    from crfcoref.corpora.manifest import corpora_root, corpus_named, read_manifest

    logging.getLogger("crfcoref").setLevel(logging.INFO)
    root, known = root or corpora_root(), read_manifest(manifest)
    if source and not names:
        raise InputError("--source is the repository of one corpus. Name it.")
    names = names or [name for name, corpus in known.items() if corpus.paths]
    for name, corpus in [(name, corpus_named(name, known)) for name in names]:
        fetch_missing([replace(corpus, source=source or corpus.source)], root)
        print(f"{name} is in {root / corpus.folder}", file=sys.stderr)


@app.command()
def stats(
    corpora: Annotated[
        list[str], Argument(metavar="CORPUS...", help="Files, folders, or names from `corpus list`.")
    ],
    from_: From = None,
    as_json: AsJson = False,
    encoding: Encoding = "utf-8",
    raw: Raw = None,
    root: Root = None,
    manifest: Manifest = None,
) -> None:
    """Count the documents, tokens and annotations of corpora, taken together."""
    from crfcoref.crossdoc.statistics import LinkStatistics
    from crfcoref.scoring.statistics import corpus_statistics
    from crfcoref.view.links import statistics_report

    places = [_place(corpus, root, manifest) for corpus in corpora]
    options, links = ReadOptions(encoding, raw=raw), LinkStatistics()
    documents = (document for path, format in places for document in read(path, from_ or format, options))
    counts, linked = corpus_statistics(links.counted(documents)), links.report()
    rows = [(name, f"{count:,}") for name, count in counts.items() if count or name == "documents"]
    report = {**counts, "links": linked} if linked else counts
    print(json.dumps(report) if as_json else printable(table(rows) + statistics_report(linked)))


def _place(name: str, root: Path | None, manifest: Path | None) -> tuple[Path, str | None]:
    """Return the path and format that a path or a corpus's name stands for."""
    from crfcoref.corpora.manifest import corpora_root, read_manifest

    if Path(name).exists() or not (corpus := read_manifest(manifest).get(name)):
        return Path(name), None
    folder = (root or corpora_root()) / corpus.folder
    if not folder.exists():
        raise InputError(f"{name} is not in {folder}. Get it with: crfcoref corpus fetch {name}")
    if corpus.data is None:
        raise InputError(f"{name} is in a format that crfcoref does not read")
    return folder / corpus.data, corpus.format
