"""A document's text with its chains marked, then its other annotations, for a terminal."""

from __future__ import annotations

import re
from collections.abc import Iterator

from crfcoref.document import Document
from crfcoref.view import wording

_COLOURS = ("36", "33", "35", "32", "34", "31", "1;36", "1;33", "1;35", "1;32", "1;34", "1;31")
_BOLD, _FAINT = "1", "2"
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# Control characters but tab and line feed, and the marks that reorder a line.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Return text that a terminal shows and does not obey."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text.replace("\r\n", "\n"))


def excerpt(text: str) -> str:
    """Return text as one short, printable line."""
    return printable(wording.shortened(text))


def render(document: Document, number: int = 1, *, colour: bool = True) -> str:
    """Return the view. Chains have numbers as well as colours, so it reads without the colours too."""
    view = _View(document, colour)
    sections = [view.paint(excerpt(document.id), _BOLD), view.marked_text().strip("\n")]
    sections += map("\n".join, (view.pronouns(), view.chains(), view.quotations(), view.relations()))
    return "\n" * (number > 1) + "\n\n".join(filter(None, sections)) + "\n" if any(sections) else ""


class _View:
    def __init__(self, document: Document, colour: bool) -> None:
        self._document, self._colour = document, colour
        self._numbers = wording.chain_numbers(document)

    def paint(self, text: str, style: str | None) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self._colour and style and text else text

    def _style(self, chain: int | None) -> str | None:
        return _COLOURS[(self._numbers[chain] - 1) % len(_COLOURS)] if chain in self._numbers else None

    def _subscript(self, chain: int | None) -> str:
        return str(self._numbers[chain]).translate(_SUBSCRIPTS) if chain in self._numbers else ""

    def _notes(self, *notes: str) -> str:
        return self.paint(printable("".join(f"  {note}" for note in notes if note)), _FAINT)

    def marked_text(self) -> str:
        text, edges = self._document.text, []
        for chain in self._numbers:
            for mention in self._document.chains[chain].mentions:
                # At one offset, closing comes first; inner mentions close first and open last.
                for part in mention.parts or [mention] * bool(mention.text):
                    edges += [(part.start, True, -part.end, chain), (part.end, False, -part.start, chain)]
        pieces, position = [], 0
        open_chains: list[int] = []
        for offset, opens, _, chain in sorted(edges):
            pieces.append(
                self.paint(
                    printable(text[position:offset]), self._style(open_chains[-1]) if open_chains else None
                )
            )
            pieces.append(self.paint("[" if opens else f"]{self._subscript(chain)}", self._style(chain)))
            position = offset
            if opens:
                open_chains.append(chain)
            else:
                open_chains.remove(chain)
        return "".join([*pieces, printable(text[position:])])

    def pronouns(self) -> Iterator[str]:
        labels = [
            excerpt(pronoun.text) + self._subscript(pronoun.chain) for pronoun in self._document.pronouns
        ]
        if labels:
            yield self.paint("Pronouns", _BOLD)
        width, names = max(map(len, labels), default=0), wording.mention_names(self._document)
        for pronoun, label in zip(self._document.pronouns, labels, strict=True):
            others = wording.runners_up(pronoun, names)
            notes = self._notes(wording.sureness(pronoun.confidence), others and f"or {others}")
            word = self.paint(label.ljust(width), self._style(pronoun.chain))
            yield f"  {word} → {printable(wording.answer(pronoun, self._document))}{notes}"

    def chains(self) -> Iterator[str]:
        if self._numbers:
            yield self.paint("Chains", _BOLD)
        for index, number in self._numbers.items():
            chain = self._document.chains[index]
            name = self.paint(f"{number:>3} {printable(wording.chain_name(chain))}", self._style(index))
            yield f"{name}  {self.paint(printable(wording.chain_facts(chain)), _FAINT)}"

    def quotations(self) -> Iterator[str]:
        if self._document.quotations:
            yield self.paint("Quotations", _BOLD)
        for quotation in self._document.quotations:
            who = self.paint(
                printable(wording.speech(quotation, self._document)), self._style(quotation.chain)
            )
            notes = self._notes(wording.sureness(quotation.confidence or None))
            yield f"  {who}: {excerpt(quotation.text)}{notes}"

    def relations(self) -> Iterator[str]:
        if self._document.relations:
            yield self.paint("Relations", _BOLD)
        for relation in self._document.relations:
            notes = self._notes(wording.senses(relation), wording.sureness(relation.confidence))
            yield f"  {printable(wording.signal(relation))}{notes}"
            yield f"    Arg1: {printable(wording.joined(relation.arg1))}"
            yield f"    Arg2: {printable(wording.joined(relation.arg2))}"
