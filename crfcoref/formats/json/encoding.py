"""A document's annotations as JSON text.

This is on the tagging path. Formatting strings directly takes less time than building
dictionaries for `json.dumps`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from json.encoder import encode_basestring as quote

from crfcoref.document import (
    Chain,
    Document,
    Edit,
    Mention,
    Pronoun,
    Quotation,
    Relation,
    Replacement,
    Span,
    Tokens,
)
from crfcoref.formats.json.records import dumps


def members(document: Document, sentences: Iterable[tuple[int, int]]) -> Iterator[str]:
    """Yield further members of a JSON object in pieces, so that a book's are copied only once more."""
    lists = {
        "pronouns": map(_pronoun, document.pronouns),
        "chains": map(_chain, document.chains),
        "relations": map(_relation, document.relations),
        "entities": (f'{{{_place(entity)}, "type": {quote(entity.type)}}}' for entity in document.entities),
        "quotations": map(_quotation, document.quotations),
        "replacements": map(_replacement, document.replacements),
        "sentences": (f'{{"start": {start}, "end": {end}}}' for start, end in sentences),
    }
    for name, items in lists.items():
        yield from (f', "{name}": [', ", ".join(items), "]")


def tokens(tokens: Tokens) -> str:
    columns = {name: getattr(tokens, name) for name in Tokens.__dataclass_fields__}
    lists = {name: column for name, column in columns.items() if column is not None}
    return dumps(
        {name: column if isinstance(column, list) else column.tolist() for name, column in lists.items()}
    )


def edits(edits: Iterable[Edit]) -> str:
    items = (
        f'{{"source": {_span(edit.source)}, "output": {_span(edit.output)}, '
        f'"chain": {_number(edit.chain)}, "confidence": {edit.confidence:.4f}}}'
        for edit in edits
    )
    return f"[{', '.join(items)}]"


def _place(span: Span) -> str:
    return f'"start": {span.start}, "end": {span.end}, "text": {quote(span.text)}'


def _span(span: Span | None) -> str:
    return "null" if span is None else f"{{{_place(span)}}}"


def _spans(spans: Iterable[Span]) -> str:
    return f"[{', '.join(map(_span, spans))}]"


def _string(value: str | None) -> str:
    return "null" if value is None else quote(value)


def _number(value: int | None) -> str:
    return "null" if value is None else str(value)


def _mention(mention: Mention) -> str:
    parts = f', "parts": {_spans(mention.parts)}' if mention.parts else ""
    return f'{{{_place(mention)}, "head": {_span(mention.head)}, "kind": {_string(mention.kind)}{parts}}}'


def _chain(chain: Chain) -> str:
    entity = "" if chain.entity is None else f'"entity": {quote(chain.entity)}, '
    return (
        f'{{"name": {_string(chain.name)}, "aliases": [{", ".join(map(quote, chain.aliases))}], '
        f'"type": {_string(chain.type)}, "gender": {_string(chain.gender)}, {entity}'
        f'"mentions": [{", ".join(map(_mention, chain.mentions))}]}}'
    )


def _pronoun(pronoun: Pronoun) -> str:
    others = ", ".join(
        [f'{{{_place(other)}, "confidence": {other.confidence:.4f}}}' for other in pronoun.alternatives]
    )
    split = f', "antecedents": {_spans(pronoun.antecedents)}' if pronoun.antecedents else ""
    return (
        f'{{{_place(pronoun)}, "anaphoric": {"true" if pronoun.anaphoric else "false"}, '
        f'"confidence": {pronoun.confidence:.4f}, "antecedent": {_span(pronoun.antecedent)}, '
        f'"alternatives": [{others}]{split}, "chain": {_number(pronoun.chain)}}}'
    )


def _quotation(quotation: Quotation) -> str:
    return (
        f'{{{_place(quotation)}, "speaker": {_span(quotation.speaker)}, "chain": {_number(quotation.chain)}, '
        f'"addressee": {_number(quotation.addressee)}, "confidence": {quotation.confidence:.4f}}}'
    )


def _relation(relation: Relation) -> str:
    others = f', "other_senses": {dumps(relation.other_senses)}' if relation.other_senses else ""
    confidence = "null" if relation.confidence is None else f"{relation.confidence:.4f}"
    return (
        f'{{"type": {quote(relation.type)}, "connective": {_spans(relation.connective)}, '
        f'"sense": {quote(relation.sense)}, "full_sense": {quote(relation.senses[0])}{others}, '
        f'"confidence": {confidence}, '
        f'"arg1": {_spans(relation.arg1)}, "arg2": {_spans(relation.arg2)}}}'
    )


def _replacement(item: Replacement) -> str:
    sure = "true" if item.passes(None) else "false"
    return (
        f'{{{_place(item)}, "replacement": {quote(item.replacement)}, '
        f'"chain": {_number(item.chain)}, "confidence": {item.confidence:.4f}, "sure": {sure}}}'
    )
