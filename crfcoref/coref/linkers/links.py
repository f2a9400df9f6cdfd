"""What the linkers share: their candidates, and the way from chosen links to chains and a whole outcome."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Floats, Ints, changes, pick, rank_in_run
from crfcoref.coref.candidates import Candidates, phrase_candidates, pronoun_candidates
from crfcoref.coref.chains import Chains
from crfcoref.coref.linkers.default import Outcome
from crfcoref.coref.mentions.table import Mentions
from crfcoref.coref.people import link_phrases
from crfcoref.coref.speech.participants import participant_candidates
from crfcoref.coref.speech.speakers import Speakers

NO_LINKS = Candidates(np.zeros(0, np.int64), np.zeros(0, np.int64))
_RUNNERS_UP = 3
_LEAST_LIKELY = 0.01


def shared_candidates(speakers: Speakers, *more: tuple[Ints, Ints]) -> Candidates:
    """Return the candidates of all mentions. No choice of one for each anaphor can form a cycle."""
    mentions = speakers.mentions
    parts = phrase_candidates(mentions), pronoun_candidates(mentions), participant_candidates(speakers)
    return Candidates.union(mentions, *((part.anaphors, part.antecedents) for part in parts), *more)


def chains_of(mentions: Mentions, links: Candidates) -> Chains:
    """Make the links, which come surest first, but for those that contradict the names or the cast."""
    phrase = mentions.is_phrase[links.anaphors]
    return with_pronouns(link_phrases(mentions, links[phrase]), links[~phrase])


def with_pronouns(chains: Chains, links: Candidates) -> Chains:
    """Add the links of pronouns, unless one leads to a character of the other gender."""
    mentions = chains.mentions
    listed = mentions.names.character >= 0
    gender = np.zeros(mentions.size, np.int64)
    np.maximum.at(gender, chains.of[listed], mentions.stated_gender[listed])
    ours, theirs = mentions.stated_gender[links.anaphors], gender[chains.of[links.antecedents]]
    links = links[(ours == theirs) | (ours * theirs == 0)]
    return chains.linked(links.anaphors, links.antecedents)


def outcome_of(chains: Chains, options: Candidates, confidence: Floats, unlinked: Floats) -> Outcome:
    """`confidence` is that of each of the `options`, and `unlinked` that each mention needs no antecedent."""
    taken = chains.links[options.anaphors] == options.antecedents
    own = unlinked.astype(np.float64)
    own[options.anaphors[taken]] = confidence[taken]
    others = _runners_up(chains, options, confidence)
    return Outcome(chains, own, _weakest_links(chains, own), options[others], confidence[others])


def _runners_up(chains: Chains, options: Candidates, confidence: Floats) -> Ints:
    """Return the best option of each of the few best chains that a linked pronoun did not join."""
    anaphors, chain = options.anaphors, chains.of[options.antecedents]
    rival = (
        chains.mentions.is_third[anaphors] & (chains.links[anaphors] >= 0) & (chain != chains.of[anaphors])
    )
    rows = (rival & (confidence >= _LEAST_LIKELY)).nonzero()[0]
    rows = rows[np.lexsort((-confidence[rows], chain[rows], anaphors[rows]))]
    rows = rows[changes(anaphors[rows]) | changes(chain[rows])]
    rows = rows[np.lexsort((-confidence[rows], anaphors[rows]))]
    return rows[rank_in_run(anaphors[rows]) < _RUNNERS_UP]


def _weakest_links(chains: Chains, confidence: Floats) -> Floats:
    """Return the lowest confidence on each pronoun's way to a noun phrase."""
    above = np.where(chains.mentions.is_phrase, -1, chains.links)
    weakest = np.where(above >= 0, confidence, 1)
    while (above >= 0).any():
        weakest, above = np.minimum(weakest, pick(weakest, above, 1)), pick(above, above, -1)
    return weakest
