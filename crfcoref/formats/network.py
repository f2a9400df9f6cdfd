"""Who speaks to whom, as a directed graph in GraphML. Each document is a part of its own."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from xml.sax.saxutils import escape

from crfcoref.document import Document
from crfcoref.formats.characters import ALIAS_SEPARATOR, people_of, words_of

_KEYS = {
    "node": {"label": "string", "document": "string", "aliases": "string", "gender": "string"}
    | dict.fromkeys(("chain", "mentions", "quotations", "words"), "int"),
    "edge": {"weight": "int", "words": "int"},
}
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def render(document: Document, number: int) -> str:
    """The nodes are the characters who speak or are spoken to. An edge's weight counts quotations."""
    people = {person.chain: person for person in people_of(document)}
    speeches, words = Counter[tuple[int, int]](), Counter[tuple[int, int]]()
    for quotation in document.quotations:
        speaker, addressee = quotation.chain, quotation.addressee
        if speaker is not None and addressee is not None and {speaker, addressee} <= people.keys():
            speeches[speaker, addressee] += 1
            words[speaker, addressee] += words_of(quotation)
    addressed = {addressee for _, addressee in speeches}
    lines = [
        f'<node id="{number}-{chain}">'
        + _data(
            "node",
            person._asdict()
            | {
                "label": person.name,
                "document": document.id,
                "aliases": ALIAS_SEPARATOR.join(person.aliases),
            },
        )
        + "</node>\n"
        for chain, person in people.items()
        if person.quotations or chain in addressed
    ]
    lines += [
        f'<edge source="{number}-{source}" target="{number}-{target}">'
        + _data("edge", {"weight": count, "words": words[source, target]})
        + "</edge>\n"
        for (source, target), count in speeches.most_common()
    ]
    return "".join(lines)


def join(shares: Iterable[str]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for element, keys in _KEYS.items():
        for name, type in keys.items():
            yield f'<key id="{_key(element, name)}" for="{element}" attr.name="{name}" attr.type="{type}"/>\n'
    yield '<graph edgedefault="directed">\n'
    yield from shares
    yield "</graph>\n</graphml>\n"


def _key(element: str, name: str) -> str:
    """Gephi knows the label and the weight by these ids."""
    return name if name in ("label", "weight") else f"{element}_{name}"


def _data(element: str, values: dict[str, object]) -> str:
    return "".join(
        f'<data key="{_key(element, name)}">{escape(_NOT_XML.sub(" ", str(values[name])))}</data>'
        for name in _KEYS[element]
        if values[name] not in (None, "")
    )
