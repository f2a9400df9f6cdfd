"""Training of a parser whose templates read an encoder, on states that the oracle reaches with some slips."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from crfcoref.arrays import Bools
from crfcoref.crf.crf import Crf
from crfcoref.crf.descent import Classes, descend
from crfcoref.crf.examples import Examples
from crfcoref.crf.templates import Templates
from crfcoref.syntax.parser import MOVES, States
from crfcoref.syntax.trees import Attached
from crfcoref.syntax.words import Tagged
from crfcoref.training.syntax.parser import start

_SLIPS = 0.03
_MIN_COUNT = 4


def _doubtful_states(treebank: Attached) -> tuple[States, Bools, Bools]:
    """Return the states that allow a slip as one table, in text order, and their best and legal moves."""
    parser, oracle = start(Tagged(treebank.segments, treebank.tag), treebank.heads)
    random, names, seen = np.random.default_rng(0), [*States.anchors, *States.columns], []
    for states in parser.states():
        legal, best = states.legal, oracle.best_moves(states)
        doubtful = (legal != best).any(1)
        seen.append([values[doubtful] for values in (best, legal, *(getattr(states, n) for n in names))])
        allowed = np.where(random.random((states.size, 1)) < _SLIPS, legal, best)
        moves = (allowed + random.random(legal.shape)).argmax(1)
        oracle.follow(states, moves)
        parser.advance(states, moves)
    best, legal, *columns = map(np.concatenate, zip(*seen, strict=True))
    order, table = columns[names.index("s0")].argsort(kind="stable"), States(parser, len(best))
    for name, values in zip(names, columns, strict=True):
        setattr(table, name, values[order])
    return table, best[order], legal[order]


def train_projected_parser(treebanks: Sequence[Attached], templates: Templates) -> Crf:
    parts = [_doubtful_states(treebank) for treebank in treebanks if treebank.size > len(treebank.lengths)]
    examples = Examples.of(templates, [states for states, _, _ in parts], _MIN_COUNT)
    best, legal = (np.concatenate([part[at] for part in parts]) for at in (1, 2))
    return descend(examples, Classes(MOVES, best, legal), l2=3)
