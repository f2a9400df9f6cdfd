"""CN-DBpedia's linked headlines. A line has a text, its names and their entities, separated by tabs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from crfcoref.document import Chain, Document, Mention
from crfcoref.formats.layout import Layout
from crfcoref.formats.source import Source

_SEPARATOR, _UNKNOWN = "|||", "NIL"


def read(source: Source) -> Iterator[Document]:
    for line, row in source.filled_lines():
        cells = row.split("\t")
        if len(cells) != 3:
            raise source.fault(line, f"expected a text, names and entities, but found {len(cells)} column(s)")
        names, entities = (_items(cell) for cell in cells[1:])
        if len(names) != len(entities):
            raise source.fault(line, f"there are {len(names)} names, but {len(entities)} entities")
        chains: dict[str | int, Chain] = {}
        taken: list[tuple[int, int]] = []
        for at, (name, entity) in enumerate(zip(names, entities, strict=True)):
            start, end = _place(name, cells[0], taken, source, line)
            taken.append((start, end))
            known = entity if entity != _UNKNOWN else None
            chain = chains.setdefault(known or at, Chain([], entity=known))
            chain.mentions.append(Mention(start, end, cells[0][start:end], kind="name"))
            chain.mentions.sort(key=lambda mention: mention.start)
        document = Document(cells[0], f"{source.name}:{line}", chains=list(chains.values()))
        yield Layout(source, line).attach(document)


def _items(cell: str) -> list[str]:
    return [item.strip() for item in cell.split(_SEPARATOR) if item.strip()]


def _place(name: str, text: str, taken: list[tuple[int, int]], source: Source, line: int) -> tuple[int, int]:
    """Names are listed mostly in text order, and in lower case."""
    spans = [match.span() for match in re.finditer(re.escape(name), text, re.IGNORECASE)]
    if not spans:
        raise source.fault(line, f'the text does not have "{name}"')
    after = taken[-1][1] if taken else 0
    return min(spans, key=lambda span: (span in taken, span[0] < after))
