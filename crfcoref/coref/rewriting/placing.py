"""Putting the chosen words in their places, so that the sentences stay grammatical."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Ints, pick
from crfcoref.coref.rewriting.wording import Wording
from crfcoref.languages.site import Site

_LONGEST_OWNER = 40


class Choice(NamedTuple):
    mention: int
    source: int
    """The mention whose words replace it."""
    confidence: float
    sure: bool


class Rewrite(NamedTuple):
    first: int
    last: int
    """The tokens that are replaced: the mention, and words that move or change with it."""
    words: str
    choice: Choice


def placed(wording: Wording, choices: Sequence[Choice]) -> Iterator[Rewrite]:
    """Yield the rewrites that can be made. `choices` are pronouns in text order."""
    mentions, language, words = wording.mentions, wording.tokens.language, wording.tokens.vocabulary.tokens
    rows, sources = np.array([choice[:2] for choice in choices], np.int64).reshape(-1, 2).T
    possessors = mentions.at(wording.bounds[0][sources]).tolist()
    owners: dict[int, Rewrite] = {}
    for choice, site, possessor in zip(
        choices, sites(wording, rows, sources, mentions.heads[rows]), possessors, strict=True
    ):
        phrase = wording.text(choice.source, owner=site.owns)
        if phrase and (owner := owners.get(possessor)) and (owner.choice.sure or not choice.sure):
            # "Her brother" becomes "Mara's brother".
            pronoun, _, owned = phrase.partition(" ")
            phrase = f"{owner.words} {owned}" if pronoun.lower() == words[owner.first].lower() else phrase
        found = language.placed(phrase, site) if phrase else None
        if found and wording.surface.is_whole(found.first, found.last):
            if site.owns and found.first == found.last and len(found.words) < _LONGEST_OWNER:
                owners[choice.mention] = Rewrite(*found, choice)
            # "I" has a capital anywhere.
            opens = len(words[found.first]) > 1 or not any(
                map(str.isalnum, words[site.sentence.start : found.first])
            )
            yield Rewrite(
                *found[:2], cased_as(found.words, words[found.first]) if opens else found.words, choice
            )


def cased_as(text: str, replaced: str) -> str:
    """Give a text the capital of the word that it replaces, unless it begins as "iPhone" does."""
    return text[0].upper() + text[1:] if replaced[0].isupper() and not text[1:2].isupper() else text


def sites(wording: Wording, rows: Ints, sources: Ints, heads: Ints) -> Iterator[Site]:
    """Describe the places of some mentions, at their tokens `heads`."""
    mentions, tokens, segments = wording.mentions, wording.tokens, wording.tokens.segments
    governors = tokens.heads[heads]
    leaning = np.append(~tokens.spaced & (tokens.is_verb | tokens.word_class.among("genitive")), False)
    columns = (
        heads - tokens.rows_before[heads],
        heads + tokens.rows_after[heads] + 1,
        np.where(heads > 0, segments.ends[heads - 1], 0),
        segments.starts[heads],
        heads,
        governors,
        np.maximum(pick(wording.bounds[1], mentions.at(governors), -1), governors),
        (mentions.role.among("possessor") | mentions.form.among("possessive", "independent"))[rows],
        leaning[heads + 1],
        (mentions.number.among("plural") & ~mentions.coordinated)[sources],
        mentions.gender.among("feminine")[sources],
        wording.is_bare[sources],
    )
    words, tags, relations = tokens.vocabulary.tokens, tokens.tag.tolist(), tokens.deprel.tolist()
    for first, stop, before, start, head, governor, owned_end, owns, leans, plural, feminine, bare in zip(
        *(c.tolist() for c in columns), strict=True
    ):
        gap = segments.batch.text[before:start] if before <= start else None
        place = (range(first, stop), head, governor, owned_end, owns, leans, gap)
        yield Site(words, tags, relations, wording.extents.text, *place, plural, feminine, bare)
