"""The Project Dialogism Novel Corpus: a folder for each novel, with its text, characters and quotations."""

from __future__ import annotations

import csv
import re
from ast import literal_eval
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crfcoref.document import Chain, Document, Mention, Quotation
from crfcoref.formats.layout import Layout
from crfcoref.formats.source import Source

_GENDERS = {"M": "masculine", "F": "feminine"}


def main_files(files: list[Path]) -> list[Path]:
    return [file for file in files if file.name == "quotation_info.csv"]


def read(source: Source) -> Iterator[Document]:
    """A character's chain has the uses of its aliases, and its labelled mentions within speech.

    A quotation that the narrator interrupts is read as several.
    """
    novel = source.companion(source.path.with_name("novel_text.txt"))
    document = Document(novel.text(), source.path.resolve().parent.name)
    characters = _characters(source.companion(source.path.with_name("character_info.csv")))
    owners = {alias: name for name, chain in characters.items() for alias in chain.aliases}
    owners |= {name: name for name in characters}
    mentions, speeches = dict(_named(document.text, owners)), []
    for line, row in _rows(source):
        with _reading(source, line):
            heard = literal_eval(row["addressees"])
            roles = owners.get(row["speaker"]), owners.get(heard[0]) if len(heard) == 1 else None
            speeches += [(document.span(*at), *roles) for at in literal_eval(row["quoteByteSpans"])]
            mentions |= {
                (start, end): owners[name]
                for start, end, name in _labelled(row)
                if name in owners and 0 <= start < end <= len(document.text)
            }
    for (start, end), name in sorted(mentions.items()):
        characters[name].mentions.append(Mention(start, end, document.text[start:end]))
    document.chains = [chain for chain in characters.values() if chain.mentions]
    numbers = {chain.name: number for number, chain in enumerate(document.chains)}
    document.quotations = [
        Quotation(span.start, span.end, span.text, None, numbers.get(speaker), numbers.get(addressee))
        for span, speaker, addressee in sorted(speeches, key=lambda speech: speech[0].start)
        if span.text and span.end - span.start == len(span.text)
    ]
    document.labelling = "sparse"
    yield Layout(novel).attach(document)


def _characters(source: Source) -> dict[str, Chain]:
    characters = {}
    for line, row in _rows(source):
        with _reading(source, line):
            name = row["Main Name"]
            aliases = sorted({alias.strip() for alias in literal_eval(row["Aliases"])} - {name, ""})
            if not name.startswith("_"):  # a crowd, or a speaker who cannot be known
                characters[name] = Chain([], name, aliases, "person", _GENDERS.get(row["Gender"]))
    return characters


def _named(text: str, owners: dict[str, str]) -> Iterator[tuple[tuple[int, int], str]]:
    """Yield the uses of the aliases, the longest where several begin at one place."""
    patterns = [r"\.?\s+".join(map(re.escape, re.split(r"\.? ", alias))) for alias in owners]
    longest_first = sorted(patterns, key=len, reverse=True)
    meanings = {alias.replace(".", ""): name for alias, name in owners.items()}
    for match in re.finditer(rf"\b(?:{'|'.join(longest_first)})\b", text):
        if name := meanings.get(" ".join(match[0].replace(".", "").split())):
            yield match.span(), name


def _labelled(row: dict[str, str]) -> Iterator[tuple[int, int, str]]:
    """Yield a quotation's mentions of one character."""
    spans, meanings = literal_eval(row["mentionSpansList"]), literal_eval(row["mentionEntitiesList"])
    for places, names in zip(spans, meanings, strict=True):
        if len(places) == len(names):  # a few rows lack a span, and nothing tells which
            yield from ((*at, *meant) for at, meant in zip(places, names, strict=True) if len(meant) == 1)


def _rows(source: Source) -> Iterator[tuple[int, dict[str, str]]]:
    rows = csv.DictReader(source.text().splitlines(keepends=True))
    with _reading(source, 1):
        return iter([(rows.line_num, row) for row in rows])


@contextmanager
def _reading(source: Source, line: int) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise source.fault(1, f"the header has no column {error}") from None
    except (AttributeError, SyntaxError, TypeError, ValueError, csv.Error) as error:
        raise source.fault(line, f"this is not a row of PDNC: {error}") from None
