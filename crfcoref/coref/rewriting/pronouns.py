"""The words that can stand in each pronoun's place, so that the sentence stays grammatical."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Bools, Ints, counts_before, distinct, pick
from crfcoref.coref.linkers.default import Outcome
from crfcoref.coref.mentions.extents import Extents
from crfcoref.languages.site import Site

_LONGEST_OWNER = 40


class Rewrite(NamedTuple):
    pronoun: int
    last: int
    """The last token that is replaced: the pronoun, or a word that moves or changes with it."""
    words: str
    confidence: float
    first: int


def rewrites(extents: Extents, outcome: Outcome) -> Iterator[Rewrite]:
    """Yield a rewrite for each pronoun that can have one, in text order."""
    mentions, tokens = extents.mentions, extents.tokens
    language, words = tokens.language, tokens.vocabulary.tokens
    rows = _replaceable(extents, outcome.chains.referents).nonzero()[0]
    referents = outcome.chains.referents[rows]
    phrases = _Wordings(extents, referents)
    columns = (rows, referents, mentions.at(extents.short[0][referents]), outcome.referent_confidence[rows])
    done: dict[int, tuple[str, float]] = {}
    taken = -1
    for site, row, referent, possessor, confidence in zip(
        _sites(extents, rows, referents), *(c.tolist() for c in columns), strict=True
    ):
        phrase = phrases[referent]
        if (
            possessor in done
            and phrase.lower().startswith(words[mentions.heads[possessor]].lower())
            and done[possessor][1] >= confidence
        ):  # "her brother": "Mara's brother"
            phrase = done[possessor][0] + phrase[len(words[mentions.heads[possessor]]) :]
        placed = language.placed(phrase, site) if phrase else None
        if placed and placed.first > taken and extents.surface.is_whole(placed.first, placed.last):
            first, taken, text = placed
            if site.owns and first == taken and len(text) < _LONGEST_OWNER:
                done[row] = (text, confidence)
            text = text[0].upper() + text[1:] if words[first][0].isupper() else text
            yield Rewrite(row, taken, text, confidence, first)


def _sites(extents: Extents, rows: Ints, referents: Ints) -> Iterator[Site]:
    mentions, tokens, segments = extents.mentions, extents.tokens, extents.tokens.segments
    heads, governors = mentions.heads[rows], tokens.heads[mentions.heads[rows]]
    leaning = np.append(~tokens.spaced & (tokens.is_verb | tokens.word_class.among("genitive")), False)
    opener = extents.short[0][referents]
    determined = tokens.category[opener].among("DET", "PRON") & ~tokens.word_class[opener].among("indefinite")
    columns = (
        heads - tokens.rows_before[heads],
        heads + tokens.rows_after[heads] + 1,
        np.where(heads > 0, segments.ends[heads - 1], 0),
        segments.starts[heads],
        heads,
        governors,
        np.maximum(pick(extents.short[1], mentions.at(governors), -1), governors),
        (mentions.role.among("possessor") | mentions.form.among("possessive", "independent"))[rows],
        leaning[heads + 1],
        (mentions.number.among("plural") & ~mentions.coordinated)[referents],
        mentions.gender.among("feminine")[referents],
        ~determined & ~extents.named[referents],
    )
    words, tags, text = tokens.vocabulary.tokens, tokens.tag.tolist(), segments.batch.text
    for first, stop, before, start, head, governor, owned_end, owns, leans, plural, feminine, bare in zip(
        *(c.tolist() for c in columns), strict=True
    ):
        gap = text[before:start] if before <= start else None
        place = (range(first, stop), head, governor, owned_end)
        yield Site(words, tags, extents.text, *place, owns, leans, gap, plural, feminine, bare)


def _replaceable(extents: Extents, referents: Ints) -> Bools:
    mentions, tokens, heads = extents.mentions, extents.tokens, extents.mentions.heads
    first, last = (edge[referents] for edge in extents.short)
    # The verb would no longer agree: "The council said they are late."
    disagrees = mentions.is_subject & (mentions.number.ids != mentions.number.ids[referents])
    disagrees &= (
        pick(
            tokens.tag.renamed(map(tokens.language.number, tokens.tag.names)).among("plural", "singular")
            | tokens.word_class.among("copula"),
            np.where(heads + 1 < tokens.size, heads + 1, -1),
        )
        | ~extents.named[referents]
    )
    disagrees &= ~tokens.tag[heads[referents]].renamed(map(tokens.language.number, tokens.tag.names)).among(
        "either"
    )
    asks = np.append(tokens.spelled("?"), False)[heads + 1]
    question_tag = (
        asks
        & (tokens.is_verb | tokens.category.among("ADV", "PART"))[heads - 1]
        & ~mentions.role.among("object")
    )
    # "My brother" is someone else in another person's mouth.
    personal = counts_before(mentions.phrases.pronoun_field("person").among("1", "2"))
    misspoken = (personal[last + 1] > personal[first]) & (mentions.voice != mentions.voice[referents])
    inside = (first <= heads) & (heads <= last)
    # "IT" is an acronym, "It" within a sentence a title, and "he or she" is nobody.
    within = (tokens.rows_before[heads] > 0) & ~tokens.casing[heads - 1].among("symbol", "digit")
    other_word = tokens.casing[heads].among("upper") | (tokens.casing[heads].among("capital") & within)
    gendered = np.append(mentions.phrases.pronoun_field("gender").among("masculine", "feminine"), [False] * 2)
    either = np.append(tokens.category.among("CCONJ"), False)
    other_word |= gendered[heads] & (
        (either[heads + 1] & gendered[heads + 2]) | (either[heads - 1] & gendered[heads - 2])
    )
    unfit = other_word | mentions.form.among("reflexive") | disagrees | question_tag | misspoken | inside
    return mentions.is_third & extents.is_quotable[referents] & ~unfit


class _Wordings(dict[int, str]):
    """Each referent's short form, as it reads in the middle of a sentence."""

    def __init__(self, extents: Extents, referents: Ints) -> None:
        mentions, tokens = extents.mentions, extents.tokens
        rows = distinct(referents)
        first, last = (edge[rows] for edge in extents.short)
        indefinite = tokens.word_class[first].among("indefinite") & (first < last)
        counted = mentions.definiteness[rows].among("counted") & tokens.category[first].among("NUM")
        opening = (tokens.rows_before[first] == 0) | tokens.category[first - 1].among("PUNCT")
        common = (
            ~tokens.category[first].among("PROPN")
            & ~mentions.phrases.is_title[first]
            & ~tokens.spelled("i")[first]
        )
        common &= (tokens.entity[first] < 0) | tokens.category[first].among("DET")
        recased = opening & common & tokens.casing[first].among("capital")
        texts = [
            text or "" for text in map(extents.surface.copy, (first + indefinite).tolist(), last.tolist())
        ]
        columns = (rows, indefinite | counted, recased & ~indefinite)
        for text, row, introduced, lowered in zip(texts, *(c.tolist() for c in columns), strict=True):
            text = text[:1].lower() + text[1:] if lowered else text
            self[row] = tokens.language.definite(text) if introduced and text else text
