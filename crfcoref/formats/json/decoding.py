"""From the fields of a JSON line to a document's annotations."""

from __future__ import annotations

from typing import Any

import numpy as np

from crfcoref.document import (
    Alternative,
    Chain,
    Document,
    Entity,
    Mention,
    Pronoun,
    Quotation,
    Relation,
    Replacement,
    Span,
    Tokens,
)
from crfcoref.formats.json.records import Record, ShapeError, expect, list_of, optional

ANNOTATIONS = (
    "tokens",
    "sentences",
    "entities",
    "chains",
    "pronouns",
    "quotations",
    "relations",
    "replacements",
)
"""In the order that they are decoded: later ones point into the chains."""


class Decoder:
    """Has a method for each annotation, which takes its list of objects. `tokens` takes one object."""

    def __init__(self, document: Document) -> None:
        self._document = document

    def decode(self, name: str, value: object) -> Any:
        if name == "tokens":
            return None if value is None else self._tokens(expect(value, dict))
        decode_item = {
            "sentences": self._span,
            "entities": self._entity,
            "chains": self._chain,
            "pronouns": self._pronoun,
            "quotations": self._quotation,
            "relations": self._relation,
            "replacements": self._replacement,
        }[name]
        return [decode_item(item) for item in list_of(value, dict)]

    def _offsets(self, item: Record) -> tuple[int, int, str]:
        if "start" not in item or "end" not in item:
            raise ShapeError('a span needs "start" and "end"')
        text, start, end = self._document.text, expect(item["start"], int), expect(item["end"], int)
        if not 0 <= start <= end <= len(text):
            raise ShapeError(f"the span {start} to {end} is not within the text's {len(text)} characters")
        found = text[start:end]
        if item.get("text", found) != found:
            raise ShapeError(
                f'the text has "{found[:40]}" from {start} to {end}, not "{str(item["text"])[:40]}"'
            )
        return start, end, found

    def _span(self, item: Record) -> Span:
        return Span(*self._offsets(item))

    def _optional_span(self, value: object) -> Span | None:
        return None if value is None else self._span(expect(value, dict))

    def _spans(self, value: object) -> list[Span]:
        return [self._span(item) for item in list_of(value, dict)]

    def _chain_number(self, item: Record, key: str = "chain") -> int | None:
        number = optional(item.get(key), int)
        if number is not None and not 0 <= number < len(self._document.chains):
            raise ShapeError(f"there is no chain {number}")
        return number

    def _entity(self, item: Record) -> Entity:
        return Entity(*self._offsets(item), expect(item.get("type"), str))

    def _mention(self, item: Record) -> Mention:
        head, parts = self._optional_span(item.get("head")), tuple(self._spans(item.get("parts")))
        return Mention(*self._offsets(item), head, optional(item.get("kind"), str), parts)

    def _chain(self, item: Record) -> Chain:
        if not (mentions := [self._mention(mention) for mention in list_of(item.get("mentions"), dict)]):
            raise ShapeError('a chain needs "mentions"')
        mentions.sort(key=lambda mention: (mention.start, mention.end))
        name, type, gender = (optional(item.get(key), str) for key in ("name", "type", "gender"))
        entity = None if item.get("entity") is None else str(item["entity"])
        return Chain(mentions, name, list_of(item.get("aliases"), str), type, gender, entity)

    def _pronoun(self, item: Record) -> Pronoun:
        antecedent = self._optional_span(item.get("antecedent"))
        return Pronoun(
            *self._offsets(item),
            expect(item.get("anaphoric", antecedent is not None), bool),
            _confidence(item),
            antecedent,
            [
                Alternative(*self._offsets(other), _confidence(other))
                for other in list_of(item.get("alternatives"), dict)
            ],
            self._spans(item.get("antecedents")),
            self._chain_number(item),
        )

    def _quotation(self, item: Record) -> Quotation:
        chains = self._chain_number(item), self._chain_number(item, "addressee")
        speaker = self._optional_span(item.get("speaker"))
        return Quotation(*self._offsets(item), speaker, *chains, _confidence(item))

    def _relation(self, item: Record) -> Relation:
        if not (senses := list_of([item["sense"]] if "sense" in item else item.get("senses"), str)):
            raise ShapeError('a relation needs a "sense"')
        connective, arg1, arg2 = (self._spans(item.get(key)) for key in ("connective", "arg1", "arg2"))
        others = senses[1:] + list_of(item.get("other_senses"), str)
        type, full_sense = (
            expect(item.get("type", "Explicit"), str),
            expect(item.get("full_sense") or "", str),
        )
        confidence = None if item.get("confidence") is None else _confidence(item)
        return Relation(connective, senses[0], arg1, arg2, type, others, full_sense, confidence)

    def _replacement(self, item: Record) -> Replacement:
        words = expect(item.get("replacement"), str)
        return Replacement(
            *self._offsets(item),
            words,
            self._chain_number(item),
            _confidence(item),
            optional(item.get("sure"), bool),
        )

    def _tokens(self, item: Record) -> Tokens:
        words, text = list_of(item.get("words"), str), self._document.text

        def numbers(key: str, low: int, high: int, size: int | None = len(words)) -> Any:
            values = list_of(item.get(key), int)
            if size not in (None, len(values)) or not all(low <= value <= high for value in values):
                raise ShapeError(f'"{key}" should hold a number from {low} to {high} for each word')
            return np.array(values, np.int64)

        def strings(key: str, size: int = len(words)) -> list[str] | None:
            if item.get(key) is not None and len(expect(item[key], list)) != size:
                raise ShapeError(f'"{key}" should hold {size} strings')
            return list_of(item.get(key), str) or None

        starts, ends = numbers("starts", 0, len(text)), numbers("ends", 0, len(text))
        firsts = numbers("sentence_starts", 0, len(words) - 1, None)
        if (starts >= ends).any() or (np.diff(starts) < 0).any() or (np.diff(ends) < 0).any():
            raise ShapeError("the words should be in text order, and none of them empty")
        if words and (firsts[:1].tolist() != [0] or (np.diff(firsts) <= 0).any()):
            raise ShapeError('"sentence_starts" should rise from 0')
        heads = None if item.get("heads") is None else numbers("heads", -1, len(words) - 1)
        tags, deprels, speakers, universal = map(strings, ("tags", "deprels", "speakers", "universal_tags"))
        trees = strings("trees", len(firsts))
        return Tokens(starts, ends, words, firsts, tags, heads, deprels, speakers, trees, universal)


def _confidence(item: Record) -> float:
    value = item.get("confidence", 1.0)
    if type(value) not in (int, float):
        raise ShapeError('"confidence" should be a number')
    return value
