"""Training of the CRF over conversations. CRFsuite cannot: each quotation has labels of its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Bools, Floats, Ints
from crfcoref.coref.speech.lattice import MOVES, Lattice
from crfcoref.coref.speech.turns import ROLES, Turns
from crfcoref.crf.crf import Crf
from crfcoref.crf.examples import Examples
from crfcoref.crf.prior import restraint
from crfcoref.crf.templates import Templates
from crfcoref.crf.tuning import before_fitting
from crfcoref.errors import TrainingError


class Conversations(NamedTuple):
    table: Turns
    right: Bools
    """The slots that may have each role, [quotation, slot, role]. Where the corpus is silent, all may."""


class _Shape(NamedTuple):
    """What is kept of a table once its features are read."""

    slots: Ints
    lengths: Ints
    allowed: Bools
    right: Bools
    is_move: Bools


@dataclass(frozen=True)
class ConversationTrainer:
    l2: float
    iterations: int = 50
    min_count: int = 5

    def __call__(self, templates: Templates, parts: Iterable[Conversations]) -> Crf:
        """Maximise the summed probability of all paths that agree with the labels."""
        from scipy.optimize import minimize
        from scipy.sparse import csr_array, hstack

        shapes = []

        def tables() -> Iterator[Turns]:
            for table, right in parts:
                shapes.append(
                    _Shape(table.slots, table.conversations, table.allowed, right, table.move.ids > 0)
                )
                yield table

        examples = Examples.of(templates, tables(), self.min_count)
        if examples.inputs:
            raise TrainingError("this stage cannot read an encoder. The one before it, speakers, can.")
        slots, lengths, allowed, right, is_move = map(np.concatenate, zip(*shapes, strict=True))
        filled, lattice = slots >= 0, Lattice(slots, lengths)
        settings = before_fitting(examples, right[filled][:, 0])
        l2, (size, width) = max(settings.get("l2", self.l2), 1e-6), examples.numbers.shape
        cells = (np.ones(size * width, np.float32), examples.numbers.ravel(), np.arange(size + 1) * width)
        counts = csr_array(cells, shape=(size, len(examples.keys) + 1))[:, 1:]
        design, offsets = hstack([counts, csr_array(examples.reals)], "csr"), examples.offsets(ROLES)
        if examples.prior:
            l2 *= restraint(len(slots))
        candidates, moves = design[~is_move], design[is_move]
        # As for rankers, each feature is scaled by its likely curvature.
        scale = 1 / np.sqrt(0.03 * abs(design).sum(0).astype(np.float64)[:, None] + l2)

        def loss(scaled: Floats) -> tuple[float, Floats]:
            weights = scaled.reshape(-1, len(ROLES)) * scale
            roles = np.zeros(allowed.shape, np.float32)
            roles[filled] = candidates @ weights.astype(np.float32) + offsets[~is_move]
            ways = (moves @ weights[:, 0].astype(np.float32) + offsets[is_move, 0]).reshape(-1, len(MOVES))
            (everything, states, taken), (truth, true_states, true_taken) = (
                lattice.solve(roles, mask, ways) for mask in (allowed, right)
            )
            excess = states - true_states
            excess = np.stack([excess.sum(2), excess.sum(1)], 2)[filled].astype(np.float32)
            gradient = candidates.T @ excess + l2 * weights
            gradient[:, 0] += moves.T @ (taken - true_taken).ravel().astype(np.float32)
            return everything - truth + l2 / 2 * float((weights**2).sum()), (gradient * scale).ravel()

        options = {"maxiter": settings.get("iterations", self.iterations)}
        found = minimize(
            loss, np.zeros(len(scale) * len(ROLES)), jac=True, method="L-BFGS-B", options=options
        )
        return examples.crf(ROLES, found.x.reshape(-1, len(ROLES)) * scale)
