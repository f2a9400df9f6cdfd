"""The marks for a document's mentions, pronouns, quotations and relations.

Scripts and style sheets read these attributes:

- `data-span`, the offsets of a mention or pronoun, as "4-9", and `data-antecedents`, those of its antecedents
- `data-chain`, its chain's number, and `data-hue`
- `data-relation`, a relation's number; its arguments have the roles "7:1" and "7:2"
- `data-quotation`, a quotation's offsets, and `data-speaker`, the number of its speaker's chain
- `data-sign`, what is shown for a mark that has no words of its own
- `data-tip`, the card's text
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from crfcoref.document import Document, Offsets, Relation, Span
from crfcoref.view import wording
from crfcoref.view.marked_text import Mark, escaped

_HUES = 10
_LONGEST_ARGUMENT, _LONGEST_SPEAKER = 200, 20
_RELATION_SIGN = "◇"


def chain_attributes(number: int) -> str:
    return f'data-chain="{number}" data-hue="{(number - 1) % _HUES}"'


def chain_button(number: int, name: str, facts: str) -> str:
    return f"<button {chain_attributes(number)}>{escaped(name)} <small>{escaped(facts)}</small></button>"


def mention_mark(span: Offsets, number: int | None, more: str = "") -> Mark:
    """Without a chain's number, it is the mark of a pronoun that is in none."""
    looks = 'class="cc-alone"' if number is None else chain_attributes(number)
    return Mark(*span, f'data-span="{_key(span)}" {looks}{more}')


def quotation_mark(span: Offsets, speaker: str | None, more: str = "") -> Mark:
    sign = escaped(wording.shortened(speaker or "?", _LONGEST_SPEAKER))
    return Mark(span[0], span[0], f'data-quotation="{_key(span)}" data-sign="{sign}:"{more}')


def document_marks(document: Document, numbers: dict[int, int]) -> list[Mark]:
    """`numbers` are those of the chains to mark."""
    marks = [*_mention_marks(document, numbers)]
    taken = {(mark.start, mark.end) for mark in marks}
    return [*marks, *_relation_marks(document.relations, taken), *_quotation_marks(document, numbers)]


def role_changes(document: Document) -> dict[int, set[str]]:
    """Return the arguments that start or end at each offset."""
    changes: defaultdict[int, set[str]] = defaultdict(set)
    for number, relation in enumerate(document.relations):
        for role, spans in ((f"{number}:1", relation.arg1), (f"{number}:2", relation.arg2)):
            for span in spans:
                changes[span.start] ^= {role}
                changes[span.end] ^= {role}
    return changes


def _mention_marks(document: Document, numbers: dict[int, int]) -> Iterator[Mark]:
    details, unmarked, names = {}, set[Offsets](), wording.mention_names(document)
    for pronoun in document.pronouns:
        lines = [f"{pronoun.text} → {wording.answer(pronoun, document)}", *_sureness(pronoun.confidence)]
        lines += [f"Runners-up: {wording.runners_up(pronoun, names)}"] if pronoun.alternatives else []
        antecedents = _offsets(pronoun.antecedents or filter(None, [pronoun.antecedent]))
        unmarked.update(antecedents)
        keys = " ".join(map(_key, antecedents))
        details[pronoun.start, pronoun.end] = f' data-antecedents="{keys}"{_tip(lines)}'
    for index, number in numbers.items():
        for mention in document.chains[index].mentions:
            unmarked.discard(span := (mention.start, mention.end))
            attributes = mention_mark(span, number, details.pop(span, "")).attributes
            yield from (Mark(*part, attributes) for part in _offsets(mention.parts or [mention]))
    yield from (mention_mark(span, None, more) for span, more in details.items())
    yield from (Mark(*span, f'data-span="{_key(span)}"') for span in sorted(unmarked - details.keys()))


def _relation_marks(relations: list[Relation], taken: set[Offsets]) -> Iterator[Mark]:
    """A relation gets a sign if it has no connective, or if another mark has the very same words."""
    sharing = defaultdict(list)
    for relation in relations:
        sharing[tuple(_offsets(relation.connective))].append(relation)
    for number, relation in enumerate(relations):
        spans = _offsets(relation.connective)
        others = [other for other in sharing[tuple(spans)] if other is not relation] if spans else []
        lines = [f"{wording.signal(relation)}: {wording.senses(relation)}".removesuffix(": ")]
        lines += _sureness(relation.confidence)
        for name, argument in (("Arg1", relation.arg1), ("Arg2", relation.arg2)):
            lines.append(f"{name}: {wording.joined(argument, longest=_LONGEST_ARGUMENT)}")
        lines += [f"Also here: {wording.senses(other)}" for other in others[:3]]
        attributes = f'data-relation="{number}"{_tip(lines)}'
        if taken.issuperset(spans):
            yield Mark(relation.start, relation.start, f'{attributes} data-sign="{_RELATION_SIGN}"')
        else:
            taken.update(spans)
            yield from (Mark(*span, attributes) for span in spans)


def _quotation_marks(document: Document, numbers: dict[int, int]) -> Iterator[Mark]:
    for quotation in document.quotations:
        lines = [wording.speech(quotation, document), *_sureness(quotation.confidence or None)]
        chain = f' data-speaker="{numbers[quotation.chain]}"' if quotation.chain in numbers else ""
        span = quotation.start, quotation.end
        yield quotation_mark(span, wording.speaker(quotation, document), chain + _tip(lines))


def _offsets(spans: Iterable[Span]) -> list[Offsets]:
    return [(span.start, span.end) for span in spans if span.start < span.end]


def _key(span: Offsets) -> str:
    return f"{span[0]}-{span[1]}"


def _sureness(confidence: float | None) -> list[str]:
    return [f"Confidence: {share}"] if (share := wording.sureness(confidence)) else []


def _tip(lines: list[str]) -> str:
    return f' data-tip="{"&#10;".join(map(escaped, lines))}"'
