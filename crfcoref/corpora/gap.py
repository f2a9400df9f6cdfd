"""GAP: a pronoun and two names a row."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from crfcoref.document import Chain, Document, Mention, Pronoun, Span
from crfcoref.formats.layout import Layout
from crfcoref.formats.source import Source

_COLUMNS = ("ID", "Text", "Pronoun", "Pronoun-offset", "A", "A-offset", "A-coref", "B", "B-offset", "B-coref")


@dataclass(slots=True, eq=False)
class GapLayout(Layout):
    names: list[tuple[Span, bool]] = field(default_factory=list)


def gap_names(document: Document) -> list[tuple[Span, bool]]:
    """Return a GAP item's names, each with whether the pronoun refers to it; nothing for other documents."""
    return document.layout.names if isinstance(document.layout, GapLayout) else []


def read(source: Source) -> Iterator[Document]:
    for line, row in source.table(_COLUMNS):
        pronoun = _mention(row, "Pronoun", "pronoun", source, line)
        names = [
            (_mention(row, name, "name", source, line), _truth(row, name, source, line)) for name in "AB"
        ]
        right = [name for name, corefers in names if corefers]
        chains = [Chain(sorted([*right, pronoun], key=lambda mention: mention.start))]
        chains += [Chain([name]) for name, corefers in names if not corefers]
        answer = Pronoun(
            pronoun.start, pronoun.end, pronoun.text, True, 1.0, right[0] if right else None, chain=0
        )
        others = {name: value for name, value in row.items() if name not in _COLUMNS}
        document = Document(
            row["Text"], row["ID"].strip(), chains=chains, pronouns=[answer], fields=others, labelling="item"
        )
        yield GapLayout(source, line, names=list(names)).attach(document)


def _mention(row: dict[str, str], column: str, kind: str, source: Source, line: int) -> Mention:
    start, words = source.integer(line, row[f"{column}-offset"], f"{column}-offset"), row[column].strip()
    if not row["Text"].startswith(words, start):
        raise source.fault(line, f'the text does not have "{words}" at {column}-offset {start}')
    return Mention(start, start + len(words), words, kind=kind)


def _truth(row: dict[str, str], name: str, source: Source, line: int) -> bool:
    value = row[f"{name}-coref"].strip()
    if value.upper() not in ("TRUE", "FALSE"):
        raise source.fault(line, f'{name}-coref should be TRUE or FALSE, not "{value}"')
    return value.upper() == "TRUE"
