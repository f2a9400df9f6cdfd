"""Gives each named entity of an annotated document a chain, and each such chain its names."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from crfcoref.crossdoc.formats.linked import ace_type, name_of, one_line
from crfcoref.crossdoc.names import HAN, IS_HAN
from crfcoref.crossdoc.words import (
    ABBREVIATIONS,
    CALENDAR,
    DETERMINERS,
    JOINING,
    OF,
    ON,
    PARTICLES,
    PRONOUNS,
    TITLES,
    WEEKDAYS,
)
from crfcoref.document import Chain, Document, Entity, Mention

_UNNAMED_TYPES = frozenset(("time", "date", "number", "cardinal", "ordinal", "money", "percent", "quantity"))
_TOKEN = re.compile(
    rf"[{HAN}][{HAN}·•]*|(?:[^\W\d_]\.){{2,}}|\w+(?:(?:-|['’](?!s\b))\w+)*(?:(?<=\b[A-Z])\.)?|\S"
)
_AFFILIATION = re.compile(rf"^(\S+ \S+) {OF} .*")
_PLAIN_WORD = re.compile(r"(?<=\w )[a-z]\w+(?= \w)")
"""One between two others, and so not a part of a web address."""
_REACH = 200
"""Characters on either side of a mention's head in which its name is sought."""


def with_names(document: Document) -> Document:
    """Return the document with a `name` on just those chains that have a proper name.

    That is the longest one; the others are its `aliases`. Chains keep their places, and new ones follow.
    """
    entities = sorted(
        (entity for entity in document.entities if entity.type.lower() not in _UNNAMED_TYPES and entity.text),
        key=lambda entity: entity.start,
    )
    owners = _owners(entities, document.chains)
    held: dict[int, list[Entity]] = {}
    for at, number in sorted(owners.items()):
        held.setdefault(number, []).append(entities[at])
    guessed = not document.entities and any(not m.kind for chain in document.chains for m in chain.mentions)
    plain = set(_PLAIN_WORD.findall(document.text)) if guessed else None
    chains = [
        _named(chain, held.get(at, []), document.text, plain) for at, chain in enumerate(document.chains)
    ]
    by_name = {name: chain for chain in chains if chain.name for name in (*chain.aliases, chain.name)}
    for at, entity in enumerate(entities):
        if at not in owners and (name := _tidied(entity.text, entity.type)):
            if name not in by_name:
                by_name[name] = Chain([], name, type=entity.type)
                chains.append(by_name[name])
            by_name[name].mentions.append(Mention(entity.start, entity.end, entity.text, kind="name"))
    for chain in chains:
        chain.mentions.sort(key=lambda mention: (mention.start, mention.end))
    return replace(document, chains=chains)


def named_references(document: Document) -> list[tuple[Chain, str]]:
    """Return the chains that have an entity id, each with the name that it is known by."""
    chains = [chain for chain in document.chains if chain.entity is not None]
    if not all(chain.name for chain in chains):
        pairs = zip(document.chains, with_names(document).chains, strict=False)
        return [(old, name_of(new if new.name else old)) for old, new in pairs if old.entity is not None]
    return [(chain, name_of(chain)) for chain in chains]


def single_mentions(document: Document) -> list[Chain]:
    """Return a chain for each mention, in text order. It keeps nothing of its old chain but the entity id."""
    singles = {
        (mention.start, mention.end): Chain([mention], one_line(mention.text) or "_", entity=chain.entity)
        for chain in reversed(document.chains)
        for mention in chain.mentions
    }
    return [singles[place] for place in sorted(singles)]


def _owners(entities: list[Entity], chains: list[Chain]) -> dict[int, int]:
    """Return the chain of each entity that is the head of a mention; the shortest mention decides."""
    if not entities:
        return {}
    starts, owners = [entity.start for entity in entities], {}
    mentions = [(mention, number) for number, chain in enumerate(chains) for mention in chain.mentions]
    for mention, number in sorted(mentions, key=lambda item: item[0].start - item[0].end):
        place = mention.head.start if mention.head else mention.end - 1
        at = bisect_right(starts, place) - 1
        if at >= 0 and place < entities[at].end and mention.kind != "coordination":
            whole = mention.start <= entities[at].start and entities[at].end <= mention.end
            if whole or at not in owners:
                owners[at] = number
    return owners


def _named(chain: Chain, entities: list[Entity], text: str, plain: set[str] | None) -> Chain:
    """`plain` has the text's words in lower case, where capitals are all that tells a name."""
    kind = chain.type or next(iter(Counter(entity.type for entity in entities).most_common(1)), (None,))[0]
    names = [entity.text for entity in entities]
    if not names and (kind or "").lower() not in _UNNAMED_TYPES:
        sure = [mention for mention in chain.mentions if mention.kind == "name"]
        names = [name for mention in sure for name in _name_in(mention, text)]
        if plain is not None:
            guesses = (
                name for mention in chain.mentions if not mention.kind for name in _name_in(mention, text)
            )
            names += [name for name in guesses if not (name.istitle() and name.lower() in plain)]
        if names and chain.name and not any(mention.head for mention in sure):
            names = [chain.name, *chain.aliases]
    names = sorted(
        dict.fromkeys(filter(None, (_tidied(name, kind) for name in names))), key=len, reverse=True
    )
    mentions = list(chain.mentions)
    if not names:
        return replace(chain, mentions=mentions, name=None, aliases=[])
    return replace(chain, mentions=mentions, name=names[0], aliases=names[1:], type=kind)


def _tidied(name: str, kind: str | None) -> str:
    """Return the name without what often runs into it in news; nothing if it is only an office."""
    name, kind = one_line(name), ace_type(kind)
    rest, _, last = name.rpartition(" ")
    if rest and kind != "OTHER" and last.lower() in WEEKDAYS:
        name = rest.removesuffix(f" {ON}")
    if kind != "PER":
        return name
    # "President of France" is an office, and in "Tanya Chan of the Civic Party" the name ends at "of".
    is_office = TITLES.issuperset(name.partition(f" {OF} ")[0].lower().replace(".", "").split())
    return "" if is_office else _AFFILIATION.sub(r"\1", name)


def _name_in(mention: Mention, text: str) -> Iterator[str]:
    """Yield the run of capitalised words around the mention's head, or else its first such run."""
    if mention.kind and not mention.head:
        yield mention.text
        return
    head = mention.head.start if mention.head else mention.start
    runs = list(_runs(text, max(mention.start, head - _REACH), min(mention.end, head + _REACH)))
    if mention.head:
        yield next((text[start:end] for start, end in runs if start <= head < end), mention.head.text)
        return
    for start, end in runs[:1] if runs and runs[-1][1] < mention.end else runs[-1:]:
        rest, word = text[end : mention.end].lstrip(), text[start:end].lower()
        # "Chicago police" is not a name, though "Chicago, Illinois" and "Chicago's" hold one.
        if not (rest[:1].isalpha() or word in PRONOUNS or word in CALENDAR):
            yield text[start:end]


def _runs(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    run, last = None, ""
    for token in _TOKEN.finditer(text, start, end):
        word, lower = token[0], token[0].lower()
        if (word != lower and (run or lower not in DETERMINERS)) or IS_HAN(word):
            run = (run[0] if run else token.start(), token.end())
        elif run and word[0].isdigit() and last not in PARTICLES:
            run = (run[0], token.end())
        elif run and not (word in ("&", "-") or lower in JOINING or (word == "." and last in ABBREVIATIONS)):
            yield run
            run = None
        last = lower
    if run:
        yield run
