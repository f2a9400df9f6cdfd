"""No link may make a chain contradict itself: "he" with "she" or "it", or a verb's two arguments."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Bools, Ints, pick, root_of
from crfcoref.coref.candidates import Candidates
from crfcoref.coref.chains import Chains
from crfcoref.coref.mentions.table import Mentions
from crfcoref.crf.table import lazy


class Constraints:
    def __init__(self, chains: Chains) -> None:
        """`chains` are those of the noun phrases."""
        self._chains, self._mentions = chains, chains.mentions

    @lazy
    def _kinds(self) -> Ints:
        """For each chain, a bit for what it surely is: masculine, feminine or neuter. Or else 0."""
        mentions, chains = self._mentions, self._chains
        marks = (mentions.stated_gender == 1, mentions.stated_gender == 2, mentions.is_neuter)
        kinds = np.sum([(chains.totals(mark) > 0) << bit for bit, mark in enumerate(marks)], axis=0)
        return kinds * (kinds & (kinds - 1) == 0)

    @lazy
    def _arguments(self) -> tuple[Ints, Ints]:
        """The chains of each verb's subject and object, where they differ so far."""
        subjects, objects = (self._chains.of[side] for side in arguments(self._mentions))
        return subjects[subjects != objects], objects[subjects != objects]

    def refused(self, links: Candidates) -> Bools:
        """Make the links, which come surest first, and mark those that would cause a contradiction."""
        joined = self._chains.linked(links.anaphors, links.antecedents).of
        kinds = np.zeros(len(joined), np.int64)
        np.bitwise_or.at(kinds, joined, self._kinds)
        subjects, objects = self._arguments
        clashing = joined[subjects] == joined[objects]
        troubled = kinds & (kinds - 1) > 0
        troubled[joined[subjects[clashing]]] = True
        rows = troubled[joined[links.anaphors]].nonzero()[0]
        refused = np.zeros(len(links), bool)
        if len(rows):
            refused[rows] = self._one_by_one(links[rows], subjects[clashing], objects[clashing])
        return refused

    def _one_by_one(self, links: Candidates, subjects: Ints, objects: Ints) -> list[bool]:
        verbs: dict[int, set[int]] = {}
        for verb, pair in enumerate(zip(subjects.tolist(), objects.tolist(), strict=True)):
            for chain in pair:
                verbs.setdefault(chain, set()).add(verb)
        parents, kinds, refused = list(range(len(self._kinds))), self._kinds.tolist(), []
        for pronoun, chain in zip(
            links.anaphors.tolist(), self._chains.of[links.antecedents].tolist(), strict=True
        ):
            ours, theirs = root_of(parents, pronoun), root_of(parents, chain)
            kind = kinds[ours] | kinds[theirs]
            fewer, more = sorted((verbs.get(ours, set()), verbs.get(theirs, set())), key=len)
            refused.append(bool(kind & (kind - 1)) or not fewer.isdisjoint(more))
            if not refused[-1]:
                more |= fewer
                parents[ours], kinds[theirs], verbs[theirs] = theirs, kind, more
        return refused


def arguments(mentions: Mentions) -> tuple[Ints, Ints]:
    """Return the subjects and objects that share a verb, but for reflexives."""
    tokens = mentions.tokens
    subjects = mentions.at(pick(tokens.subject, tokens.heads[mentions.heads], -1))
    plain = mentions.role.among("object") & ~mentions.form.among("reflexive", "independent")
    objects = (plain & ~mentions.coordinated & pick(mentions.is_subject, subjects)).nonzero()[0]
    return subjects[objects], objects
