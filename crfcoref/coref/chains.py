"""Chains as they stand after a pass, and the columns that describe a candidate's whole chain."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import (
    Bools,
    Floats,
    Ints,
    bucket,
    changes,
    counts_before,
    distinct,
    last_marked,
    next_marked,
    pick,
    rolled,
    roots_of,
)
from crfcoref.coref.candidates import Candidates, own_subject
from crfcoref.coref.mentions.table import Mentions
from crfcoref.coref.pairs import Pairs
from crfcoref.coref.speech.speakers import Speakers
from crfcoref.crf.labels import Labels
from crfcoref.crf.table import anchor, block, column, lazy


class Chains:
    """Each mention's antecedent, or -1, and the chains that those links form. The links have no cycle."""

    def __init__(self, mentions: Mentions, links: Ints | None = None) -> None:
        self.mentions = mentions
        self.links = np.full(mentions.size, -1) if links is None else links

    def linked(self, anaphors: Ints, antecedents: Ints) -> Chains:
        """Return the chains with these links in place of the anaphors' present ones."""
        links = self.links.copy()
        links[anaphors] = antecedents
        return Chains(self.mentions, links)

    @lazy
    def of(self) -> Ints:
        """Each mention's chain, known by one of its mentions."""
        return roots_of(np.where(self.links >= 0, self.links, self.mentions.rows))

    @lazy
    def members(self) -> Ints:
        """All mentions, chain by chain, in text order within each."""
        return self.of.argsort(kind="stable")

    @lazy
    def sizes(self) -> Ints:
        return np.bincount(self.of, minlength=self.mentions.size)

    @lazy
    def starts(self) -> Ints:
        """Where each chain begins in `members`."""
        return counts_before(self.sizes)

    @lazy
    def _keys(self) -> Ints:
        return self.of[self.members] * self.mentions.size + self.members

    def place(self, chains: Ints, mentions: Ints) -> Ints:
        """Return where in `members` each chain's mentions stop being earlier than the given one."""
        return self._keys.searchsorted(chains * self.mentions.size + mentions)

    def totals(self, marks: Bools) -> Ints:
        """Count the marked mentions of each chain."""
        return np.bincount(self.of[marks], minlength=self.mentions.size)

    @lazy
    def antecedents(self) -> Ints:
        """The links, and for a mention that only others' links have put in a chain, its last one before."""
        previous = np.empty(self.mentions.size, np.int64)
        previous[self.members] = np.where(changes(self.of[self.members]), -1, rolled(self.members, 1))
        return np.where(self.links >= 0, self.links, previous)

    @lazy
    def runs(self) -> Chains:
        """The parts of the chains in which pronouns are linked to pronouns."""
        pronoun = self.mentions.is_anaphor
        return Chains(self.mentions, np.where(pronoun & pick(pronoun, self.links), self.links, -1))

    @lazy
    def referents(self) -> Ints:
        """The last noun phrase of each mention's chain up to it; failing that, the chain's root."""
        found = np.empty(self.mentions.size, np.int64)
        places = last_marked(self.mentions.is_phrase[self.members])
        own = places >= self.starts[self.of[self.members]]
        found[self.members] = np.where(own, self.members[places], self.of[self.members])
        return found


class ChainPairs(Pairs):
    """Pairs, with what is known of the candidate's chain."""

    def __init__(self, chains: Chains, candidates: Candidates, speakers: Speakers) -> None:
        super().__init__(chains.mentions, candidates)
        self.chains, self.speakers = chains, speakers
        self.chain = chains.of[candidates.antecedents]

    def over(self, candidates: Candidates) -> ChainPairs:
        return type(self)(self.chains, candidates, self.speakers)

    @lazy
    def _stop(self) -> Ints:
        return self.chains.place(self.chain, self.anaphor)

    def _so_far(self, marks: Bools, start: Ints | None = None) -> Ints:
        """Count the chain's marked mentions before the anaphor."""
        counts = counts_before(marks[self.chains.members])
        return counts[self._stop] - counts[self.chains.starts[self.chain] if start is None else start]

    @lazy
    def _recent_start(self) -> Ints:
        sentence = self.mentions.sentence
        return self.chains.place(self.chain, sentence.searchsorted(sentence - 3)[self.anaphor])

    @anchor("mentions")
    def latest(self) -> Ints:
        """The chain's last mention before the anaphor."""
        begun = self._stop > self.chains.starts[self.chain]
        return np.where(begun, self.chains.members[self._stop - 1], self.candidate)

    @anchor("mentions")
    def phrase(self) -> Ints:
        """The candidate if it is a noun phrase, or else the one that it goes back to."""
        return self.chains.referents[self.candidate]

    @block
    def borrowed(self) -> Floats:
        """Its scores by the `candidates` stage of another language's model, which `train --borrow` keeps."""
        return self.tokens.vocabulary.model["borrowed"].scores(self)

    @column
    def chain_size(self) -> Ints:
        """The chain's number of mentions before the anaphor, in steps."""
        return bucket(self._stop - self.chains.starts[self.chain], 1, 2, 3, 5, 9, 20)

    @column
    def chain_recent(self) -> Ints:
        """The same within the last three sentences, up to 5."""
        return np.minimum(self._stop - self._recent_start, 5)

    @column
    def chain_subjects(self) -> Ints:
        """How many of those are subjects, up to 3."""
        return np.minimum(self._so_far(self.mentions.is_subject, self._recent_start), 3)

    @column
    def chain_phrases_ahead(self) -> Ints:
        """The chain's number of noun phrases after the anaphor, in steps."""
        phrase = self.mentions.is_phrase
        return bucket(self.chains.totals(phrase)[self.chain] - self._so_far(phrase), 1, 2, 5)

    @column
    def chain_returns(self) -> Ints:
        """How many sentences after the anaphor the chain's next noun phrase comes, in steps; -1 for never."""
        chains, sentence = self.chains, self.mentions.sentence
        places = np.append(next_marked(self.mentions.is_phrase[chains.members]), self.mentions.size)[
            self._stop
        ]
        gap = sentence[np.append(chains.members, 0)[places]] - sentence[self.anaphor]
        return np.where(places < chains.starts[self.chain + 1], bucket(gap, 1, 2, 4), -1)

    @column
    def chain_opens(self) -> Ints:
        """How many sentences of the text come before the chain's first mention, in steps."""
        return self.mentions.sentences_in[self.chains.members[self.chains.starts[self.chain]]]

    @column
    def chain_weight(self) -> Ints:
        """Its size beside that of the largest chain among the anaphor's candidates, in steps."""
        sizes, opens = self.chains.sizes[self.chain], changes(self.anaphor)
        largest = np.maximum.reduceat(sizes, opens.nonzero()[0])[opens.cumsum() - 1]
        return np.where(largest > 1, bucket(sizes / largest, 0.1, 0.3, 0.6, 1), -1)

    @column
    def chain_animacy(self) -> Ints:
        """The sum of: 1 if it is ever a subject, 2 if ever a possessor, 4 if ever a location."""
        mentions = self.mentions
        located = pick(self.tokens.word_class.among("locative"), self.tokens.case[mentions.heads])
        marks = (mentions.is_subject, mentions.role.among("possessor"), located)
        return np.sum([(self.chains.totals(mark) > 0) << bit for bit, mark in enumerate(marks)], axis=0)[
            self.chain
        ]

    @column
    def chain_located(self) -> Ints:
        """The share of its noun phrases that follow a preposition of place, in steps."""
        mentions = self.mentions
        located = pick(self.tokens.word_class.among("locative"), self.tokens.case[mentions.heads])
        counts = (
            self.chains.totals(marks)[self.chain]
            for marks in (located & mentions.is_phrase, mentions.is_phrase)
        )
        return bucket(next(counts) / np.maximum(next(counts), 1), 0.1, 0.3, 0.6)

    @column
    def chain_phrases(self) -> Ints:
        """Its number of noun phrases in the whole text, in steps."""
        return bucket(self.chains.totals(self.mentions.is_phrase)[self.chain], 1, 2, 3, 5, 9, 20)

    @column
    def phrase_roles(self) -> Ints:
        """The sum of: 1 if one of its noun phrases is a subject, 2 if one is a possessor."""
        mentions = self.mentions
        marks = mentions.is_subject, mentions.role.among("possessor")
        subject, possessor = (self.chains.totals(mark & mentions.is_phrase)[self.chain] > 0 for mark in marks)
        return subject + 2 * possessor

    @column
    def phrase_back(self) -> Ints:
        """How many sentences back the chain's last noun phrase is, in steps; -1 if it has none."""
        mentions = self.mentions
        phrase = self.chains.referents[self.latest]
        steps = bucket(mentions.sentence[self.anaphor] - mentions.sentence[phrase], 1, 2, 3, 5, 10)
        return np.where(mentions.is_phrase[phrase], steps, -1)

    @column
    def is_latest(self) -> Bools:
        """Whether the candidate is the chain's last mention before the anaphor."""
        return self.latest == self.candidate

    @column
    def chain_gender(self) -> Ints:
        """Whether the chain's noun phrases agree with the anaphor's gender: 2 surely, 1 likely, 0, -1, -2."""
        mentions, phrase = self.mentions, self.mentions.is_phrase
        sign = np.array([0, 1, -1])
        stated = np.sign(np.bincount(self.chains.of, sign[mentions.stated_gender] * phrase, mentions.size))
        likely = np.sign(np.bincount(self.chains.of, sign[mentions.gender.ids] * phrase, mentions.size))
        verdict = np.where(stated != 0, 2 * stated, likely).astype(np.int64)
        return verdict[self.chain] * sign[mentions.gender.ids[self.anaphor]]

    @column
    def chain_nature(self) -> Labels:
        """What most of the chain's noun phrases are: person, group, place and so on."""
        mentions, nature = self.mentions, self.mentions.nature
        width = len(nature.names)
        weights = np.where(nature.among("-", "name") | ~mentions.is_phrase, 0.01, 1)
        votes = np.bincount(self.chains.of * width + nature.ids, weights, mentions.size * width)
        return Labels(nature.names, votes.reshape(-1, width).argmax(1)[self.chain])

    @lazy
    def _family_counts(self) -> tuple[Ints, Ints]:
        """The chain's third-person pronouns before the anaphor: those of its family, and the others."""
        mentions = self.mentions
        family, like = mentions.pronoun.codes, np.zeros(self.size, np.int64)
        for value in distinct(family[mentions.is_third]):
            like += self._so_far(family == value) * (family[self.anaphor] == value)
        return like, self._so_far(mentions.is_third) - like

    @column
    def chain_like(self) -> Ints:
        """How many pronouns of the anaphor's family the chain has so far, in steps."""
        return bucket(self._family_counts[0], 1, 2, 4)

    @column
    def chain_unlike(self) -> Ints:
        """The same for third-person pronouns of other families."""
        return bucket(self._family_counts[1], 1, 2, 4)

    @column
    def chain_share(self) -> Ints:
        """The share of the former among all of them, in steps; -1 if there are under three."""
        like, unlike = self._family_counts
        return np.where(
            like + unlike < 3, -1, bucket(like / np.maximum(like + unlike, 1), 0.1, 0.3, 0.7, 0.9)
        )

    def _holds(self, others: Ints) -> Bools:
        """Mark the pairs whose chain holds the mention that `others` gives for the anaphor."""
        others = others[self.anaphor]
        return (others != self.anaphor) & (pick(self.chains.of, others, -1) == self.chain)

    @column
    def chain_speaks(self) -> Bools:
        """Whether the chain is the speaker of the anaphor's quotation or turn."""
        return self._holds(self.speakers.current)

    @column
    def chain_binding(self) -> Labels:
        """Whether the chain holds the anaphor's own_subject, clause_subject or holder."""
        mentions = self.mentions
        return Labels.select(
            "-",
            own_subject=self._holds(mentions.at(own_subject(mentions))),
            holder=self._holds(mentions.holder),
            clause_subject=self._holds(mentions.at(mentions.clause_subject)),
        )
