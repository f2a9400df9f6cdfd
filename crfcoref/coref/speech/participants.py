"""First- and second-person pronouns, where no rule tells whom they stand for."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Bools, Ints, pick
from crfcoref.coref.candidates import Candidates, ahead, nearest, sharing_key
from crfcoref.coref.chains import ChainPairs
from crfcoref.coref.speech.speakers import Speakers
from crfcoref.crf.labels import Labels
from crfcoref.crf.table import column


def participant_candidates(speakers: Speakers) -> Candidates:
    mentions = speakers.mentions
    participant, plural = mentions.is_participant, mentions.number.among("plural")
    family, second = mentions.pronoun.codes, mentions.person.among("2")
    addressing = [(second & (others >= 0)).nonzero()[0] for others in (speakers.previous, speakers.following)]
    found = Candidates.union(
        mentions,
        sharing_key(mentions, participant, 4, family),
        sharing_key(mentions, participant, 1, family + (speakers.voice << 20)),
        nearest(mentions, participant & ~plural, participant & ~plural, 5),
        nearest(mentions, second, mentions.is_called, 1),
        ahead(mentions, second, mentions.is_called, 1),
        nearest(mentions, participant & plural, mentions.coordinated, 1),
        (addressing[0], speakers.previous[addressing[0]]),
        (addressing[1], speakers.following[addressing[1]]),
    )
    # Links never lead into a quotation, nor ahead to a label such as "You:". So there is no cycle.
    quoted = mentions.quotation >= 0
    inward = quoted[found.antecedents] & ~quoted[found.anaphors]
    inward |= (found.antecedents >= found.anaphors) & (mentions.is_label & participant)[found.antecedents]
    return found[~mentions.is_speaking[found.anaphors] & ~inward]


class ParticipantPairs(ChainPairs):
    """One row for each such pronoun and candidate."""

    def _chain_of(self, mentions: Ints) -> Ints:
        return pick(self.chains.of, mentions, -1)

    @column
    def voices(self) -> Labels:
        """Whether one person says both: same, different or unknown."""
        ours, theirs = self.both(self.speakers.voice)
        speaker, other = self.both(self._chain_of(self.speakers.current))
        same = (ours == theirs) | ((speaker == other) & (speaker >= 0))
        return Labels.select("different", unknown=(ours < 0) | (theirs < 0), same=same)

    @column
    def addressee(self) -> Ints:
        """The sum of: 1 if the candidate spoke last, 2 if it speaks next."""
        return self._holds(self.speakers.previous) + 2 * self._holds(self.speakers.following)

    @column
    def turns_back(self) -> Ints:
        """The distance in a transcript's turns, up to 3."""
        turn = self.mentions.voices.labels.starts.searchsorted(self.mentions.heads, "right")
        return np.minimum(self.gap(turn), 3)

    @column
    def other_person_between(self) -> Bools:
        """Whether a nearer candidate is a pronoun of another person."""
        return self.nearer(self.mentions.is_participant[self.candidate] & ~self.same(self.mentions.sort)) > 0
