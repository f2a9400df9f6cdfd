"""Viterbi and forward-backward over a whole batch of sequences at once.

Scores are [row, label], with the sequences end to end; transitions are [from, to].
"""

from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise

import numpy as np

from crfcoref.arrays import Floats, Ints, changes, counts_before, ranges, starts_of

FORBIDDEN = -1e4
"""Added to the score of whatever a constraint rules out. Finite, so that arithmetic never gives NaN."""
_FEW_LABELS, _FEW_SEQUENCES = 24, 16


def by_position(lengths: Ints) -> tuple[Ints, list[slice]]:
    """Order the rows by position in their sequence, longest sequence first.

    Return that order, and each position's slice of it. The sequences that go on to the
    next position are then always the first ones of a slice.
    """
    if len(lengths) == 1:
        return np.arange(lengths[0]), [slice(at, at + 1) for at in range(lengths[0])]
    longest_first = np.argsort(-lengths, kind="stable")
    active = len(lengths) - np.bincount(lengths).cumsum()[:-1]
    position, rank = ranges(np.zeros_like(active), active)
    steps = [slice(start, stop) for start, stop in pairwise(counts_before(active).tolist())]
    return starts_of(lengths)[longest_first][rank] + position, steps


def continuing(step: slice, following: slice) -> slice:
    return slice(step.start, step.start + following.stop - following.start)


def viterbi(scores: Floats, transitions: Floats, lengths: Ints) -> Ints:
    """Return each row's label on the best path through its sequence."""
    order, steps = by_position(lengths)
    few = len(transitions) <= _FEW_LABELS or len(lengths) <= _FEW_SEQUENCES
    # [label, row]. numpy reduces a first axis fastest, but pruning works row by row.
    best = np.asarray(scores[order].T, order="C" if few else "F")
    advance = partial(_from_all, transitions) if few else _pruning(transitions)
    for step, following in pairwise(steps):
        best[:, following] += advance(best[:, continuing(step, following)])
    path = best.argmax(0)
    for following, step in pairwise(reversed(steps)):
        rows = continuing(step, following)
        path[rows] = (best[:, rows] + transitions[:, path[following]]).argmax(0)
    labels = np.empty_like(path)
    labels[order] = path
    return labels


def _from_all(transitions: Floats, best: Floats) -> Floats:
    """Return the score of the best way to each next label. It and `best` are [label, row]."""
    return np.maximum.reduce(best[:, None] + transitions[:, :, None])


def _pruning(transitions: Floats) -> Callable[[Floats], Floats]:
    """The same, leaving out the labels that no transition could bring level with their row's leader."""
    slack = np.array([(transitions - leader).max(1) for leader in transitions])  # [leader, label]

    def advance(best: Floats) -> Floats:
        leaders, lead = best.argmax(0), best.max(0)[:, None]
        reach = lead + transitions[leaders]
        rows, rivals = np.divmod(np.flatnonzero(best.T + slack[leaders] > lead), len(transitions))
        if len(rows):
            firsts = changes(rows).nonzero()[0]
            theirs = np.maximum.reduceat(best[rivals, rows][:, None] + transitions[rivals], firsts)
            reach[rows[firsts]] = np.maximum(reach[rows[firsts]], theirs)
        return reach.T

    return advance


def marginals(scores: Floats, transitions: Floats, lengths: Ints, taken: Floats | None = None) -> Floats:
    """Return the probability of each label at each row, given the whole sequence.

    Each transition's expected count is added to `taken`.
    """
    order, steps = by_position(lengths)
    potentials, moves = _exponentials(scores[order]), np.exp(transitions)
    forward, backward = potentials.copy(), np.ones_like(potentials)
    for step, following in pairwise(steps):
        forward[following] *= _normalised(forward[continuing(step, following)] @ moves)
    for following, step in pairwise(reversed(steps)):
        ahead = backward[following] * potentials[following]
        backward[continuing(step, following)] = _normalised(ahead @ moves.T)
        if taken is not None:
            before = forward[continuing(step, following)]
            taken += moves * ((before / (before @ moves * ahead).sum(1, keepdims=True)).T @ ahead)
    forward *= backward
    potentials[order] = _normalised(forward)
    return potentials


def log_partition(scores: Floats, transitions: Floats, lengths: Ints) -> float:
    """Return the log of the summed weight of all paths, summed over the sequences."""
    order, steps = by_position(lengths)
    forward, moves = _exponentials(scores[order]), np.exp(transitions)
    total = scores.max(1).sum(dtype=float)
    for step, following in zip(steps, [*steps[1:], slice(0, 0)], strict=True):
        sums = forward[step].sum(1, keepdims=True)
        total += np.log(sums).sum(dtype=float)
        forward[following] *= (forward[step] / sums)[: following.stop - following.start] @ moves
    return float(total)


def softmax(scores: Floats) -> Floats:
    """Return the probability of each label at each row, where rows are independent."""
    weights = _exponentials(scores)
    # A matrix product, as in `_normalised`, rounds by the number of rows unless it has precision to spare.
    weights /= (weights @ np.ones(weights.shape[1])).astype(weights.dtype)[:, None]
    return weights


def _exponentials(scores: Floats) -> Floats:
    # The floor keeps products of three such numbers clear of float32's underflow.
    shifted = scores - scores.max(1, keepdims=True)
    return np.exp(np.maximum(shifted, -25, out=shifted), out=shifted)


def _normalised(weights: Floats) -> Floats:
    weights /= (weights @ _ones(weights.shape[1], weights.dtype))[:, None]
    return weights


_ones = cache(np.ones)
