"""Altered copies of a linked corpus. Real ones have too few namesakes and misprints to learn from."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from random import Random
from typing import TypeVar

from crfcoref.crossdoc.formats.linked import ace_type
from crfcoref.crossdoc.names import Name
from crfcoref.crossdoc.naming import with_names
from crfcoref.document import Chain, Document, Mention, Span

S = TypeVar("S", bound=Span)

_ADDITIONS = {"ORG": "{} Inc", "LOC": "City of {}"}


def rewritten(document: Document, changes: Mapping[str, str]) -> Document:
    """Return the text and its chains with other words in place of some."""
    if not changes:
        return document
    pattern = re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(changes, key=len, reverse=True)))})\b")
    found = list(pattern.finditer(document.text))
    text = pattern.sub(lambda match: changes[match[0]], document.text)
    ends = [match.end() for match in found]
    shifts = [0, *accumulate(len(changes[match[0]]) - len(match[0]) for match in found)]

    def moved(span: S) -> S:
        first, last = bisect_right(ends, span.start), bisect_right(ends, span.end)
        last += last < len(found) and found[last].start() < span.end
        start = min(span.start, found[first].start()) if first < len(found) else span.start
        end = max(span.end, ends[last - 1]) if last else span.end
        start, end = start + shifts[first], end + shifts[last]
        return replace(span, start=start, end=end, text=text[start:end])

    def mention(item: Mention) -> Mention:
        return replace(moved(item), head=item.head and moved(item.head), parts=())

    chains = [replace(c, mentions=list(map(mention, c.mentions)), name=None) for c in document.chains]
    entities = list(map(moved, document.entities))
    return Document(text, document.id, entities=entities, chains=chains, fields=document.fields)


def with_namesakes(
    documents: Sequence[Document], random: Random, *, share: float = 1.0, size: int = 4
) -> tuple[list[Document], dict[str, str]]:
    """Give sets of `size` unrelated people the full name of one of them. Return their new surnames too."""
    documents = list(map(with_names, documents))
    full_names: dict[str, list[str]] = {}
    topics: dict[str, set[str]] = {}
    for document in documents:
        for chain in document.chains:
            if chain.entity and chain.name and ace_type(chain.type) == "PER":
                topics.setdefault(chain.entity, set()).add(document.fields.get("topic", document.id))
                if len(words := _name_words(chain.name)) == 2:
                    full_names.setdefault(chain.entity, words)
    people = random.sample(sorted(full_names), round(share * len(full_names)))
    sets: list[list[str]] = []
    for person in people:
        fitting = (s for s in sets if len(s) < size and all(topics[person].isdisjoint(topics[p]) for p in s))
        if (chosen := next(fitting, None)) is None:
            sets.append(chosen := [])
        chosen.append(person)
    new_names = {person: full_names[s[0]] for s in sets if len(s) > 1 for person in s}

    def changes(document: Document) -> dict[str, str]:
        renamed = [chain.entity for chain in document.chains if chain.entity in new_names]
        return {old: new for id in renamed for old, new in zip(full_names[id], new_names[id], strict=True)}

    surnames = {person: name[-1] for person, name in new_names.items()}
    return [rewritten(document, changes(document)) for document in documents], surnames


def _name_words(text: str) -> list[str]:
    """Return the words of a name without its titles, if they all look like names."""
    words = text.split()[-len(Name.of(text, person=True).words) :]
    return words if all(word.isalpha() and word.istitle() for word in words) else []


def with_variants(document: Document, random: Random, share: float) -> Document:
    """Misspell some names, lengthen them, or shorten them to an initial or an acronym."""
    changes = {}
    for chain in with_names(document).chains:
        if chain.name and len(chain.name) > 6 and random.random() < share:
            words, at = chain.name.split(), random.randrange(1, len(chain.name) - 1)
            capitals = "".join(word[0] for word in words if word[0].isupper())
            if ace_type(chain.type) == "PER" and len(words) == 2 and random.random() < 0.5:
                changes[chain.name] = random.choice(
                    [f"{capitals[:1]}. {words[1]}", f" {capitals[-1:]}. ".join(words)]
                )
            elif ace_type(chain.type) == "ORG" and len(capitals) > 2:
                changes[chain.name] = capitals
            elif ace_type(chain.type) in _ADDITIONS and random.random() < 0.5:
                changes[chain.name] = _ADDITIONS[ace_type(chain.type)].format(chain.name)
            elif chain.name[at].islower():
                slip = random.choice(["", chain.name[at] * 2, random.choice("aeiouyn")])
                changes[chain.name] = chain.name[:at] + slip + chain.name[at + 1 :]
    return rewritten(document, changes)


def as_tagged(document: Document, random: Random) -> Document:
    """Make a tagger's mistakes: get some types wrong, and cut some chains in two."""
    chains = []
    for chain in document.chains:
        cut = random.randrange(len(chain.mentions)) if random.random() < 0.3 else 0
        for mentions in filter(None, (chain.mentions[:cut], chain.mentions[cut:])):
            wrong = random.choice(["person", "organization", "place", "other"])
            kind = wrong if random.random() < 0.15 and chain.type != "time" else chain.type
            chains.append(Chain(mentions, type=kind, entity=chain.entity))
    return replace(document, chains=chains)


def without_types(document: Document) -> Document:
    named = [chain for chain in with_names(document).chains if chain.name]
    return replace(document, entities=[], chains=[replace(chain, type=None) for chain in named])


def as_headlines(document: Document, random: Random, number: int = 6) -> Iterable[Document]:
    """Yield a few of the document's sentences, each as a document."""
    document = replace(document, chains=[chain for chain in with_names(document).chains if chain.name])
    sentences = [(s, chains) for s in document.sentences if (chains := _chains_within(document, s))]
    for sentence, chains in random.sample(sentences, min(number, len(sentences))):
        yield Document(
            sentence.text, f"{document.id}:{sentence.start}", chains=chains, fields=document.fields
        )


def _chains_within(document: Document, sentence: Span) -> list[Chain]:
    def moved(span: S) -> S:
        return replace(span, start=span.start - sentence.start, end=span.end - sentence.start)

    chains = []
    for chain in document.chains:
        if inside := [m for m in chain.mentions if sentence.start <= m.start and m.end <= sentence.end]:
            mentions = [replace(moved(m), head=m.head and moved(m.head), parts=()) for m in inside]
            chains.append(Chain(mentions, type=chain.type, entity=chain.entity))
    return chains
