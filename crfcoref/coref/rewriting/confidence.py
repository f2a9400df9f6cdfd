"""The `edits` stage: how likely it is that the words put in a pronoun's place name the right entity."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from crfcoref.arrays import Bools, Floats, Ints, bucket, logit, ranges, sums_by
from crfcoref.coref.candidates import Candidates
from crfcoref.coref.linkers.default import Outcome, Resolution
from crfcoref.coref.mentions.table import Mentions
from crfcoref.coref.rewriting.wording import Wording
from crfcoref.crf.labels import Labels
from crfcoref.crf.table import Table, anchor, block, column, lazy
from crfcoref.crf.tuning import threshold_of
from crfcoref.document import REWRITE_THRESHOLD

STAGE = "edits"
_HORIZON = 12
"""The most links over which doubt is passed on."""
_RULED = 0.7
"""The confidence in a link between noun phrases that no ranker has scored."""


class Support:
    """How firmly each mention hangs from its chain's noun phrases, over all the links that it might have."""

    def __init__(self, work: Resolution, wording: Wording) -> None:
        self._work, self._wording = work, wording
        self._chains, self._mentions = wording.chains, wording.mentions

    def _within(self, links: Candidates) -> Bools:
        return self._chains.of[links.anaphors] == self._chains.of[links.antecedents]

    def _passed_on(self, links: Candidates, probabilities: Floats, least: Floats, fixed: Bools) -> Floats:
        """Give each mention that is not fixed the mean of its candidates' values, by their probabilities."""
        inside = self._within(links) & ~fixed[links.anaphors]
        links, probabilities, values = links[inside], probabilities[inside], np.where(fixed, least, 1)
        for _ in range(_HORIZON):
            reached = sums_by(links.anaphors, probabilities * values[links.antecedents], len(values))
            values, before = np.maximum(reached, least), values
            if (values == before).all():
                break
        return values

    @lazy
    def bears_name(self) -> Bools:
        """Whether a mention has a form of its chain's usual name."""
        names, usual = self._mentions.names, self._wording.usual_name[self._chains.of]
        shared = [
            ours == theirs[usual]
            for ours in (names.first_word, names.last_word)
            for theirs in (names.first_word, names.last_word)
        ]
        listed = (names.character >= 0) & (names.character == names.character[usual])
        return (usual >= 0) & self._wording.extents.named & (np.any(shared, axis=0) | listed)

    @lazy
    def of_phrases(self) -> Floats:
        """For each noun phrase, the probability that its chain's usual name is its own."""
        work, named = self._work, self.bears_name
        doubtful = self._mentions.is_phrase & ~named & (self._wording.usual_name[self._chains.of] >= 0)
        if not doubtful.any() or not is_default(work) or "rules_link_phrases" in work.model.language.traits:
            return np.where(named, 1, _RULED * doubtful)
        links, probabilities = work.phrase_ranking.candidates, work.phrase_ranking.probabilities
        least, named_later = 1.0 * named, self._within(links) & named[links.anaphors]
        np.maximum.at(least, links.antecedents[named_later], probabilities[named_later])
        return self._passed_on(links, probabilities, least, named)

    def of_pronouns(self, phrases: Floats) -> Floats:
        """Pass values on from the noun phrases to the pronouns."""
        ranking, fixed = self._work.first_pass, ~self._mentions.is_anaphor
        return self._passed_on(ranking.candidates, ranking.probabilities, phrases * fixed, fixed)

    @lazy
    def direct(self) -> Floats:
        """Each pair's probability if the pronoun had to choose among noun phrases alone."""
        ranking = self._work.first_pass
        return ranking.among_phrases(self._mentions.is_phrase[ranking.candidates.antecedents])

    def in_chain(self, values: Floats) -> Floats:
        """Sum values of the pronouns' pairs over the candidates that are in the pronoun's chain."""
        links = self._work.first_pass.candidates
        return sums_by(links.anaphors, values * self._within(links), self._mentions.size)


def is_default(work: Resolution) -> bool:
    return type(work) is Resolution


class Edits(Table):
    """One row for each pronoun and wording: its chain's usual name, or its nearest noun phrase."""

    targets: ClassVar = {"mentions": Mentions}
    default_anchor = "pronoun"

    def __init__(self, work: Resolution, outcome: Outcome, support: Support, pairs: Candidates) -> None:
        super().__init__(len(pairs))
        self.mentions, self._work, self._outcome = work.mentions, work, outcome
        self._support, self._pairs, self._chains = support, pairs, outcome.chains

    def judged(self) -> tuple[Floats, float]:
        """Return each row's confidence, and the least that the model trusts."""
        crf = self._work.model.stages.get(STAGE)
        if crf is None or not is_default(self._work):
            return self._outcome.referent_confidence[self.pronoun] * self._naming, REWRITE_THRESHOLD
        return crf.probability(self, "right"), threshold_of(crf.templates.text, REWRITE_THRESHOLD)

    @anchor("mentions")
    def pronoun(self) -> Ints:
        """The pronoun."""
        return self._pairs.anaphors

    @anchor("mentions")
    def source(self) -> Ints:
        """The mention whose words are put in."""
        return self._pairs.antecedents

    @anchor("mentions")
    def referent(self) -> Ints:
        """The chain's nearest noun phrase."""
        return self._chains.referents[self.pronoun]

    @anchor("mentions")
    def opener(self) -> Ints:
        """The first pronoun of its run: those that are linked through pronouns."""
        return self._chains.runs.of[self.pronoun]

    @column
    def wording(self) -> Labels:
        """A "name" that the nearest phrase bears, one that "replaces" that phrase, or the "phrase" itself."""
        named = self._support.bears_name
        return Labels.select("replaces", phrase=~named[self.source], name=named[self.referent])

    @lazy
    def _naming(self) -> Floats:
        return np.where(self.wording.among("phrase"), 1, self._support.of_phrases[self.referent])

    def _by_wording(self, for_name: Floats, for_phrase: Floats) -> Floats:
        return np.where(self.wording.among("phrase"), for_phrase[self.pronoun], for_name[self.pronoun])

    @lazy
    def _way(self) -> tuple[Floats, Floats, Ints]:
        """Of the links from the pronoun to a noun phrase: the product, the weakest and the number."""
        mentions, links = self.mentions, self._chains.links
        onward = ~mentions.is_phrase & (links >= 0)
        above, steps = np.where(onward, links, mentions.rows), 1 * onward
        product = weakest = np.where(onward, self._outcome.confidence, 1)
        while onward[above].any():
            product, weakest = product * product[above], np.minimum(weakest, weakest[above])
            steps, above = steps + steps[above], above[above]
        return product[self.pronoun], weakest[self.pronoun], steps[self.pronoun]

    @block
    def links(self) -> Floats:
        """Log odds: of its link, its run's first, the weakest and all on its way, and by `referents`."""
        own, (product, weakest, _) = self._outcome.confidence, self._way
        referent = self._outcome.referent_confidence[self.pronoun]
        return logit(np.stack([own[self.pronoun], own[self.opener], weakest, product, referent], 1))

    @lazy
    def _reach(self) -> Floats:
        support = self._support
        return self._by_wording(
            support.of_pronouns(support.of_phrases), support.of_pronouns(1.0 * self.mentions.is_phrase)
        )

    @lazy
    def _direct(self) -> tuple[Floats, Floats]:
        """By the choice among noun phrases alone: the pronoun's own vote, and its run's mean."""
        support, runs, size = self._support, self._chains.runs, self.mentions.size
        candidates = self._work.first_pass.candidates.antecedents
        votes = [
            support.in_chain(support.direct * weights) for weights in (support.of_phrases[candidates], 1)
        ]
        means = [(sums_by(runs.of, vote, size) / np.maximum(runs.sizes, 1))[runs.of] for vote in votes]
        return self._by_wording(*votes), self._by_wording(*means)

    @block
    def reach(self) -> Floats:
        """Log odds of the wording: by any links, by one, by its run, from the phrase; and of the chain."""
        ranking = self._work.first_pass
        in_chain = self._support.in_chain(ranking.probabilities)[self.pronoun]
        naming = np.minimum(self._naming, 0.98)
        return logit(np.stack([self._reach, *self._direct, naming, in_chain], 1))

    @block
    def rivals(self) -> Floats:
        """Log odds: that it is anaphoric, of the best phrase of another chain, and of those worded alike."""
        mentions, links = self.mentions, self._work.first_pass.candidates
        row, pair = ranges(*(links.anaphors.searchsorted(self.pronoun, side) for side in ("left", "right")))
        candidate, direct = links.antecedents[pair], self._support.direct[pair]
        outside, strongest = (
            self._chains.of[candidate] != self._chains.of[self.pronoun[row]],
            np.zeros(self.size),
        )
        np.maximum.at(strongest, row[outside], direct[outside])
        alike = sums_by(row, direct * (mentions.key[candidate] == mentions.key[self.source[row]]), self.size)
        return logit(np.stack([self._work.anaphoricity[self.pronoun], strongest, alike], 1))

    @column
    def sureness(self) -> Ints:
        """The probability that the wording is reached by any links, in steps."""
        return bucket(self._reach, 0.1, 0.3, 0.5, 0.7, 0.85)

    @column
    def steps(self) -> Ints:
        """The number of links to the nearest noun phrase, in steps."""
        return bucket(self._way[2], 2, 3, 5, 9)

    @column
    def sentences_back(self) -> Ints:
        """The distance to the nearest noun phrase, in steps."""
        sentence = self.mentions.sentence
        return bucket(sentence[self.pronoun] - sentence[self.referent], 0, 1, 2, 4, 8, 20)

    @column
    def quoting(self) -> Labels:
        """Which of the pronoun and the nearest noun phrase are quoted."""
        ours, theirs = (self.mentions.quotation[rows] for rows in (self.pronoun, self.referent))
        return Labels.select(
            "apart", none=(ours < 0) & (theirs < 0), one=ours == theirs, pronoun=theirs < 0, phrase=ours < 0
        )

    @column
    def gender_fit(self) -> Ints:
        """Whether the wording has the pronoun's gender: 2 surely, 1 likely, 0, or -1 for not."""
        gender, source = self.mentions.gender.ids, self.source
        known = (gender[self.pronoun] > 0) & (gender[source] > 0)
        return known.astype(np.int64) * np.where(
            gender[self.pronoun] == gender[source], 1 + (self.mentions.stated_gender[source] > 0), -1
        )

    @column
    def number_fit(self) -> Bools:
        """Whether it has the pronoun's number."""
        return self.mentions.number.ids[self.pronoun] == self.mentions.number.ids[self.source]

    @column
    def chain_phrases(self) -> Ints:
        """The chain's number of noun phrases, in steps."""
        return bucket(
            self._chains.totals(self.mentions.is_phrase)[self._chains.of[self.pronoun]], 2, 3, 5, 10
        )

    @column
    def prominence(self) -> Ints:
        """The chain's share of its text's pronouns of this family, in steps; -1 if those are under five."""
        mentions = self.mentions
        like = [
            np.add(*mentions.occurrence(mentions.sort + scope))[self.pronoun] + 1
            for scope in (self._chains.of, 0)
        ]
        return np.where(like[1] < 5, -1, bucket(like[0] / like[1], 0.1, 0.3, 0.6, 0.9))
