"""Which mentions are worth comparing: a bounded number for each, near ones by position, far ones by key."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from crfcoref.arrays import Array, Bools, Ints, changes, distinct, last_marked, pick, ranges
from crfcoref.coref.attended import attended_phrases
from crfcoref.coref.mentions.table import Mentions

_NEAR_PRONOUN = 16
_NEAR_PHRASE = 10
_BY_KEY = 5
_AHEAD = 3


@dataclass(frozen=True, eq=False)
class Candidates:
    """Pairs of mentions, sorted by anaphor, and then with the nearest earlier candidate first."""

    anaphors: Ints
    antecedents: Ints

    @classmethod
    def union(cls, mentions: Mentions, *parts: tuple[Ints, Ints]) -> Candidates:
        anaphors, antecedents = map(np.concatenate, zip(*parts, strict=True))
        size = mentions.size
        # Later candidates, which serve cataphora, sort after all earlier ones.
        distance = np.where(antecedents < anaphors, anaphors - antecedents, size + antecedents - anaphors)
        anaphors, distance = np.divmod(distinct(anaphors * 2 * size + distance), max(2 * size, 1))
        return cls(anaphors, np.where(distance < size, anaphors - distance, anaphors + distance - size))

    def __len__(self) -> int:
        return len(self.anaphors)

    def __getitem__(self, rows: Array | slice) -> Candidates:
        return Candidates(self.anaphors[rows], self.antecedents[rows])


def nearest(mentions: Mentions, anaphors: Bools, eligible: Bools, count: int) -> tuple[Ints, Ints]:
    """Pair each anaphor with the `count` eligible mentions before it in its text."""
    rows, pool = anaphors.nonzero()[0], eligible.nonzero()[0]
    if not (len(rows) and len(pool)):
        return rows[:0], pool[:0]
    stops = pool.searchsorted(rows)
    lowest = mentions.document[pool].searchsorted(mentions.document[rows])
    owner, places = ranges(np.maximum(stops - count, lowest), stops)
    return rows[owner], pool[places]


def ahead(mentions: Mentions, anaphors: Bools, eligible: Bools, count: int) -> tuple[Ints, Ints]:
    """Pair each anaphor with the `count` eligible mentions after it in its sentence."""
    rows, pool = anaphors.nonzero()[0], eligible.nonzero()[0]
    starts = pool.searchsorted(rows, "right")
    highest = mentions.sentence[pool].searchsorted(mentions.sentence[rows], "right")
    owner, places = ranges(starts, np.minimum(starts + count, highest))
    return rows[owner], pool[places]


def sharing_key(mentions: Mentions, eligible: Bools, count: int, *keys: Ints) -> tuple[Ints, Ints]:
    """Pair each eligible mention with the `count` before it that share any of its keys. 0 is no key."""
    table = np.stack(keys, 1) * eligible[:, None]
    rows, _ = used = table.nonzero()
    values = table[used] + mentions.document[rows]
    order = values.argsort(kind="stable")
    rows, values = rows[order], values[order]
    fresh = changes(values) | changes(rows)
    rows, values = rows[fresh], values[fresh]
    places = np.arange(len(rows))
    owner, earlier = ranges(np.maximum(places - count, last_marked(changes(values))), places)
    same_text = mentions.document[rows[owner]] == mentions.document[rows[earlier]]
    return rows[owner][same_text], rows[earlier][same_text]


def phrase_candidates(mentions: Mentions) -> Candidates:
    """Return the candidates of names and other noun phrases."""
    tokens, names, phrase = mentions.tokens, mentions.names, mentions.is_phrase
    referring = mentions.kind.among("nominal") & mentions.definiteness.among("definite", "demonstrative")
    referring &= mentions.last - mentions.first < 4
    # News often describes someone before it names them.
    animate = mentions.nature.among("person", "group")
    newcomer = animate & mentions.kind.among("name") & (mentions.seen == 0)
    described = (
        animate & mentions.kind.among("nominal") & ~mentions.number.among("plural") & (mentions.name < 0)
    )
    found = Candidates.union(
        mentions,
        sharing_key(
            mentions,
            phrase,
            _BY_KEY,
            mentions.key,
            names.first_word,
            pick(tokens.lemma, mentions.noun),
            pick(tokens.lemma, names.last),
        ),
        sharing_key(
            mentions,
            phrase,
            2,
            mentions.core,
            names.whole,
            names.initials,
            pick(tokens.sense, mentions.noun) << 32,
        ),
        nearest(mentions, referring, phrase, _NEAR_PHRASE),
        attended_phrases(mentions),
        nearest(mentions, referring, mentions.kind.among("name"), _BY_KEY),
        nearest(mentions, newcomer, described, _AHEAD),
    )
    return found[mentions.heads[found.anaphors] != mentions.heads[found.antecedents]]


def pronoun_candidates(mentions: Mentions) -> Candidates:
    """Return the candidates of third-person and demonstrative pronouns: those that could agree."""
    tokens, kind, nature, number = mentions.tokens, mentions.kind, mentions.nature, mentions.number
    phrase, third, stated = mentions.is_phrase, mentions.is_third, mentions.stated_gender
    demonstrative, plural = kind.among("demonstrative"), number.among("plural")
    named = mentions.name >= 0
    animate = (
        nature.among("person", "animal", "-")
        | (named & ~nature.among("time"))
        | (pick(tokens.personhood, mentions.noun) > 1)
    )
    # A given name that stands alone is a person's, whatever type it was given.
    alone = (
        (mentions.names.likely_gender > 0)
        & (mentions.first == mentions.last)
        & ~nature.among("place", "group")
    )
    individual = ~plural & ((stated > 0) | (named & nature.among("person")) | alone)
    parts = _open_candidates(mentions) if mentions.is_open.any() else []
    third = third & ~mentions.is_open
    for gender in (1, 2):
        pronouns = third & ~plural & (stated == gender)
        fitting = phrase & ~mentions.coordinated & (~plural | named) & animate & (stated != 3 - gender)
        parts += _near_and_ahead(mentions, pronouns, pronouns, fitting)
    neuter = third & ~plural & (stated == 0)
    things = phrase & (~plural | named | mentions.coordinated) & (stated == 0)
    parts += _near_and_ahead(mentions, neuter, neuter | demonstrative | (third & plural), things)
    many = phrase & ~individual & (plural | nature.among("person", "group", "animal", "place", "name", "-"))
    many |= phrase & mentions.tagged_number.among("either")
    parts += _near_and_ahead(mentions, third & plural, (third & plural) | demonstrative, many)
    parts += [
        nearest(
            mentions,
            demonstrative,
            (phrase & ~individual) | neuter | demonstrative | (third & plural),
            _NEAR_PHRASE,
        ),
        nearest(mentions, neuter | demonstrative, kind.among("event"), _AHEAD),
    ]
    found = Candidates.union(mentions, *parts)
    return found[
        ~is_bound(mentions, found.anaphors, found.antecedents) & ~mentions.is_label[found.antecedents]
    ]


def _open_candidates(mentions: Mentions) -> list[tuple[Ints, Ints]]:
    """Pronouns that serve people and things alike agree with a noun's grammar, where they show any."""
    parts, number, gender = [], mentions.number, mentions.noun_gender
    # The tagger only guesses the gender of a name that has no article.
    guessed = mentions.kind.among("name") & (mentions.determiner < 0)
    gender = np.where(guessed, mentions.names.likely_gender * mentions.nature.among("person"), gender)
    for own_number, own_gender in np.unique(
        np.stack([number.ids, gender], 1)[mentions.is_open], axis=0
    ).tolist():
        name = number.names[own_number]
        agreeing = ((name == "-") | number.among(name, "-")) & (gender != 3 - own_gender)
        fitting = agreeing | (mentions.nature.among("group") & (name == "plural"))
        anaphors = mentions.is_open & (number.ids == own_number) & (gender == own_gender)
        # Through "lhe" or "seu", which show no gender, "ela" could end in a man's chain.
        alike = mentions.is_third & ((gender == own_gender) | (own_gender == 0))
        parts += _near_and_ahead(mentions, anaphors, fitting & alike, fitting & mentions.is_phrase)
    return parts


def _near_and_ahead(
    mentions: Mentions, anaphors: Bools, pronouns: Bools, phrases: Bools
) -> list[tuple[Ints, Ints]]:
    if not np.count_nonzero(anaphors):
        return []
    return [
        nearest(mentions, anaphors, pronouns, _BY_KEY),
        nearest(mentions, anaphors, phrases, _NEAR_PRONOUN),
        ahead(mentions, anaphors & (mentions.order < 3), phrases & mentions.is_subject, 1),
    ]


def is_bound(mentions: Mentions, anaphors: Ints, antecedents: Ints) -> Bools:
    """Mark the pairs in which a plain object pronoun would refer to its own subject: "Leo saw him"."""
    return (own_subject(mentions)[anaphors] == mentions.heads[antecedents]) & ~mentions.coordinated[
        antecedents
    ]


def own_subject(mentions: Mentions) -> Ints:
    """Return the token of the subject that a plain object pronoun cannot refer to, or -1."""
    tokens = mentions.tokens
    plain = mentions.role.among("object") & mentions.form.among("object", "plain")
    return np.where(plain, pick(tokens.subject, tokens.heads[mentions.heads], -1), -1)
