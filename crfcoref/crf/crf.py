"""A trained stage: templates with their weights, and the ways to ask it about a table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from crfcoref.arrays import Bools, Floats, Ints, changes, starts_of
from crfcoref.crf import decoding
from crfcoref.crf.features import Features
from crfcoref.crf.index import KeyIndex
from crfcoref.crf.labels import Labels
from crfcoref.crf.spans import Codec, Grammar, Spans
from crfcoref.crf.table import Table
from crfcoref.crf.templates import Template, Templates

_MANY_KEYS, _SLIGHT = 50_000, 0.02


class Crf:
    """A linear-chain CRF. A classifier is one with sequences of one row; a ranker, one with one label."""

    def __init__(
        self,
        templates: Templates,
        labels: Sequence[str],
        index: KeyIndex,
        weights: Floats | None,
        transitions: Floats | None = None,
    ) -> None:
        """`weights` is [key, label] and `transitions` is [from, to]. None stands for zeros."""
        self.templates = templates
        self.labels = tuple(labels)
        self.index = index
        # Row 0 is for unknown keys. numpy copies short rows fastest when their width is a power of two.
        width = 1 << (len(labels) - 1).bit_length() if len(labels) < 8 else len(labels)
        self._padded = np.zeros((len(index.keys) + 1, width), np.float32)
        self.weights = self._padded[:, : len(labels)]
        if weights is not None:
            self.weights[1:] = weights
        self.transitions = np.zeros((len(labels), len(labels)), np.float32)
        if transitions is not None:
            self.transitions[:] = transitions
        self._features: dict[type[Table], Features] = {}

    def features(self, kind: type[Table]) -> Features:
        if kind not in self._features:
            self._features[kind] = Features(self.templates, kind)
        return self._features[kind]

    def scores(self, table: Table) -> Floats:
        """Return the sum of each row's weights, [row, label]."""
        scores = np.empty((table.size, len(self.labels)), np.float32)
        if not table.size:
            return scores
        features = self.features(type(table))
        for chunk, keys in features.chunks(table):
            scores[chunk] = self.total(self.index.find(keys))
        if features.real:
            keys, values = features.reals(table)
            # In single precision, a product's rounding would depend on the number of rows.
            scores += values @ self.weights[self.index.find(keys)].astype(np.float64)
        return scores

    def total(self, places: Ints) -> Floats:
        """Sum the weights at the index's places, [template, row], to scores, [row, label]."""
        weights = self._padded.take(places, axis=0, mode="clip")
        if weights.size == len(weights) > 0:
            return weights.cumsum(0)[-1]  # numpy would sum a lone score in pairs, which rounds differently
        return np.add.reduce(weights)[:, : len(self.labels)]

    def classify(self, table: Table) -> Labels:
        """Label each row on its own."""
        return Labels(self.labels, self.scores(table).argmax(1))

    def probability(self, table: Table, label: str) -> Floats:
        """Return the probability of one label for each row on its own."""
        return self.probabilities(table, label)[:, 0]

    def probabilities(self, table: Table, *labels: str) -> Floats:
        """Return the same for several labels, [row, label]. One that was never seen has probability 0."""
        chosen = np.array([[ours == label for label in labels] for ours in self.labels], np.float32)
        return decoding.softmax(self.scores(table)) @ chosen

    def rank(self, table: Table, groups: Ints) -> Floats:
        """Return each row's probability of being chosen from its run of `groups`.

        Choosing none scores 0, and takes the probability that is left.
        """
        return choice_probabilities(self.scores(table)[:, 0], groups)

    def best_path(self, table: Table, grammar: Grammar | None = None, allowed: Bools | None = None) -> Labels:
        """Label each sequence as a whole. `allowed` is a mask, [row, label]."""
        return Labels(self.labels, decoding.viterbi(*self.lattice(table, grammar, allowed), table.lengths))

    def marginals(self, table: Table, grammar: Grammar | None = None, allowed: Bools | None = None) -> Floats:
        """Return each label's probability given the whole sequence, [row, label]."""
        return decoding.marginals(*self.lattice(table, grammar, allowed), table.lengths)

    def spans(self, table: Table, codec: Codec, allowed: Bools | None = None) -> Spans:
        return codec.decode(self.best_path(table, codec.grammar(self.labels), allowed))

    def lattice(
        self, table: Table, grammar: Grammar | None, allowed: Bools | None = None
    ) -> tuple[Floats, Floats]:
        """Return the rows' scores and the transitions, with whatever is ruled out made hopeless."""
        scores, transitions = self.scores(table), self.transitions.copy()
        if allowed is not None:
            scores += _penalty(allowed)
        if grammar is not None:
            lengths = table.lengths[table.lengths > 0]
            scores[starts_of(lengths)] += _penalty(grammar.first)
            scores[lengths.cumsum() - 1] += _penalty(grammar.last)
            transitions += _penalty(grammar.moves)
        return scores, transitions

    def divided(self, first: Callable[[Template], bool]) -> tuple[Crf, Crf]:
        """Return two CRFs whose scores add up to this one's: of the `first` lines, and of the others."""
        lines = self.templates.unigrams
        ours, others = copy(self), copy(self)
        for part, wanted in ((ours, True), (others, False)):
            part.templates = replace(self.templates, unigrams=tuple(t for t in lines if first(t) == wanted))
            part._features = {}
        return ours, others

    def trimmed(self) -> Crf:
        """Drop the keys that hardly count, if there are enough keys for their size to matter."""
        if len(self.index.keys) <= _MANY_KEYS:
            return self
        return self.pruned(int((np.abs(self.weights[1:]).max(1) > _SLIGHT).sum()))

    def pruned(self, most: int) -> Crf:
        """Keep the `most` keys with the largest weights."""
        size = np.abs(self.weights[1:]).max(1)
        kept = np.sort(np.argsort(-size, kind="stable")[:most])
        index = KeyIndex(self.index.keys[kept])
        return Crf(self.templates, self.labels, index, self.weights[1:][kept], self.transitions)


def _penalty(allowed: Bools) -> Floats:
    return np.where(allowed, np.float32(0), np.float32(decoding.FORBIDDEN))


def choice_probabilities(scores: Floats, groups: Ints) -> Floats:
    """Return a softmax over each run of `groups` and one more choice, none, which scores 0."""
    opens = changes(groups)
    firsts, run = opens.nonzero()[0], opens.cumsum() - 1
    top = np.maximum(np.maximum.reduceat(scores, firsts), 0)
    weights = np.exp(scores - top[run])
    return weights / (np.add.reduceat(weights, firsts) + np.exp(-top))[run]
