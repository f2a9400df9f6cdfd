"""What the terminal and the page both say about a document's annotations. Not yet made safe to show."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from crfcoref.document import Chain, Document, Pronoun, Quotation, Relation, Span

Names = Mapping[tuple[int, int], str | None]
"""The name of each mention's chain, by the mention's offsets."""

_LONGEST_QUOTE = 60


def shortened(text: str, longest: int = _LONGEST_QUOTE) -> str:
    """Return text as one short line."""
    line = " ".join(text.split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def joined(spans: Iterable[Span], separator: str = " … ", longest: int = _LONGEST_QUOTE) -> str:
    return separator.join(shortened(span.text, longest) for span in spans)


def chain_numbers(document: Document) -> dict[int, int]:
    """Number the chains of two or more mentions from 1, by their index."""
    linked = (index for index, chain in enumerate(document.chains) if len(chain.mentions) > 1)
    return {index: number for number, index in enumerate(linked, 1)}


def chain_name(chain: Chain) -> str:
    return shortened(chain.name or chain.mentions[0].text)


def chain_facts(chain: Chain) -> str:
    return shortened(
        ", ".join(filter(None, (chain.type, chain.gender, counted(len(chain.mentions), "mention"))))
    )


def answer(pronoun: Pronoun, document: Document) -> str:
    if pronoun.antecedents:
        return joined(pronoun.antecedents, " + ")
    if pronoun.antecedent is None and pronoun.chain is not None:
        return chain_name(document.chains[pronoun.chain])
    if pronoun.antecedent is None:
        return "(unresolved)" if pronoun.anaphoric else "(no antecedent)"
    return named(
        pronoun.antecedent.text, None if pronoun.chain is None else document.chains[pronoun.chain].name
    )


def runners_up(pronoun: Pronoun, names: Names | None = None) -> str:
    return ", ".join(
        f"{named(other.text, names.get((other.start, other.end)) if names else None)} {other.confidence:.0%}"
        for other in pronoun.alternatives
    )


def sureness(confidence: float | None) -> str:
    """People's labels have a confidence of 1, or none, which is not worth showing."""
    return "" if confidence in (None, 1) else f"{confidence:.0%}"


def signal(relation: Relation) -> str:
    words = joined(relation.connective)
    return (
        words if words and relation.type == "Explicit" else f"{words} ({shortened(relation.type)})".lstrip()
    )


def senses(relation: Relation) -> str:
    return "; ".join(map(shortened, filter(None, relation.senses)))


def speaker(quotation: Quotation, document: Document) -> str | None:
    if quotation.chain is not None:
        return chain_name(document.chains[quotation.chain])
    return shortened(quotation.speaker.text) if quotation.speaker else None


def speech(quotation: Quotation, document: Document) -> str:
    """Say who speaks, and to whom."""
    addressee = (
        "" if quotation.addressee is None else f" to {chain_name(document.chains[quotation.addressee])}"
    )
    return f"{speaker(quotation, document) or '(no speaker)'}{addressee}"


def mention_names(document: Document) -> Names:
    return {(m.start, m.end): chain.name for chain in document.chains for m in chain.mentions}


def named(text: str, name: str | None) -> str:
    """Return a mention's words, with its chain's name unless they hold it."""
    words = shortened(text)
    return f"{words} ({shortened(name)})" if name and name.lower() not in words.lower() else words
