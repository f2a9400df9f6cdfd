"""Chains of noun phrases, in which one person's names stay together and two people's stay apart.

One wrong link can merge two characters for a whole book, so no link may contradict what a chain's names say.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Ints, roots_of
from crfcoref.coref.candidates import Candidates, sharing_key
from crfcoref.coref.chains import Chains
from crfcoref.coref.mentions import Mentions

_HABITUAL = 3  # so many uses of "Mr. John Hale" show that a plain "Mr. Hale" is someone else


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
    identities, keys = _identities(mentions)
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

    for anaphor, antecedent in zip(links.anaphors.tolist(), links.antecedents.tolist(), strict=True):
        first, second = sorted((root_of(anaphor), root_of(antecedent)))
        if first != second:
            ours, theirs = identities.get(first), identities.get(second)
            if both := ours.joined(theirs) if ours and theirs else ours or theirs:
                identities[first] = both
            if both or not ours:
                parents[second] = first
    roots = roots_of(np.array(parents, np.int64))
    return Chains(mentions, np.where(roots == mentions.rows, -1, roots))


def _identities(mentions: Mentions) -> tuple[dict[int, Identity], Ints]:
    """Return what is known of some mentions, and for each a key that it shares only with the same person."""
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
    for family in _families(mentions, person[firsts], uses):
        for name in family:
            shared[name.mention] = _is_shared(name, family)
            meaning[name.mention] = _identity(name, family, mentions)
    first_use = person[firsts][spelling]
    identities.update(zip(person.tolist(), map(meaning.__getitem__, first_use.tolist()), strict=True))
    keys = np.zeros(mentions.size, np.int64)
    keys[person] = names.whole[person] * ~shared[first_use]
    keys = np.where(mentions.is_label, (mentions.voices.speaker[mentions.heads] + 1) << 32, keys)
    return identities, np.where(names.character >= 0, (names.character + 1) << 48, keys)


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
