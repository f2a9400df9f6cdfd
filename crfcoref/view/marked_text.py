"""A document's text in HTML, with an element for each mention, pronoun and connective.

The script and the style sheet read these attributes: `data-chain` (its number), `data-hue`, `data-tip` (the
card's text), `data-relation` (on a connective), and `data-roles` (on text in arguments, as "7:1 8:2").
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from itertools import pairwise
from typing import NamedTuple

from crfcoref.document import Document, Span
from crfcoref.view.wording import answer, joined, mention_names, runners_up

_HUES = 10
_LONGEST_ARGUMENT = 200
# A browser lays out only the blocks that are on the screen, which keeps a novel quick.
_BLOCK = re.compile(r".{1500}[^\n]{0,20000}\S{0,100}\s?", re.DOTALL)
_NOT_IN_HTML = re.compile("[\x00\ud800-\udfff]")


class _Element(NamedTuple):
    start: int
    end: int
    attributes: str


def escaped(text: str) -> str:
    return _NOT_IN_HTML.sub("\ufffd", escape(text))


def chain_attributes(number: int) -> str:
    return f'data-chain="{number}" data-hue="{(number - 1) % _HUES}"'


def marked_text(document: Document, numbers: dict[int, int]) -> str:
    """`numbers` are those of the chains to mark. An element that crosses another's end is cut in two."""
    text, opening = document.text, defaultdict(list)
    for element in sorted(_elements(document, numbers), key=lambda element: -element.end):
        if element.start < element.end:
            opening[element.start].append(element)
    role_changes = _role_changes(document)
    breaks = set(_block_starts(text))
    ends = (element.end for elements in opening.values() for element in elements)
    pieces, roles = ["<div>"], set[str]()
    stack: list[_Element] = []
    for at, following in pairwise(sorted({0, len(text), *opening, *ends, *role_changes, *breaks})):
        depth = 0 if at in breaks else next((n for n, item in enumerate(stack) if item.end == at), len(stack))
        cut = [element for element in stack[depth:] if element.end > at]
        pieces += ["</span>" * (len(stack) - depth), "</div><div>" * (at in breaks)]
        stack[depth:] = cut + opening.get(at, [])
        pieces += [f'<span {element.attributes} tabindex="0">' for element in stack[depth:]]
        roles ^= role_changes.get(at, set())
        words = escaped(text[at:following])
        pieces.append(f'<span data-roles="{" ".join(sorted(roles))}">{words}</span>' if roles else words)
    return "".join([*pieces, "</span>" * len(stack), "</div>"])


def _block_starts(text: str) -> Iterator[int]:
    start = 0
    while (block := _BLOCK.match(text, start)) and block.end() < len(text):
        start = block.end()
        yield start


def _elements(document: Document, numbers: dict[int, int]) -> Iterator[_Element]:
    tips, names = {}, mention_names(document)
    for pronoun in document.pronouns:
        lines = [f"{pronoun.text} → {answer(pronoun, document)}", f"Confidence: {pronoun.confidence:.0%}"]
        lines += [f"Runners-up: {runners_up(pronoun, names)}"] if pronoun.alternatives else []
        tips[pronoun.start, pronoun.end] = _tip(lines)
    for index, number in numbers.items():
        for mention in document.chains[index].mentions:
            attributes = chain_attributes(number) + tips.pop((mention.start, mention.end), "")
            yield from (_Element(part.start, part.end, attributes) for part in mention.parts or [mention])
    yield from (_Element(*place, f'class="cc-alone"{tip}') for place, tip in tips.items())
    for number, relation in enumerate(document.relations):
        lines = [f"{joined(relation.connective) or relation.type}: {relation.sense}"]
        for name, spans in (("Arg1", relation.arg1), ("Arg2", relation.arg2)):
            lines.append(f"{name}: {joined(spans, longest=_LONGEST_ARGUMENT)}")
        attributes = f'data-relation="{number}"{_tip(lines)}'
        signals = relation.connective or [_first_word(span) for span in relation.arg2[:1]]
        yield from (_Element(span.start, span.end, attributes) for span in signals)


def _first_word(span: Span) -> Span:
    word = span.text.partition(" ")[0]
    return Span(span.start, span.start + len(word), word)


def _tip(lines: list[str]) -> str:
    return f' data-tip="{"&#10;".join(map(escaped, lines))}"'


def _role_changes(document: Document) -> dict[int, set[str]]:
    """Return the arguments that start or end at each offset."""
    changes: defaultdict[int, set[str]] = defaultdict(set)
    for number, relation in enumerate(document.relations):
        for role, spans in ((f"{number}:1", relation.arg1), (f"{number}:2", relation.arg2)):
            for span in spans:
                changes[span.start] ^= {role}
                changes[span.end] ^= {role}
    return changes
