"""What the terminal and the page both say about chains, pronouns and relations. Not yet made safe to show."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from crfcoref.document import Chain, Document, Pronoun, Span

Names = Mapping[tuple[int, int], str | None]
"""The name of each mention's chain, by the mention's offsets."""

_LONGEST_QUOTE = 60


def shortened(text: str, longest: int = _LONGEST_QUOTE) -> str:
    """Return text as one short line."""
    line = " ".join(text.split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def joined(spans: Iterable[Span], separator: str = " … ", longest: int = _LONGEST_QUOTE) -> str:
    return separator.join(shortened(span.text, longest) for span in spans)


def chain_numbers(document: Document) -> dict[int, int]:
    """Number the chains of two or more mentions from 1, by their index."""
    linked = (index for index, chain in enumerate(document.chains) if len(chain.mentions) > 1)
    return {index: number for number, index in enumerate(linked, 1)}


def chain_name(chain: Chain) -> str:
    return shortened(chain.name or chain.mentions[0].text)


def chain_facts(chain: Chain) -> str:
    return shortened(", ".join(filter(None, (chain.type, chain.gender, f"{len(chain.mentions)} mentions"))))


def answer(pronoun: Pronoun, document: Document) -> str:
    if pronoun.antecedents:
        return joined(pronoun.antecedents, " + ")
    if pronoun.antecedent is None:
        return "(unresolved)" if pronoun.anaphoric else "(no antecedent)"
    return _named(pronoun.antecedent, None if pronoun.chain is None else document.chains[pronoun.chain].name)


def runners_up(pronoun: Pronoun, names: Names | None = None) -> str:
    return ", ".join(
        f"{_named(other, names.get((other.start, other.end)) if names else None)} {other.confidence:.0%}"
        for other in pronoun.alternatives
    )


def mention_names(document: Document) -> Names:
    return {(m.start, m.end): chain.name for chain in document.chains for m in chain.mentions}


def _named(span: Span, name: str | None) -> str:
    words = shortened(span.text)
    return f"{words} ({shortened(name)})" if name and name.lower() not in words.lower() else words
