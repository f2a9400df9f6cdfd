"""A story's people, read off a document's chains and quotations."""

from __future__ import annotations

import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from crfcoref.coref.cast import name_key
from crfcoref.document import Chain, Document, Quotation, Span

ALIAS_SEPARATOR = " | "

_WORD = re.compile(r"[\u3400-\u9fff]|\w+(?:['’-]\w+)*")
_NARRATED_SHARE, _SPEAKING_SHARE, _LEADING_SHARE = 0.25, 0.1, 0.03
_OFTEN = 5
_NOVEL = 200  # quotations; in such a text, a name that comes once or twice is an allusion


class Person(NamedTuple):
    chain: int
    name: str
    aliases: list[str]
    gender: str | None
    mentions: int
    quotations: int
    words: int


def words_of(quotation: Quotation) -> int:
    return len(_WORD.findall(quotation.text))


def people_of(document: Document) -> list[Person]:
    """Return the characters, the most mentioned first. No alias is also a name of another one."""
    speeches, words = Counter[int | None](), Counter[int | None]()
    for quotation in document.quotations:
        speeches[quotation.chain] += 1
        words[quotation.chain] += words_of(quotation)
    edges = sorted(edge for quotation in document.quotations for edge in (quotation.start, quotation.end))

    def is_narrated(span: Span) -> bool:
        return bisect(edges, span.start) % 2 == 0

    chains = {
        number: chain
        for number, chain in sorted(enumerate(document.chains), key=lambda item: -len(item[1].mentions))
        if _is_character(chain, speeches[number], len(document.quotations), is_narrated)
    }
    names = {number: chain.name or chain.mentions[0].text for number, chain in chains.items()}
    owners = {name_key(name): number for number, name in names.items()}
    return [
        Person(
            number,
            names[number],
            [alias for alias in chain.aliases if owners.setdefault(name_key(alias), number) == number],
            chain.gender,
            len(chain.mentions),
            speeches[number],
            words[number],
        )
        for number, chain in chains.items()
    ]


def _is_character(chain: Chain, speeches: int, total: int, is_narrated: Callable[[Span], bool]) -> bool:
    """Someone with a name who speaks or is in the narration, or someone without one who speaks much."""
    names = [mention for mention in chain.mentions if mention.kind == "name"]
    if not names:
        return speeches > _LEADING_SHARE * total and chain.type in ("person", "animal", None)
    # A family or a nation is named often, and is never "he" or "she".
    single = chain.gender is not None or len(names) < _OFTEN or speeches >= _OFTEN
    if speeches >= _SPEAKING_SHARE * len(names):
        return single and chain.type not in ("organization", "place", "time")
    # What is only ever said is mostly an oath. What ends in a full stop is the "Mr." of "Mr. and Mrs. Hale".
    told = sum(is_narrated(name) and not name.text.endswith(".") for name in names)
    least = max(_NARRATED_SHARE * len(names), _OFTEN * (total >= _NOVEL))
    return chain.type == "person" and single and told >= least
