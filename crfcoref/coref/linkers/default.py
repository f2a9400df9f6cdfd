"""The coreference stages in order. Each step is worked out on first use, in tagging and in training alike."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crfcoref.arrays import Bools, Floats, Ints, is_among, sums_by
from crfcoref.coref.candidates import Candidates, phrase_candidates, pronoun_candidates
from crfcoref.coref.cast import Character
from crfcoref.coref.chains import ChainPairs, Chains
from crfcoref.coref.mentions.detection import find_mentions, given_mentions, possible_mentions
from crfcoref.coref.mentions.table import Mentions
from crfcoref.coref.pairs import Pairs
from crfcoref.coref.people import link_phrases
from crfcoref.coref.pronouns.confidence import Referents, Results, doubtful_runs
from crfcoref.coref.pronouns.consistency import Constraints
from crfcoref.coref.pronouns.matches import Judge
from crfcoref.coref.pronouns.shortlist import Finalists, Pronouns
from crfcoref.coref.pronouns.tournament import Entrants, Tournament, play
from crfcoref.coref.ranking import Ranking
from crfcoref.coref.speech.dialogue import Dialogue
from crfcoref.coref.speech.participants import ParticipantPairs, participant_candidates
from crfcoref.coref.speech.speakers import Speakers, Speech
from crfcoref.coref.speech.voices import Voices
from crfcoref.crf.table import lazy
from crfcoref.crf.tuning import threshold_of
from crfcoref.model import Model

# The probability of having any antecedent that a mention needs before it gets one.
PHRASE_THRESHOLD = 0.45
PRONOUN_THRESHOLD = 0.35
PARTICIPANT_THRESHOLD = 0.4


@dataclass(frozen=True, eq=False)
class Outcome:
    """What a linker has decided."""

    chains: Chains
    confidence: Floats
    """For each third-person pronoun among the mentions, that its link is right or that it needs none."""
    referent_confidence: Floats
    """For each, that the nearest noun phrase of its chain is right."""
    runners_up: Candidates
    runner_up_confidence: Floats
    speech: Speech | None = None
    """Without it, the first pass's speakers stand."""

    def corrected(self, dialogue: Dialogue) -> Outcome:
        """Return the outcome with what the conversations tell."""
        chains, (pronouns, probabilities), others = (
            dialogue.characters.chains,
            dialogue.moved,
            self.runners_up,
        )
        confidences = np.stack([self.confidence, self.referent_confidence])
        confidences[:, pronouns] = probabilities
        kept = ~is_among(others.anaphors, pronouns) & (chains.links[others.anaphors] != others.antecedents)
        return Outcome(
            chains,
            confidences[0],
            confidences[1],
            others[kept],
            self.runner_up_confidence[kept],
            dialogue.speech,
        )


class Resolution:
    """The default linker, at work on one batch."""

    def __init__(
        self,
        voices: Voices,
        model: Model,
        cast: Sequence[Character] = (),
        given: tuple[Ints, Ints] | None = None,
    ) -> None:
        """`given` are the starts and stops of the mentions to link, in place of those that it would find."""
        self.voices, self.model, self.cast, self._given = voices, model, cast, given

    @lazy
    def possible(self) -> Mentions:
        return possible_mentions(self.voices, self.cast)

    @lazy
    def mentions(self) -> Mentions:
        if self._given:
            return given_mentions(self.voices, *self._given, self.cast)
        return find_mentions(self.possible, self.model)

    def phrase_pairs(self) -> Pairs:
        return Pairs(self.mentions, phrase_candidates(self.mentions))

    @lazy
    def phrase_ranking(self) -> Ranking:
        return Ranking.of(self.phrase_pairs(), self.model["phrases"])

    @lazy
    def phrase_chains(self) -> Chains:
        if "rules_link_phrases" in self.model.language.traits:
            from crfcoref.coref.linkers.phrase_sieve import sieved_phrases  # it builds on this class

            return sieved_phrases(self)
        ranking = self.phrase_ranking
        best = ranking.best(threshold_of(self.model["phrases"].templates.text, PHRASE_THRESHOLD))
        surest_first = best[np.argsort(-ranking.probabilities[best], kind="stable")]
        return link_phrases(self.mentions, ranking.candidates[surest_first])

    @lazy
    def speakers(self) -> Speakers:
        return Speakers(self.mentions, self.model["speakers"])

    def pronoun_pairs(self) -> ChainPairs:
        return ChainPairs(self.phrase_chains, pronoun_candidates(self.mentions), self.speakers)

    @lazy
    def first_pass(self) -> Ranking:
        return Ranking.of(self.pronoun_pairs(), self.model["candidates"])

    @lazy
    def pronouns(self) -> Pronouns:
        return Pronouns(self.mentions, self.first_pass)

    @lazy
    def anaphoricity(self) -> Floats:
        """For each mention, the probability that it is a pronoun with an antecedent."""
        found = np.zeros(self.mentions.size)
        found[self.pronouns.pronoun] = self.model["anaphoricity"].probability(self.pronouns, "anaphoric")
        if "contenders" in self.model.stages:
            # A model of format 1 was trained with these ruled out, and so never learned to tell them.
            found *= ~self.mentions.looks_empty
        return found

    @lazy
    def first_chains(self) -> Chains:
        best = self.first_pass.candidates[self.first_pass.best(PRONOUN_THRESHOLD)]
        return self.phrase_chains.linked(best.anaphors, best.antecedents)

    @lazy
    def finalists(self) -> Finalists:
        return Finalists(self.first_chains, self.first_pass, self.speakers)

    def playing(self, pairs: ChainPairs) -> Ints:
        """Return the rows whose pronoun is likely enough to have an antecedent."""
        return (self.anaphoricity[pairs.anaphor] > PRONOUN_THRESHOLD).nonzero()[0]

    @lazy
    def tournament(self) -> Tournament:
        pairs = self.finalists
        entrants = Entrants(pairs.candidates, self.playing(pairs))
        return play(entrants, Judge(self.model["tournament"], pairs), Constraints(self.phrase_chains).refused)

    @lazy
    def results(self) -> Results:
        final = self.tournament
        return Results(
            self.finalists, final.entrants.rows, final.winners, final.worst_odds, self.anaphoricity
        )

    @lazy
    def result_confidence(self) -> Floats:
        """Several candidates may be right. The runners-up share no more than the winner leaves."""
        anaphors, won = self.finalists.anaphor[self.results.pair], self.results.won
        confidence = self.model["confidence"].probability(self.results, "right")
        taken, wanted = (sums_by(anaphors, confidence * side)[anaphors] for side in (won, ~won))
        return np.where(won, confidence, confidence * np.minimum((1 - taken) / (wanted + 1e-9), 1))

    @lazy
    def confidence(self) -> Floats:
        won = self.results.won
        confidence = 1 - self.anaphoricity
        confidence[self.finalists.anaphor[self.results.pair[won]]] = self.result_confidence[won]
        return confidence

    @lazy
    def pronoun_chains(self) -> Chains:
        won = self.finalists.candidates[self.tournament.winners]
        return self.phrase_chains.linked(won.anaphors, won.antecedents)

    def referents(self) -> Referents:
        return Referents(self.pronoun_chains, self.confidence, self.finalists)

    @lazy
    def referent_confidence(self) -> Floats:
        referents, confidence = self.referents(), np.zeros(self.mentions.size)
        confidence[referents.pronoun] = self.model["referents"].probability(referents, "right")
        return confidence

    @lazy
    def unnamed(self) -> Ints:
        """The pronouns whose winners are withdrawn, as too unlikely to be the right noun phrase."""
        threshold = threshold_of(self.model["referents"].templates.text, 0)
        return doubtful_runs(self.pronoun_chains, self.referent_confidence, threshold)

    @lazy
    def third_person_chains(self) -> Chains:
        if not self.mentions.is_anaphor.any():
            return self.phrase_chains
        return self.pronoun_chains.linked(self.unnamed, np.full_like(self.unnamed, -1))

    def participant_pairs(self) -> ParticipantPairs:
        chains = self.third_person_chains.linked(*self.speakers.first_person_links())
        return ParticipantPairs(chains, participant_candidates(self.speakers), self.speakers)

    @lazy
    def chains(self) -> Chains:
        if not self.mentions.is_participant.any():
            return self.third_person_chains
        pairs = self.participant_pairs()
        best = pairs.candidates[Ranking.of(pairs, self.model["participants"]).best(PARTICIPANT_THRESHOLD)]
        return pairs.chains.linked(best.anaphors, best.antecedents)

    def singletons(self) -> Bools:
        """Mark the mentions to show even alone: given ones, or as the model's corpus has it."""
        if self.model.about.get("singletons") and not self._given:
            return self.model["mentions"].probability(self.mentions, "mention") > 0.5
        return np.full(self.mentions.size, bool(self._given))

    def outcome(self) -> Outcome:
        outcome = self.pronoun_outcome()
        if "turns" not in self.model.stages or not len(self.voices.quotations):
            return outcome
        return outcome.corrected(
            Dialogue(outcome.chains, self.speakers, outcome.referent_confidence, self.model)
        )

    def pronoun_outcome(self) -> Outcome:
        if not self.mentions.is_anaphor.any():
            # Even with nothing to do, the pronouns' stages would take a tenth of a short text's time.
            nothing = np.zeros(self.mentions.size)
            return Outcome(
                self.chains, nothing, nothing, Candidates(*np.zeros((2, 0), np.int64)), nothing[:0]
            )
        played, confidence = self.finalists.candidates[self.results.pair], self.confidence.copy()
        confidence[self.unnamed] = 1 - self.anaphoricity[self.unnamed]
        lost = ~self.results.won | is_among(played.anaphors, self.unnamed)
        return Outcome(
            self.chains, confidence, self.referent_confidence, played[lost], self.result_confidence[lost]
        )
