"""Chains of noun phrases, in which one person's names stay together and two people's stay apart.

One wrong link can merge two characters for a whole book, so no link may contradict what a chain's names say.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Ints, roots_of
from crfcoref.coref.candidates import Candidates, sharing_key
from crfcoref.coref.chains import Chains
from crfcoref.coref.mentions.table import Mentions

_HABITUAL = 3  # so many uses of "Mr. John Hale" show that a plain "Mr. Hale" is someone else
_CLEARLY = 0.75
_STRAY = 15  # a spelling says nothing about a name that is this many times as common


class Identity(NamedTuple):
    """What a chain's mentions say of who it is. 0 is unknown."""

    character: int = 0
    gender: int = 0
    title: int = 0
    words: frozenset[int] = frozenset()

    def joined(self, other: Identity) -> Identity | None:
        """Return the identity of one person who is both, if there can be one."""
        facts = list(zip(self[:3], other[:3], strict=True))
        if any(ours and theirs and ours != theirs for ours, theirs in facts):
            return None
        if not (self.words <= other.words or other.words <= self.words):
            return None
        character, gender, title = (ours or theirs for ours, theirs in facts)
        return Identity(character, gender, title, self.words | other.words)


class _Name(NamedTuple):
    """One way in which a text names a person."""

    mention: int
    """The first that has it."""
    uses: int
    title: int
    gender: int
    words: tuple[int, ...]
    """Without titles."""


def link_phrases(mentions: Mentions, links: Candidates) -> Chains:
    """Join equal names, and then make those of `links` that cause no contradiction, in their order."""
    identities, keys, short_forms = _identities(mentions)
    later, earlier = sharing_key(mentions, keys != 0, 1, keys)
    roots = Chains(mentions).linked(later, earlier).of
    for mention in [mention for mention in identities if roots[mention] != mention]:
        identity, root = identities.pop(mention), int(roots[mention])
        if root in identities:
            identities[root] = identities[root]._replace(words=identities[root].words | identity.words)
    parents = roots.tolist()

    def root_of(mention: int) -> int:
        while parents[mention] != mention:
            parents[mention] = parents[parents[mention]]
            mention = parents[mention]
        return mention

    for anaphor, antecedent in chain(
        short_forms, zip(links.anaphors.tolist(), links.antecedents.tolist(), strict=True)
    ):
        first, second = sorted((root_of(anaphor), root_of(antecedent)))
        if first != second:
            ours, theirs = identities.get(first), identities.get(second)
            if both := ours.joined(theirs) if ours and theirs else ours or theirs:
                identities[first] = both
            if both or not ours:
                parents[second] = first
    roots = roots_of(np.array(parents, np.int64))
    return Chains(mentions, np.where(roots == mentions.rows, -1, roots))


def _identities(mentions: Mentions) -> tuple[dict[int, Identity], Ints, list[tuple[int, int]]]:
    """Return what is known of some mentions, keys that only one person's share, and links to full names."""
    names = mentions.names
    person = (names.present & mentions.nature.among("person")).nonzero()[0]
    gendered = (mentions.is_phrase & (mentions.stated_gender > 0)).nonzero()[0]
    identities = {
        mention: Identity(gender=gender)
        for mention, gender in zip(gendered.tolist(), mentions.stated_gender[gendered].tolist(), strict=True)
    }
    _, firsts, spelling, uses = np.unique(names.whole[person] + mentions.document[person], True, True, True)
    shared = np.zeros(mentions.size, bool)
    meaning: dict[int, Identity] = {}
    families = list(_families(mentions, person[firsts], uses))
    for family in families:
        for name in family:
            peers = [other for other in family if other.uses * _STRAY >= name.uses]
            shared[name.mention] = _is_shared(name, peers)
            meaning[name.mention] = _identity(name, peers, mentions)
    first_use = person[firsts][spelling]
    identities.update(zip(person.tolist(), map(meaning.__getitem__, first_use.tolist()), strict=True))
    keys = np.zeros(mentions.size, np.int64)
    keys[person] = names.whole[person] * ~shared[first_use]
    keys = np.where(mentions.is_label, (mentions.voices.speaker[mentions.heads] + 1) << 32, keys)
    keys = np.where(names.character >= 0, (names.character + 1) << 48, keys)
    links = _short_forms([name for family in families for name in family], mentions)
    return identities, keys, [*links, *(link for family in families for link in _bare_surnames(family))]


def _bare_surnames(family: list[_Name]) -> Iterator[tuple[int, int]]:
    """Pair a much used "Stubb" with "Mr. Stubb", if the text has nobody else of that name."""
    usual = [name for name in family if name.uses >= _HABITUAL]
    if len(usual) == 2 and all(len(name.words) == 1 for name in usual):
        yield usual[0].mention, usual[1].mention


def _short_forms(names: list[_Name], mentions: Mentions) -> Iterator[tuple[int, int]]:
    """Pair each much used "Emma" or "Miss Woodhouse" with the full name that it is clearly short for.

    In a long text the two may never come near enough to be each other's candidates.
    """
    holders = defaultdict(list)
    for name in names:
        if len(name.words) > 1:
            for word in (name.words[0], name.words[-1]):
                holders[mentions.document[name.mention], word].append(name)
    for name in names:
        if len(name.words) == 1 and name.uses >= _HABITUAL:
            uses: Counter[tuple[int, ...]] = Counter()
            fitting = [
                other
                for other in holders.get((mentions.document[name.mention], name.words[0]), ())
                if other.words[-1 if name.title else 0] == name.words[0]
                and (other.gender == name.gender or not name.title)
            ]
            for other in fitting:
                uses[other.words] += other.uses
            for words, count in uses.most_common(1):
                if count >= _CLEARLY * uses.total():
                    yield from ((name.mention, other.mention) for other in fitting if other.words == words)


def _families(mentions: Mentions, rows: Ints, uses: Ints) -> Iterator[list[_Name]]:
    """Yield the distinct names of each text that end in one word."""
    names, lower = mentions.names, mentions.tokens.lower
    columns = (mentions.document, names.title_word, mentions.gender.ids, names.first, names.last)
    families = defaultdict(list)
    for row, count, (document, title, gender, first, last) in zip(
        rows.tolist(), uses.tolist(), np.stack(columns, 1)[rows].tolist(), strict=True
    ):
        words = tuple(lower[first : last + 1].tolist())
        families[document, words[-1]].append(_Name(row, count, title, gender, words))
    # No real family has more spellings, and comparing them all would take quadratic time.
    return (family[at : at + 100] for family in families.values() for at in range(0, len(family), 100))


def _is_shared(name: _Name, family: list[_Name]) -> bool:
    """Whether a name is a bare surname that several people have."""
    if name.title or len(name.words) > 1:
        return False
    titles = {other.title for other in family if other.title}
    return len(titles) > 1 or len({other.words[0] for other in family if len(other.words) > 1}) > 1


def _identity(name: _Name, family: list[_Name], mentions: Mentions) -> Identity:
    words = set(name.words)
    titles = Counter({other.title: other.gender for other in family if other.title}.values())
    if name.title and len(name.words) == 1:
        fuller = [other for other in family if len(other.words) > 1 and other.gender in (0, name.gender)]
        if (
            len({other.words[0] for other in fuller}) > 1
            or any(other.title == name.title and other.uses >= _HABITUAL for other in fuller)
            or (titles[name.gender] > 1 and not any(other.title == name.title for other in fuller))
        ):
            words.add(name.title)  # it stands for the given name that the text leaves open
    # Beside a Mr. and a Mrs., the usual gender of a given name is worth trusting.
    gender = name.gender if len(titles) > 1 else int(mentions.stated_gender[name.mention])
    return Identity(int(mentions.names.character[name.mention]) + 1, gender, name.title, frozenset(words))
