"""An XML file as elements that know their line."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from xml.parsers import expat

from crfcoref.formats.source import Source

_PROLOG = re.compile(r"\s*(?:<\?xml[^>]*>)?\s*(?:<!DOCTYPE[^>\[]*>)?")


@dataclass(slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    source: Source
    line: int
    text: str = ""
    children: list[Element] = field(default_factory=list)

    def __getitem__(self, name: str) -> str:
        if name not in self.attributes:
            raise self.source.fault(self.line, f"<{self.tag}> has no {name}")
        return self.attributes[name]

    def all(self, tag: str) -> list[Element]:
        return [child for child in self.children if child.tag == tag]


def elements(text: str, source: Source) -> list[Element]:
    """Return every element in the file's order. There may be several at the top."""
    parser = expat.ParserCreate()
    parser.buffer_text = True
    found: list[Element] = []
    stack = [Element("", {}, source, 1)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        found.append(Element(tag, attributes, source, parser.CurrentLineNumber))
        stack[-1].children.append(found[-1])
        stack.append(found[-1])

    def characters(data: str) -> None:
        if not stack[-1].children:
            stack[-1].text += data

    parser.StartElementHandler, parser.CharacterDataHandler = start, characters
    parser.EndElementHandler = lambda tag: stack.pop()
    body = _PROLOG.sub(lambda prolog: "\n" * prolog[0].count("\n"), text, count=1)
    try:
        # Inside an element a DOCTYPE is an error, so no file can declare entities that expand.
        parser.Parse(f"<file>{body}</file>", True)
    except expat.ExpatError as error:
        raise source.fault(error.lineno, f"not well-formed XML: {expat.ErrorString(error.code)}") from None
    return found[1:]
