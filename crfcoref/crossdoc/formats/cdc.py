"""The XML of Zhao, Qian and Zhou: `<CDC ID ENT_TYPE>` holding `<ENTITY DOC ID MENTION>` elements.

It holds no text. A document is its names, one a line, unless `--raw` gives the folder of the texts.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from xml.sax.saxutils import quoteattr

from crfcoref.crossdoc.formats.linked import ace_type, linked_entities, one_line
from crfcoref.document import Chain, Document, Mention
from crfcoref.formats.layout import Layout
from crfcoref.formats.source import Source
from crfcoref.formats.xml_tree import Element, elements

VERSION = 1

Entry = tuple[Element, Element]
"""A reference's <ENTITY>, and the <CDC> that holds it."""


@dataclass(slots=True, eq=False)
class CdcLayout(Layout):
    """Marks a document whose references are known by name, not by place."""


def read(source: Source) -> Iterator[Document]:
    found = elements("\n".join(line for _, line in source.lines()), source)
    groups = [element for element in found if element.tag == "CDC"]
    if not (found and (groups or found[0].tag == "CORPUS")):
        raise source.fault(1, "there is no <CDC> element. For ECB+, use --from ecb.")
    version = found[0].attributes.get("VERSION", "1") if found[0].tag == "CORPUS" else "1"
    if source.integer(found[0].line, version, "VERSION") > VERSION:
        raise source.fault(found[0].line, f"this release reads up to version {VERSION}. Upgrade crfcoref.")
    documents: dict[str, list[Entry]] = {}
    for group in groups:
        for reference in group.all("ENTITY"):
            documents.setdefault(reference["DOC"], []).append((reference, group))
    for id, entries in documents.items():
        entries.sort(key=lambda entry: (len(entry[0]["ID"]), entry[0]["ID"]))
        yield CdcLayout(source, entries[0][0].line).attach(_document(id, entries, source))


def _document(id: str, entries: list[Entry], source: Source) -> Document:
    names = [one_line(reference["MENTION"]) for reference, _ in entries]
    folder = source.options.raw
    text = source.companion(_text_file(id, folder, entries[0][0])).text() if folder else "\n".join(names)
    chains, taken, start = [], set(), 0
    for name, (reference, group) in zip(names, entries, strict=True):
        if not name:
            raise source.fault(reference.line, "MENTION is empty")
        span: tuple[int, int] | None = (start, start + len(name))
        if folder:
            spans = (match.span() for match in re.finditer(r"\s+".join(map(re.escape, name.split())), text))
            span = next((span for span in spans if span not in taken), None)
        if span is None:
            raise source.fault(reference.line, f'the text of {id} does not have "{name}"')
        taken.add(span)
        start += len(name) + 1
        mention = Mention(*span, text[span[0] : span[1]], kind="name")
        chains.append(Chain([mention], name, type=group.attributes.get("ENT_TYPE"), entity=group["ID"]))
    return Document(text, id, chains=chains, fields={"cdc_ids": [entry[0]["ID"] for entry in entries]})


def _text_file(id: str, folder: Path, reference: Element) -> Path:
    if Path(id).is_absolute() or ".." in Path(id).parts:
        raise reference.source.fault(reference.line, f'DOC="{id}" leads out of {folder}')
    return folder / id if (folder / id).is_file() else folder / f"{id}.txt"


def dump(documents: Iterable[Document], file: IO[str]) -> None:
    entities = linked_entities(documents)
    file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<CORPUS VERSION="{VERSION}">\n')
    for entity in entities:
        file.write(f"  <CDC {_attributes(ID=entity.id, ENT_TYPE=ace_type(entity.type))}>\n")
        for item in entity.references:
            file.write(f"    <ENTITY {_attributes(DOC=item.document, ID=item.id, MENTION=item.name)}/>\n")
        file.write("  </CDC>\n")
    file.write("</CORPUS>\n")


def _attributes(**values: str) -> str:
    return " ".join(f"{name}={quoteattr(one_line(value))}" for name, value in values.items())
