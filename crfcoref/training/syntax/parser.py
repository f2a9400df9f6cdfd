"""Training of the parser, which learns from its own mistakes (Goldberg and Nivre's dynamic oracle)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from crfcoref.arrays import Bools, Ints, ranges, starts_of
from crfcoref.crf.crf import Crf
from crfcoref.crf.decoding import softmax
from crfcoref.crf.examples import frequent_keys
from crfcoref.crf.features import Features
from crfcoref.crf.index import KeyIndex
from crfcoref.crf.prior import corrected, prior_for
from crfcoref.crf.templates import Templates
from crfcoref.syntax.parser import LEFT, MOVES, RIGHT, SHIFT, Parser, States
from crfcoref.syntax.trees import Attached
from crfcoref.syntax.words import Tagged

EPOCHS = 10
MOST_KEYS = 500_000
_SENTENCES_PER_BATCH = 512
_ADAPTING_EPOCHS, _ADAPTING_RESTRAINT = 3, 30.0
_RATE, _DROPOUT, _MANY_TEMPLATES = 0.04, 0.25, 100
"""Fewer templates repeat each other less, and so take longer steps and less dropout."""


class Oracle:
    """Knows how many gold arcs each move would put out of reach."""

    def __init__(self, heads: Ints) -> None:
        size = len(heads)
        # The root's head lies past all tokens, so it counts as being in the input. Row -1 reads it too.
        self.heads = np.append(np.where(heads >= 0, heads, size), size)
        self.children_ahead = np.bincount(self.heads, minlength=size + 1)
        self.children_stacked = np.zeros(size + 1, np.int64)
        self.stacked = np.zeros(size + 1, bool)

    def best_moves(self, states: States) -> Bools:
        """Mark the legal moves that cost least, [row, move]."""
        s0, s1, b0 = states.s0, states.s1, states.b0
        s0_head, b0_head = self.heads[s0], self.heads[b0]
        head_ahead = (s0_head >= b0) & (b0 >= 0)
        costs = np.empty((states.size, len(MOVES)))
        costs[:, SHIFT] = self.children_stacked[b0] + (self.stacked[b0_head] & (b0_head != s0))
        costs[:, LEFT] = self.children_ahead[s0] + ((s0_head == s1) | (head_ahead & (s0_head != b0)))
        costs[:, RIGHT] = self.children_ahead[s0] + head_ahead
        costs[~states.legal] = np.inf
        return costs == costs.min(1, keepdims=True)

    def push(self, tokens: Ints) -> None:
        self.stacked[tokens] = True
        self.children_ahead[self.heads[tokens]] -= 1
        self.children_stacked[self.heads[tokens]] += 1

    def follow(self, states: States, moves: Ints) -> None:
        self.push(states.b0[moves == SHIFT])
        popped = states.s0[moves != SHIFT]
        self.stacked[popped] = False
        self.children_stacked[self.heads[popped]] -= 1


def start(tokens: Tagged, heads: Ints) -> tuple[Parser, Oracle]:
    parser, oracle = Parser(tokens), Oracle(heads)
    oracle.push(parser.top)
    return parser, oracle


def _gold_keys(treebank: Attached, features: Features) -> Iterator[Ints]:
    parser, oracle = start(Tagged(treebank.segments, treebank.tag), treebank.heads)
    for states in parser.states():
        yield features.keys(states)
        moves = oracle.best_moves(states).argmax(1)
        oracle.follow(states, moves)
        parser.advance(states, moves)


def _batches(treebank: Attached, random: np.random.Generator) -> list[Ints]:
    """Deal the sentences into batches. Those of one are alike in length, so that they end together."""
    order = np.argsort(treebank.lengths * random.uniform(0.6, 1.4, len(treebank.lengths)))
    return np.array_split(order, max(len(order) // _SENTENCES_PER_BATCH, 1))


def _sentences(treebank: Attached, chosen: Ints) -> tuple[Tagged, Ints]:
    """Return some sentences' tokens and heads."""
    segments, lengths, firsts = (
        treebank.segments,
        treebank.lengths[chosen],
        starts_of(treebank.lengths)[chosen],
    )
    _, rows = ranges(firsts, firsts + lengths)
    part = replace(
        segments,
        starts=segments.starts[rows],
        ends=segments.ends[rows],
        ids=segments.ids[rows],
        lengths=lengths,
    )
    heads = treebank.heads[rows]
    return Tagged(part, treebank.tag[rows]), np.where(heads >= 0, heads - rows + np.arange(len(rows)), -1)


class _Learner:
    """Adagrad on the summed probability of the best moves."""

    def __init__(self, crf: Crf, restraint: float = 0.1) -> None:
        self.crf = crf
        self.squares = np.full(len(crf.weights), restraint, np.float32)
        self.random = np.random.default_rng(0)
        share = min(max(len(crf.templates.unigrams) / _MANY_TEMPLATES, 0.5), 1)
        self.rate, self.dropout = _RATE / share**0.75, _DROPOUT * share

    def epoch(self, treebanks: Sequence[Attached]) -> None:
        batches = [(treebank, part) for treebank in treebanks for part in _batches(treebank, self.random)]
        for at in self.random.permutation(len(batches)):
            self._learn(*self._explore(*_sentences(*batches[at])))

    def _explore(self, tokens: Tagged, heads: Ints) -> tuple[Ints, Bools, Bools]:
        """Parse with moves drawn from the model. Return each state's features, legal moves and best moves."""
        parser, oracle = start(tokens, heads)
        seen = [
            (np.zeros((0, len(self.crf.templates.unigrams)), np.int64), *np.zeros((2, 0, len(MOVES)), bool))
        ]
        for states in parser.states():
            rows = self.crf.index.find(self.crf.features(States).keys(states))
            legal, best = states.legal, oracle.best_moves(states)
            scores = self.crf.total(rows.T) + self.random.gumbel(size=legal.shape) / 2
            moves = np.where(legal, scores, -np.inf).argmax(1)
            doubtful = (legal != best).any(1)
            seen.append((rows[doubtful], legal[doubtful], best[doubtful]))
            oracle.follow(states, moves)
            parser.advance(states, moves)
        rows, legal, best = map(np.concatenate, zip(*seen, strict=True))
        return rows, legal, best

    def _learn(self, all_rows: Ints, legal: Bools, best: Bools) -> None:
        weights = self.crf.weights
        for chosen in np.array_split(self.random.permutation(len(legal)), len(legal) // 128 + 1):
            rows = all_rows[chosen]
            rows *= self.random.random(rows.shape, np.float32) > self.dropout
            scores = self.crf.total(rows.T)
            gradient = softmax(np.where(legal[chosen], scores + ~best[chosen], -np.inf))
            gradient -= softmax(np.where(best[chosen], scores, -np.inf))
            size = (gradient**2).sum(1)
            telling = size > 1e-3
            rows, gradient = rows[telling], gradient[telling]
            np.add.at(self.squares, rows.ravel(), size[telling].repeat(rows.shape[1]))
            steps = self.rate / np.sqrt(self.squares[rows])
            for move in range(len(MOVES)):
                np.subtract.at(weights[:, move], rows.ravel(), (steps * gradient[:, move, None]).ravel())
            weights[0] = 0


def train_parser(treebanks: Sequence[Attached], templates: Templates) -> Crf:
    """Learn with all features, keep the weightiest, and let those make up for the rest."""
    features, size = Features(templates, States), sum(treebank.size for treebank in treebanks)
    keys = frequent_keys((keys for treebank in treebanks for keys in _gold_keys(treebank, features)), 2)
    blank = Crf(templates, MOVES, KeyIndex(keys), None)
    if prior := prior_for(templates, States):
        learner = _Learner(corrected(prior, blank), _ADAPTING_RESTRAINT)
        for _ in range(_ADAPTING_EPOCHS):
            learner.epoch(treebanks)
        return learner.crf
    learner = _Learner(blank)
    for epoch in range(EPOCHS):
        if epoch == EPOCHS // 2:
            kept = learner.crf.pruned(min(MOST_KEYS, max(2 * size, 100_000)))
            learner.squares = learner.squares[np.append(0, learner.crf.index.find(kept.index.keys))]
            learner.crf = kept
        learner.epoch(treebanks)
    return learner.crf
