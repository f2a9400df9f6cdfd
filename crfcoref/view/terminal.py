"""A document's text with its chains marked, then its pronouns and relations, for a terminal."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from crfcoref.document import Document, Pronoun, Span

_COLOURS = ("36", "33", "35", "32", "34", "31", "1;36", "1;33", "1;35", "1;32", "1;34", "1;31")
_BOLD, _FAINT = "1", "2"
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LONGEST_QUOTE = 60
# Control characters but tab and line feed, and the marks that reorder a line.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Return text that a terminal shows and does not obey."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text.replace("\r\n", "\n"))


def excerpt(text: str) -> str:
    """Return text as one short, printable line."""
    line = " ".join(text.split())
    return printable(line if len(line) <= _LONGEST_QUOTE else line[: _LONGEST_QUOTE - 1] + "…")


def render(document: Document, number: int = 1, *, colour: bool = True) -> str:
    """Return the view. Chains have numbers as well as colours, so it reads without the colours too."""
    view = _View(document, colour)
    sections = [view.paint(excerpt(document.id), _BOLD), view.marked_text().strip("\n")]
    sections += ["\n".join(lines) for lines in (view.pronouns(), view.chains(), view.relations())]
    return "\n" * (number > 1) + "\n\n".join(filter(None, sections)) + "\n" if any(sections) else ""


class _View:
    def __init__(self, document: Document, colour: bool) -> None:
        self._document, self._colour = document, colour
        linked = (index for index, chain in enumerate(document.chains) if len(chain.mentions) > 1)
        self._numbers = {index: number for number, index in enumerate(linked, 1)}

    def paint(self, text: str, style: str | None) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self._colour and style and text else text

    def _style(self, chain: int | None) -> str | None:
        return _COLOURS[(self._numbers[chain] - 1) % len(_COLOURS)] if chain in self._numbers else None

    def _subscript(self, chain: int | None) -> str:
        return str(self._numbers[chain]).translate(_SUBSCRIPTS) if chain in self._numbers else ""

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
        width = max(map(len, labels), default=0)
        for pronoun, label in zip(self._document.pronouns, labels, strict=True):
            others = ", ".join(
                f"{excerpt(other.text)} {other.confidence:.0%}" for other in pronoun.alternatives
            )
            confidence = self.paint(
                f"{pronoun.confidence:.0%}" + (f"  or {others}" if others else ""), _FAINT
            )
            word = self.paint(label.ljust(width), self._style(pronoun.chain))
            yield f"  {word} → {self._answer(pronoun)}  {confidence}"

    def _answer(self, pronoun: Pronoun) -> str:
        if pronoun.antecedents:
            return _joined(pronoun.antecedents, " + ")
        if pronoun.antecedent is None:
            return "(unresolved)" if pronoun.anaphoric else "(no antecedent)"
        name = None if pronoun.chain is None else self._document.chains[pronoun.chain].name
        antecedent = excerpt(pronoun.antecedent.text)
        return f"{antecedent} ({excerpt(name)})" if name and name != pronoun.antecedent.text else antecedent

    def chains(self) -> Iterator[str]:
        if self._numbers:
            yield self.paint("Chains", _BOLD)
        for index, number in self._numbers.items():
            chain = self._document.chains[index]
            name = self.paint(
                f"{number:>3} {excerpt(chain.name or chain.mentions[0].text)}", self._style(index)
            )
            facts = ", ".join(filter(None, (chain.type, chain.gender, f"{len(chain.mentions)} mentions")))
            yield f"{name}  {self.paint(excerpt(facts), _FAINT)}"

    def relations(self) -> Iterator[str]:
        if self._document.relations:
            yield self.paint("Relations", _BOLD)
        for relation in self._document.relations:
            signal = _joined(relation.connective) or excerpt(relation.type)
            yield f"  {signal}  {self.paint(excerpt(relation.sense), _FAINT)}"
            yield f"    Arg1: {_joined(relation.arg1)}"
            yield f"    Arg2: {_joined(relation.arg2)}"


def _joined(spans: Iterable[Span], separator: str = " … ") -> str:
    return separator.join(excerpt(span.text) for span in spans)
