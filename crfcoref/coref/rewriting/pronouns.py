"""Third-person pronouns: which of them can give way to a noun phrase, and to which."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from crfcoref.arrays import Bools, Ints, best_in_groups, counts_before, pick
from crfcoref.coref.candidates import Candidates
from crfcoref.coref.rewriting.confidence import Edits
from crfcoref.coref.rewriting.placing import Choice
from crfcoref.coref.rewriting.wording import Wording

_NAME_ALLOWANCE = 0.1
"""How much less sure than a phrase a name may be, when neither is sure enough."""
_TERSE_DIALOGUE = 6


def wordings(wording: Wording, bears_name: Bools) -> Candidates:
    """Pair each pronoun with its chain's usual name and, unless that bears it, its nearest noun phrase."""
    chains = wording.chains
    rows = (wording.mentions.is_third & replaceable(wording)).nonzero()[0]
    name, nearest = wording.usual_name[chains.of[rows]], chains.referents[rows]
    sources = np.stack([name, np.where(bears_name[nearest], -1, nearest)], 1).ravel()
    pairs = Candidates(rows.repeat(2), sources)[sources >= 0]
    return pairs[wording.is_quotable[pairs.antecedents] & _fit(wording, pairs.anaphors, pairs.antecedents)]


def choices(edits: Edits) -> Iterator[Choice]:
    """Yield each pronoun's name if that is sure, or else the surer of its wordings."""
    if not edits.size:
        return
    confidence, threshold = edits.judged()
    sure, named = confidence >= threshold, ~edits.wording.among("phrase")
    best = best_in_groups(confidence + sure + named * np.where(sure, 1, _NAME_ALLOWANCE), edits.pronoun)
    columns = (edits.pronoun, edits.source, confidence, sure)
    yield from map(Choice, *(column[best].tolist() for column in columns))


def replaceable(wording: Wording) -> Bools:
    """Mark the pronouns in whose place a noun phrase can stand."""
    mentions, tokens, heads = wording.mentions, wording.tokens, wording.mentions.heads

    def at(offset: int, marks: Bools) -> Bools:
        within = (tokens.rows_before[heads] >= -offset) & (tokens.rows_after[heads] >= offset)
        return marks[(heads + offset) % tokens.size] & within

    question_tag = at(1, tokens.spelled("?")) & at(-1, tokens.is_verb | tokens.category.among("ADV", "PART"))
    question_tag &= ~mentions.role.among("object")
    # "IT" is an acronym, "It" within a sentence a title, and "he or she" is nobody.
    casing, either = tokens.casing, tokens.category.among("CCONJ") | tokens.spelled("/")
    other_word = at(0, casing.among("upper")) | (
        at(0, casing.among("capital")) & mentions.is_third & at(-1, ~casing.among("symbol", "digit"))
    )
    gendered = mentions.phrases.pronoun_field("gender").among("masculine", "feminine")
    other_word |= gendered[heads] & ((at(1, either) & at(2, gendered)) | (at(-1, either) & at(-2, gendered)))
    # A noun cannot take the modifier of "them all" or "he who".
    modified = at(1, tokens.word_class.among("quantifier") & ~tokens.precedes_head) & ~mentions.is_subject
    modified |= at(1, tokens.word_class.among("relative")) & mentions.form.among("subject")
    other_word |= (tokens.entity[heads] >= 0) & at(-1, tokens.entity >= 0)  # within a title
    return ~(mentions.form.among("reflexive") | question_tag | other_word | modified)


def _fit(wording: Wording, pronouns: Ints, sources: Ints) -> Bools:
    mentions, tokens = wording.mentions, wording.tokens
    heads, (first, last) = mentions.heads[pronouns], (edge[sources] for edge in wording.bounds)
    number, tagged = mentions.number, tokens.tag.mapped(tokens.language.number)
    differs = (number.ids[pronouns] != number.ids[sources]) & ~number[pronouns].among("-")
    differs &= ~tagged[mentions.heads[sources]].among("either")
    # The verb would no longer agree: "The council said they are late."
    verb = tokens.heads[heads]
    finite = np.where(tokens.auxiliary[verb] >= 0, tokens.auxiliary[verb], verb)
    inflected = tagged.among("plural", "singular") | tokens.word_class.among("copula")
    agrees = pick(inflected, finite) | inflected[(heads + 1) % tokens.size]
    disagrees = differs & mentions.is_subject[pronouns] & (agrees | ~wording.by_name[sources])
    # "My brother" is someone else in another person's mouth.
    personal, voice = counts_before(mentions.phrases.pronoun_field("person").among("1", "2")), mentions.voice
    moved = voice[pronouns] != voice[sources]
    if (speaks := personal[last + 1] > personal[first]).any():
        unmarked = (voice[pronouns] < 0) & (mentions.dialogue[pronouns] >= _TERSE_DIALOGUE)
        moved |= unmarked & (mentions.paragraph[pronouns] != mentions.paragraph[sources])
    inside = (wording.extents.first[sources] <= heads) & (heads <= last)
    # In "the keys they stick", the phrase would stand twice.
    inside |= mentions.is_subject[pronouns] & (heads - last == 1) & (tokens.rows_before[heads] > 0)
    return ~(disagrees | (speaks & moved) | inside)
