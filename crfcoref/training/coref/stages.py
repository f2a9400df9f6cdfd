"""The coreference stages. Each learns from what the earlier ones make of held-out documents."""

from __future__ import annotations

from functools import partial
from operator import attrgetter

import numpy as np

from crfcoref.arrays import Bools, Ints, pick
from crfcoref.coref.chains import ChainPairs
from crfcoref.coref.linkers.default import Resolution
from crfcoref.coref.mentions.detection import Boundaries
from crfcoref.coref.mentions.table import Mentions
from crfcoref.coref.pairs import Pairs
from crfcoref.coref.pronouns.confidence import Referents, Results
from crfcoref.coref.pronouns.matches import NEITHER, OUTCOMES, Matches
from crfcoref.coref.pronouns.shortlist import Finalists, Pronouns
from crfcoref.coref.pronouns.tournament import Entrants, outcomes
from crfcoref.coref.rewriting.confidence import Edits
from crfcoref.coref.speech.participants import ParticipantPairs
from crfcoref.coref.speech.speakers import Attributions
from crfcoref.coref.speech.voices import Voices
from crfcoref.crf.labels import Labels
from crfcoref.crf.table import lazy
from crfcoref.stages import Stage, declare
from crfcoref.training.coref import edits
from crfcoref.training.coref.gold import Gold
from crfcoref.training.coref.scheme import adopt_scheme
from crfcoref.training.folds import Fold
from crfcoref.training.stage import Group
from crfcoref.training.trainers import Labelled, Ranker, choices, classifier, verdicts


class CorefFold(Fold):
    @lazy
    def work(self) -> Resolution:
        # Speakers are left out because raw text, the usual input, has none.
        return Resolution(Voices(self.tokens), self.model)

    @lazy
    def possible_gold(self) -> Gold:
        return Gold(self.documents, self.work.possible)

    @lazy
    def gold(self) -> Gold:
        return Gold(self.documents, self.work.mentions)

    @lazy
    def pronoun_gold(self) -> Gold:
        gold = Gold(self.documents, self.work.mentions)
        gold.spread(self.work.phrase_chains.of)
        return gold

    def mentions(self) -> Labelled:
        gold = self.possible_gold
        return verdicts(self.work.possible, gold.complete, gold.entity >= 0, "mention", "other")

    def boundaries(self) -> Labelled:
        gold, mentions = self.gold, self.work.mentions
        table = Boundaries(mentions, (gold.complete & (gold.entity >= 0) & mentions.is_phrase).nonzero()[0])
        right = table.edge == np.where(table.end, gold.last[table.mention], gold.first[table.mention])
        return choices(table, _possible(right, table.choice), right, table.choice)

    def phrases(self) -> Labelled:
        pairs, gold = self.work.phrase_pairs(), self.gold
        chosen = gold.complete | (gold.known & ~gold.in_item & pairs.mentions.kind.among("name"))
        return choices(
            pairs, chosen[pairs.anaphor], gold.corefer(pairs.anaphor, pairs.candidate), pairs.anaphor
        )

    def speakers(self) -> Labelled:
        table, said = Attributions(self.work.mentions), self.gold.speakers()
        entity = np.where(
            table.earlier >= 0, pick(said, table.earlier), pick(self.gold.entity, table.speaker)
        )
        return choices(table, said[table.quotation] >= 0, entity == said[table.quotation], table.quotation)

    def judged(self, pairs: Pairs) -> tuple[Bools, Bools]:
        """Mark the pairs that the corpus tells about, and those that corefer."""
        gold = self.pronoun_gold
        right = gold.corefer(pairs.anaphor, pairs.candidate)
        told = gold.known[pairs.anaphor]
        in_item = gold.in_item[pairs.anaphor]
        told &= ~in_item | (pairs.mentions.is_phrase[pairs.candidate] & _possible(right, pairs.anaphor))
        return told, right

    def candidates(self) -> Labelled:
        """A pronoun is asked twice: for any antecedent, and for one that is a noun phrase."""
        pairs = self.work.pronoun_pairs()
        told, right = self.judged(pairs)
        again = told & pairs.mentions.is_phrase[pairs.candidate]
        rows = np.concatenate([told.nonzero()[0], again.nonzero()[0]])
        groups = np.append(pairs.anaphor[told], ~pairs.anaphor[again])
        return Labelled(pairs, right[rows], rows, groups, Labels(("any", "phrase"), 1 * (groups < 0)))

    def anaphoricity(self) -> Labelled:
        table, gold, found = self.work.pronouns, self.pronoun_gold, self.work.first_pass.candidates
        anaphoric = gold.entity >= 0
        _, firsts = np.unique(gold.entity, return_index=True)
        anaphoric[firsts] = False
        anaphoric[found.anaphors[gold.corefer(found.anaphors, found.antecedents)]] = True
        told = gold.known & (anaphoric | ~gold.in_item)
        return verdicts(table, told[table.pronoun], anaphoric[table.pronoun], "anaphoric", "other")

    def finals(self) -> tuple[Finalists, Ints, Ints]:
        """Return the finalists, those to learn from, and each one's merit.

        That is 1 for an antecedent, and 2 for one whose chain has the right noun phrase too.
        """
        pairs = Finalists(self.work.first_chains, self.work.first_pass, self.work.speakers, wide=True)
        gold, has_phrase = self.pronoun_gold, pairs.mentions.is_phrase[pairs.phrase]
        (told, right), named = self.judged(pairs), has_phrase & gold.corefer(pairs.anaphor, pairs.phrase)
        # An item labels no other pronoun, so there a chain is judged by its noun phrase.
        item = gold.in_item[pairs.anaphor]
        told = np.where(item, has_phrase & _possible(named, pairs.anaphor), told)
        playing = self.work.playing(pairs)
        return pairs, playing[told[playing]], np.where(item, named, right) * (1 + named)

    def tournament(self) -> Labelled:
        return matches_of(*self.finals(), (1, 0.05))

    def confidence(self) -> Labelled:
        table = self.work.results
        _, right = self.judged(table.pairs)
        gold = self.gold
        told = (gold.complete | (gold.of_all_pronouns & gold.known))[table.pairs.anaphor]
        return verdicts(table, told[table.pair], right[table.pair], "right", "wrong")

    def referents(self) -> Labelled:
        table, gold = self.work.referents(), self.gold
        told = (gold.known & ~gold.in_item)[table.pronoun]
        return verdicts(table, told, gold.corefer(table.pronoun, table.referent), "right", "wrong")

    def participants(self) -> Labelled:
        pairs, gold = self.work.participant_pairs(), self.gold
        told = gold.known[pairs.anaphor]
        return choices(pairs, told, gold.corefer(pairs.anaphor, pairs.candidate), pairs.anaphor)


def matches_of(pairs: ChainPairs, rows: Ints, merit: Ints | Bools, shares: tuple[float, float]) -> Labelled:
    """Label a sample of the matches among some rows: these `shares` of those with a winner, and without."""
    earlier, later = Entrants(pairs.candidates, rows).pairings()
    truth = outcomes(pairs.candidates, earlier, later, merit)
    kept = np.random.default_rng(0).random(len(truth)) < np.where(truth == NEITHER, *shares[::-1])
    matches = Matches(pairs, earlier[kept], later[kept])
    sides = (matches.own >= 0).nonzero()[0]
    match, side = np.divmod(sides, 2)
    return Labelled(matches, truth[kept][match] == side, sides, match, Labels(OUTCOMES[:NEITHER], side))


def _possible(right: Bools, groups: Ints) -> Bools:
    """Mark the rows whose group has a right one."""
    return np.bincount(groups, right)[groups] > 0


GROUP = Group(CorefFold, attrgetter("chains"), "coreference chains", learns_from=lambda document: True)
_stage = partial(Stage, group="coref")
_taught = partial(_stage, learns_from_teacher=True)
_feeding = partial(_taught, feeds="next stages")
declare(
    _taught("mentions", Mentions, CorefFold.mentions, classifier(2), prepare=adopt_scheme),
    _taught("boundaries", Boundaries, CorefFold.boundaries, Ranker(5)),
    _feeding("phrases", Pairs, CorefFold.phrases, Ranker(15), has_threshold=True),
    _stage(
        "speakers", Attributions, CorefFold.speakers, Ranker(3), feeds="next stages", without_examples="blank"
    ),
    _feeding("candidates", ChainPairs, CorefFold.candidates, Ranker(50)),
    _feeding("anaphoricity", Pronouns, CorefFold.anaphoricity, classifier(5)),
    _feeding("tournament", Matches, CorefFold.tournament, Ranker(150)),
    _stage("confidence", Results, CorefFold.confidence, classifier(2), feeds="next stages"),
    _stage(
        "referents", Referents, CorefFold.referents, classifier(2), feeds="next stages", has_threshold=True
    ),
    _stage("participants", ParticipantPairs, CorefFold.participants, Ranker(5), without_examples="blank"),
    _stage(
        "edits",
        Edits,
        lambda fold: edits.judged(fold.work, fold.gold),
        edits.train,
        without_examples="omit",
        has_threshold=True,
    ),
)
