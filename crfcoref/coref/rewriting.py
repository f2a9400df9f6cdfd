"""The words that can stand in each pronoun's place, so that the sentence stays grammatical."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Bools, Ints, counts_before, pick
from crfcoref.coref.extents import Extents
from crfcoref.coref.resolution import Outcome


class Rewrite(NamedTuple):
    pronoun: int
    last: int
    """The last token that is replaced: the pronoun, or a clitic after it."""
    words: str
    confidence: float


def rewrites(extents: Extents, outcome: Outcome) -> Iterator[Rewrite]:
    """Yield a rewrite for each pronoun that can have one, in text order."""
    mentions, tokens = extents.mentions, extents.tokens
    language, words = tokens.language, tokens.vocabulary.tokens
    rows = _replaceable(extents, outcome.chains.referents).nonzero()[0]
    referents, heads = outcome.chains.referents[rows], mentions.heads[rows]
    possessive = mentions.role.among("possessor") | mentions.form.among("possessive", "independent")
    clitic = np.append(~tokens.spaced & (tokens.is_verb | tokens.word_class.among("genitive")), False)[
        heads + 1
    ]
    possessors = mentions.at(extents.short[0][referents])
    phrases = _Wordings(extents, referents)
    done: dict[int, tuple[str, float]] = {}
    columns = (
        rows,
        heads,
        referents,
        possessors,
        possessive[rows],
        clitic,
        outcome.referent_confidence[rows],
    )
    plural = mentions.number.among("plural") & ~mentions.coordinated
    for row, head, referent, possessor, owns, contracted, confidence in zip(
        *(c.tolist() for c in columns), strict=True
    ):
        phrase: str | None = phrases[referent]
        if (
            phrase and possessor in done and done[possessor][1] >= confidence
        ):  # "her brother": "Mara's brother"
            phrase = f"{done[possessor][0]} {phrase.partition(' ')[2]}"
        if phrase and owns:
            phrase = language.possessive(phrase, bool(plural[referent]))
            if phrase and len(phrase) < 40:
                done[row] = (phrase, confidence)
        elif phrase and contracted:
            following = tokens.tag[head + 2 : head + 4].tolist()
            phrase = language.contracted(phrase, words[head + 1], following)
        if phrase:
            phrase = phrase[0].upper() + phrase[1:] if words[head][0].isupper() else phrase
            yield Rewrite(row, head + (contracted and not owns), phrase, confidence)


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
    unfit = mentions.form.among("reflexive") | disagrees | question_tag | misspoken | inside
    return mentions.is_third & extents.is_quotable[referents] & ~unfit


class _Wordings(dict[int, str]):
    """Each referent's short form, as it reads in the middle of a sentence."""

    def __init__(self, extents: Extents, referents: Ints) -> None:
        mentions, tokens = extents.mentions, extents.tokens
        rows = np.unique(referents)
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
        texts = extents.spans(first + indefinite, last)[2]
        columns = (rows, indefinite | counted, recased & ~indefinite)
        for text, row, introduced, lowered in zip(texts, *(c.tolist() for c in columns), strict=True):
            text = " ".join(text.replace("_", "").split() if text.count("_") % 2 else text.split())
            text = text[:1].lower() + text[1:] if lowered else text
            self[row] = tokens.language.definite(text) if introduced else text
