"""Training of a labeller or classifier near a prior's weights. CRFsuite can hold weights only near 0."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from crfcoref.arrays import Floats, starts_of
from crfcoref.crf import decoding
from crfcoref.crf.crf import Crf
from crfcoref.crf.examples import Examples
from crfcoref.crf.prior import ITERATIONS, restraint, transitions_of

_EASE, _L1_WORTH = 0.6, 30
"""How a stage's two penalties make a correction's one. Both were chosen on dev sets."""
_LEAST_PULL = 0.05
"""A weight that the prior's errors pull at by less than this is left as it is."""
_NEGLIGIBLE = 0.002


def correct_labels(examples: Examples, labels: Sequence[str], l1: float, l2: float, iterations: int) -> Crf:
    from scipy.optimize import minimize
    from scipy.sparse import csr_array, hstack

    assert examples.prior
    l2 = max(_EASE * l2 + _L1_WORTH * l1, 1e-6) * restraint(len(labels))
    names = sorted({*examples.prior.labels, *labels})
    answers, rows = np.searchsorted(names, labels), np.arange(len(labels))
    numbers, chained = examples.numbers, examples.templates.transitions
    lengths = examples.lengths[examples.lengths > 0] if chained else np.ones(len(rows), np.int64)
    bounds = np.arange(len(rows) + 1) * numbers.shape[1]
    counts = (np.ones(numbers.size, np.float32), numbers.ravel(), bounds)
    design = csr_array(counts, (len(rows), len(examples.keys) + 1))[:, 1:]
    design = hstack([design, csr_array(examples.reals)], "csr")
    offsets, moves = examples.offsets(names), transitions_of(examples.prior, names)
    continuing = np.delete(rows, starts_of(lengths))
    gold_moves = np.zeros_like(moves)
    np.add.at(gold_moves, (answers[continuing - 1], answers[continuing]), 1)

    def errors(scores: Floats, transitions: Floats) -> tuple[float, Floats, Floats]:
        """Return the loss, and its gradient by the scores and by the transitions."""
        taken = -gold_moves
        excess = decoding.marginals(scores, transitions, lengths, taken)
        excess[rows, answers] -= 1
        gold = scores[rows, answers].sum(dtype=float) + (gold_moves * transitions).sum(dtype=float)
        return decoding.log_partition(scores, transitions, lengths) - gold, excess, taken

    # Features differ in frequency a millionfold. Scaling each by its likely curvature saves most iterations.
    doubt = np.abs(errors(offsets, moves)[1])
    pull = design.power(2).T @ doubt
    free = np.flatnonzero(pull > _LEAST_PULL)
    scale = 1 / np.sqrt(np.append(pull.ravel()[free], gold_moves / 10) + l2)

    def unpacked(parameters: Floats) -> tuple[Floats, Floats]:
        weights = np.zeros(pull.size, np.float32)
        weights[free] = parameters[: len(free)]
        return weights.reshape(pull.shape), parameters[len(free) :].reshape(moves.shape).astype(np.float32)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        parameters = scaled * scale
        weights, transitions = unpacked(parameters)
        value, excess, taken = errors(offsets + design @ weights, moves + transitions)
        gradient = np.append((design.T @ excess).ravel()[free], taken) + l2 * parameters
        return value + l2 / 2 * float(parameters @ parameters), gradient * scale

    options = {"maxiter": min(iterations, ITERATIONS), "maxcor": 6}
    found = minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options=options).x
    weights, transitions = unpacked(found * scale)
    weights[: len(examples.keys)] *= np.abs(weights[: len(examples.keys)]) > _NEGLIGIBLE
    return examples.crf(names, weights, transitions)
