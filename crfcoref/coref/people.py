"""Chains of noun phrases, in which one person's names stay together and two people's stay apart.

One wrong link can merge two characters for a whole book, so no link may contradict what a chain's names say.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Ints, root_of, roots_of
from crfcoref.coref.candidates import Candidates, sharing_key
from crfcoref.coref.cast import GENDERS
from crfcoref.coref.chains import Chains
from crfcoref.coref.mentions.table import Mentions

_HABITUAL, _CUSTOMARY = 3, 10  # uses of a name
_MAN = GENDERS.index("masculine")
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
    document: int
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
    for anaphor, antecedent in chain(
        short_forms, zip(links.anaphors.tolist(), links.antecedents.tolist(), strict=True)
    ):
        first, second = sorted((root_of(parents, anaphor), root_of(parents, antecedent)))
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
    spellings = [name for family in families for name in family]
    familiar = {(n.document, *n.words): n.mention for n in spellings if not n.title and n.uses >= _HABITUAL}
    first_use = person[firsts][spelling]
    talking = _talking(mentions, person, first_use) if familiar else set()
    for family in families:
        for name in family:
            peers = [other for other in family if other.uses * _STRAY >= name.uses]
            shared[name.mention] = _is_shared(name, peers)
            meaning[name.mention] = _identity(
                name, peers, _has_junior(name, family, familiar, talking), mentions
            )
    links = list(_short_forms(spellings, meaning))
    shared[[short for short, _ in links]] = False
    identities.update(zip(person.tolist(), map(meaning.__getitem__, first_use.tolist()), strict=True))
    keys = np.zeros(mentions.size, np.int64)
    keys[person] = names.whole[person] * ~shared[first_use]
    keys = np.where(mentions.is_label, (mentions.voices.speaker[mentions.heads] + 1) << 32, keys)
    keys = np.where(names.character >= 0, (names.character + 1) << 48, keys)
    return identities, keys, links


def _short_forms(names: list[_Name], meaning: dict[int, Identity]) -> Iterator[tuple[int, int]]:
    """Pair each much used "Emma", "Stubb" or "Miss Hale" with the fuller names that it is clearly short for.

    In a long text they may never come near enough to be each other's candidates.
    """
    holders = defaultdict(list)
    for name in sorted(names, key=lambda name: -name.uses):
        if name.title or len(name.words) > 1:
            for word in {name.words[0], name.words[-1]}:
                holders[name.document, word].append(name)
    for name in names:
        if len(name.words) > 1 or name.uses < _HABITUAL:
            continue
        fuller = [other for other in holders[name.document, name.words[0]] if _shortens(name, other)]
        if name.uses >= _CUSTOMARY and any(other.gender == _MAN for other in fuller):
            # Where women go by "Mrs." and "Miss", the bare surname is the man's.
            fuller = [other for other in fuller if other.gender == (name.gender or _MAN) or not other.title]
        usual = [other for other in fuller if meaning[fuller[0].mention].joined(meaning[other.mention])]
        if sum(other.uses for other in usual) >= _CLEARLY * sum(other.uses for other in fuller):
            # A stray "Aunt Emma" would give her a title that keeps "Miss Woodhouse" out.
            taken = [other for other in usual if other.words == usual[0].words or other.uses >= _HABITUAL]
            yield from ((name.mention, other.mention) for other in taken)


def _shortens(short: _Name, full: _Name) -> bool:
    if not short.title:
        return True
    by_surname = full.words[-1] == short.words[0] and full.gender == short.gender
    return len(full.words) > 1 and (by_surname or full.title == short.title)


def _families(mentions: Mentions, rows: Ints, uses: Ints) -> Iterator[list[_Name]]:
    """Yield the distinct names of each text that end in one word."""
    names, lower = mentions.names, mentions.tokens.lower
    columns = (mentions.document, names.title_word, mentions.gender.ids, names.first, names.last)
    families = defaultdict(list)
    for row, count, (document, title, gender, first, last) in zip(
        rows.tolist(), uses.tolist(), np.stack(columns, 1)[rows].tolist(), strict=True
    ):
        words = tuple(lower[first : last + 1].tolist())
        families[document, words[-1]].append(_Name(row, document, count, title, gender, words))
    # No real family has more spellings, and comparing them all would take quadratic time.
    return (family[at : at + 100] for family in families.values() for at in range(0, len(family), 100))


def _is_shared(name: _Name, family: list[_Name]) -> bool:
    """Whether a name is a bare surname that several people have."""
    if name.title or len(name.words) > 1:
        return False
    titles = {other.title for other in family if other.title}
    return len(titles) > 1 or len({other.words[0] for other in family if len(other.words) > 1}) > 1


def _talking(mentions: Mentions, rows: Ints, first_use: Ints) -> set[tuple[int, int]]:
    """Return the pairs of names, by their first uses, that more than once speak in successive paragraphs."""
    says, names = np.append(mentions.tokens.word_class.among("speech"), False), mentions.names
    speaks = (says[names.start[rows] - 1] | says[names.end[rows] + 1]) & (mentions.quotation[rows] < 0)
    speakers, follows = first_use[speaks], np.diff(mentions.paragraph[rows[speaks]]) == 1
    pairs = list(zip(speakers[:-1][follows].tolist(), speakers[1:][follows].tolist(), strict=True))
    return {pair for pair, count in Counter([*pairs, *(pair[::-1] for pair in pairs)]).items() if count > 1}


def _has_junior(
    name: _Name, family: list[_Name], familiar: dict[tuple[int, ...], int], talking: set[tuple[int, int]]
) -> bool:
    """Whether "Mr. Hale" is not the `familiar` "John" Hale: the two talk, or that one is "Mr. John Hale"."""
    return any(
        (other.title == name.title and other.uses >= _HABITUAL) or (name.mention, given) in talking
        for other in family
        if len(other.words) > 1 and (given := familiar.get((name.document, other.words[0]))) is not None
    )


def _identity(name: _Name, family: list[_Name], has_junior: bool, mentions: Mentions) -> Identity:
    words = set(name.words)
    titles = Counter({other.title: other.gender for other in family if other.title}.values())
    if name.title and len(name.words) == 1:
        fuller = [other for other in family if len(other.words) > 1 and other.gender in (0, name.gender)]
        if (
            len({other.words[0] for other in fuller}) > 1
            or has_junior
            or (titles[name.gender] > 1 and not any(other.title == name.title for other in fuller))
        ):
            words.add(name.title)  # it stands for the given name that the text leaves open
    # Beside a Mr. and a Mrs., the usual gender of a given name is worth trusting.
    gender = (
        name.gender
        if len(titles) > 1
        else int(mentions.stated_gender[name.mention] or mentions.names.shown_gender[name.mention])
    )
    return Identity(int(mentions.names.character[name.mention]) + 1, gender, name.title, frozenset(words))
