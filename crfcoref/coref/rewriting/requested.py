"""The rewrites that are made only on request: descriptions, and the speaker's "I" and "you"."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from crfcoref.arrays import Bools, Floats, Ints, is_among, pick
from crfcoref.coref.linkers.default import Outcome, Resolution
from crfcoref.coref.rewriting.confidence import Support
from crfcoref.coref.rewriting.placing import Choice, Rewrite, cased_as, placed, sites
from crfcoref.coref.rewriting.pronouns import replaceable
from crfcoref.coref.rewriting.wording import Wording

_SURE_DESCRIPTION, _SURE_PARTICIPANT = 0.4, 0.7
_LONGEST_DESCRIPTION = 4
_LABELLED, _CALLED, _ADDRESSED, _GUESSED = 0.99, 0.9, 0.78, 0.5
"""The confidence in a turn's speaker; in an addressee who is named, or only inferred; and in a mere link."""


def descriptions(wording: Wording, support: Support) -> Iterator[Rewrite]:
    """Put each chain's usual name in the place of phrases such as "the company"."""
    mentions, tokens, extents = wording.mentions, wording.tokens, wording.extents
    name, first, last = wording.usual_name[wording.chains.of], mentions.determiner, mentions.heads
    plain = mentions.kind.among("nominal") & mentions.definiteness.among("definite", "demonstrative")
    plain &= ~extents.named & (first == extents.first) & (last - first < _LONGEST_DESCRIPTION)
    # Whatever follows the head, but for a possessive ending, says more than the name would.
    plain &= (extents.last == last) | (
        (extents.last == last + 1) & tokens.word_class.among("genitive")[extents.last]
    )
    plain &= (
        ~mentions.role.among("predicate", "root", "vocative", "compound") & ~mentions.phrases.is_apposed[last]
    )
    agrees = mentions.number.among("plural") == mentions.number.among("plural")[name]
    introduced = (name >= 0) & (
        wording.chains.members[wording.chains.starts[wording.chains.of]] < mentions.rows
    )
    rows = (plain & agrees & introduced).nonzero()[0]
    confidences = support.of_phrases[rows].tolist()
    for row, site, confidence in zip(
        rows.tolist(), sites(wording, rows, name[rows], first[rows]), confidences, strict=True
    ):
        phrase, end = wording.text(name.item(row)), extents.last.item(row)
        if phrase and end > last[row]:
            phrase = tokens.language.possessive(phrase, site.plural)
        if phrase:
            start, end, words = tokens.language.instead_of(phrase, site, end)
            if wording.surface.is_whole(start, end):
                choice = Choice(row, name.item(row), confidence, confidence >= _SURE_DESCRIPTION)
                yield Rewrite(start, end, cased_as(words, site.words[start]), choice)


def participants(work: Resolution, outcome: Outcome, wording: Wording, support: Support) -> Iterator[Rewrite]:
    """Put names in the place of "I" and "you". Each verb that must then change is a rewrite of its own."""
    mentions, tokens = wording.mentions, wording.tokens
    source, confidence = _identities(work, outcome, wording, support)
    single = mentions.is_participant & ~mentions.number.among("plural") & (source >= 0)
    single &= ~pick(mentions.number.among("plural"), source)
    # "Ana hurt myself" would be wrong, and "herself" a guess. "You two" is several.
    key = mentions.sentence * 2 + mentions.person.among("2")
    single &= ~is_among(key, key[single & mentions.form.among("reflexive")])
    single &= (
        tokens.first_child(~tokens.precedes_head & ~tokens.relation.among("punct", "conj"))[mentions.heads]
        < 0
    )
    rows = (single & replaceable(wording)).nonzero()[0]
    columns = (rows, source[rows], confidence[rows], confidence[rows] >= _SURE_PARTICIPANT)
    choices = list(map(Choice, *(column.tolist() for column in columns)))
    verbs = _finite_verbs(wording, rows)
    site_of = dict(zip(rows.tolist(), sites(wording, rows, source[rows], mentions.heads[rows]), strict=True))
    for rewrite in placed(wording, choices):
        row = rewrite.choice.mention
        own = [verb for verb in verbs.get(row, ()) if not rewrite.first <= verb <= rewrite.last]
        changes = tokens.language.in_third_person(site_of[row], own)
        if changes is not None and all(wording.surface.is_whole(*change[:2]) for change in changes):
            yield rewrite
            yield from (Rewrite(*change, rewrite.choice) for change in changes)


def _identities(
    work: Resolution, outcome: Outcome, wording: Wording, support: Support
) -> tuple[Ints, Floats]:
    """Return the mention with the name of whom each "I" or "you" stands for, and the confidence in it."""
    mentions, chains, speech = wording.mentions, wording.chains, outcome.speech or work.speakers.speech
    first, quotation = mentions.person.among("1"), mentions.quotation
    quoted, called = quotation >= 0, _is_called(wording)
    speaker = np.where(quoted, pick(speech.speaker, quotation, -1), work.speakers.current)
    other = np.where(quoted, pick(speech.addressee, quotation, -1), _only_other_speaker(wording, speaker))
    told = np.where(first, speaker, np.where(called | ((speaker < 0) & ~quoted), -1, other))
    person = np.where(told >= 0, told, mentions.rows)
    by_speaker = np.where(quoted, pick(speech.confidence, quotation), _LABELLED)
    if outcome.speech is None:  # the first pass vouches for a mention, and not for its chain
        sureness = np.where(mentions.is_third, outcome.referent_confidence, 1)
        by_speaker *= pick(sureness * support.of_phrases[chains.referents], speaker)
    confidence = np.select(
        [told >= 0, called & ~first], [by_speaker * np.where(first, 1, _ADDRESSED), _CALLED], _GUESSED
    )
    own = ~first & (chains.of[person] == pick(chains.of, speaker, -1))
    return np.where(own, -1, wording.usual_name[chains.of[person]]), confidence


def _is_called(wording: Wording) -> Bools:
    """Mark the mentions whose chain is addressed by name in their paragraph."""
    mentions = wording.mentions
    key = mentions.paragraph * mentions.size + wording.chains.of
    return is_among(key, key[mentions.is_called])


def _only_other_speaker(wording: Wording, speaker: Ints) -> Ints:
    """In a transcript of two people, return a label of the one who is not speaking; elsewhere -1."""
    mentions, chain = wording.mentions, wording.chains.of
    labels = np.unique(chain[mentions.is_label])
    first = mentions.document[labels].searchsorted(mentions.document)
    pair = mentions.document[labels].searchsorted(mentions.document, "right") - first == 2
    one, two = (pick(labels, np.where(pair, first + step, -1), -1) for step in (0, 1))
    return np.where(one == pick(chain, speaker, -1), two, one)


def _finite_verbs(wording: Wording, rows: Ints) -> dict[int, list[int]]:
    """Return the tokens that agree with each subject: the first part of each verb that it has."""
    mentions, tokens = wording.mentions, wording.tokens
    subjects = rows[mentions.is_subject[rows]]
    of_verb = dict(zip(tokens.heads[mentions.heads[subjects]].tolist(), subjects.tolist(), strict=True))
    joined = tokens.relation.among("conj") & (tokens.subject < 0)
    host = tokens.climb(joined)
    # In "I will go and see", the auxiliary serves both.
    served = (
        joined & (tokens.auxiliary < 0) & (~tokens.is_verb | (tokens.is_verb & (tokens.auxiliary >= 0))[host])
    )
    found: dict[int, list[int]] = {}
    for verb in (is_among(host, np.array(list(of_verb), np.int64)) & ~served).nonzero()[0].tolist():
        finite = tokens.auxiliary.item(verb)
        found.setdefault(of_verb[host.item(verb)], []).append(finite if finite >= 0 else verb)
    return found
