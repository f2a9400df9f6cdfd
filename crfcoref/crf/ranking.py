"""Training of rankers, an objective that CRFsuite cannot express."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Bools, Floats, Ints, changes, slices
from crfcoref.crf.crf import Crf
from crfcoref.crf.descent import Choices, descend
from crfcoref.crf.examples import Examples
from crfcoref.crf.labels import Labels
from crfcoref.crf.prior import ITERATIONS, restraint
from crfcoref.crf.tuning import before_fitting

_NEGLIGIBLE = 0.01
_BLOCK = 1 << 19


def train_ranker(
    examples: Examples,
    groups: Ints,
    right: Bools,
    *,
    l2: float = 1.0,
    iterations: int = 50,
    costs: Floats | None = None,
    questions: Labels | None = None,
) -> Crf:
    """Fit a ranker to choose any `right` row from each run of `groups`, or none where none is right.

    It maximises the summed probability of a group's right rows, so which of them is best stays latent.
    `costs` are added to the rows' scores in training alone, to ask for a wider margin against them.
    With `questions`, each row belongs to one of several rankings. Each gets a label, whose weights are those
    that all share plus its own.
    """
    from scipy.optimize import minimize

    settings = before_fitting(examples, right)
    l2, iterations = max(settings.get("l2", l2), 1e-6), settings.get("iterations", iterations)
    questions = questions or Labels(("score",), np.zeros(len(examples), np.int64))
    if examples.inputs:
        return descend(examples, Choices(groups, right, questions, costs), l2)
    if examples.prior:
        l2, iterations = l2 * restraint(int(changes(groups).sum())), min(iterations, ITERATIONS)
    design = _Design(examples, questions)
    offsets = examples.offsets(questions.names)[np.arange(len(examples)), questions.ids]
    opens = changes(groups)
    firsts, run = opens.nonzero()[0], opens.cumsum() - 1
    none_is_right = ~np.logical_or.reduceat(right, firsts)

    def partition(scores: Floats, none: Floats) -> tuple[float, Floats]:
        """Return the summed log-partitions of the groups, and each row's probability."""
        top = np.maximum(np.maximum.reduceat(scores, firsts), none)
        weights = np.exp(scores - top[run])
        totals = np.add.reduceat(weights, firsts) + np.exp(none - top)
        return float((np.log(totals) + top).sum()), weights / totals[run]

    # Features differ in frequency a millionfold. Scaling each by its likely curvature saves most iterations.
    spread = np.where(right, 0.1, 0.1 / np.bincount(run)[run])
    scale = 1 / np.sqrt(design.totals(spread, power=2) + l2)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        parameters = scaled * scale
        scores = design.scores(parameters) + offsets
        everything, expected = partition(scores if costs is None else scores + costs, np.zeros(len(firsts)))
        truth, wanted = partition(np.where(right, scores, -np.inf), np.where(none_is_right, 0, -np.inf))
        gradient = design.totals(expected - wanted) + l2 * parameters
        return everything - truth + l2 / 2 * float(parameters @ parameters), gradient * scale

    options = {"maxiter": iterations, "maxcor": 6}
    found = minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options=options).x
    weights = design.weights(found * scale)
    categorical = weights[:, : len(examples.keys)]
    categorical *= np.abs(categorical).max(0) > _NEGLIGIBLE
    return examples.crf(questions.names, weights.T)


class _Design:
    """The examples as a linear map from parameters to scores, and back."""

    def __init__(self, examples: Examples, questions: Labels) -> None:
        from scipy.sparse import csr_array

        count = len(questions.names)
        self._keys, self._size = len(examples.keys), len(examples)
        self._mixing = np.ones((1, 1)) if count == 1 else np.hstack([np.ones((count, 1)), np.eye(count) / 2])
        """[question, set of parameters]"""
        # In blocks, which share their matrices' ones: those would take as much memory as the examples.
        width, self._parts = examples.numbers.shape[1], []
        ones = np.ones(min(self._size, _BLOCK) * width, np.float32)
        for block in slices(self._size, _BLOCK):
            for question in range(count):
                rows = (questions.ids[block] == question).nonzero()[0] + block.start if count > 1 else block
                numbers = examples.numbers[rows]
                counts = csr_array((len(numbers), self._keys + 1), dtype=np.float32)
                counts.data, counts.indices = ones[: numbers.size], numbers.reshape(-1)
                counts.indptr = np.arange(len(numbers) + 1, dtype=np.int32) * width
                self._parts.append((question, rows, counts, examples.reals[rows]))

    def weights(self, parameters: Floats) -> Floats:
        """[question, feature]"""
        return self._mixing @ parameters.reshape(self._mixing.shape[1], -1)

    def scores(self, parameters: Floats) -> Floats:
        scores, weights = np.empty(self._size), self.weights(parameters).astype(np.float32)
        categorical, real = np.pad(weights[:, : self._keys], ((0, 0), (1, 0))), weights[:, self._keys :]
        for question, rows, counts, reals in self._parts:
            scores[rows] = counts @ categorical[question] + reals @ real[question]
        return scores

    def totals(self, per_row: Floats, power: int = 1) -> Floats:
        """Sum, for each parameter, the rows' values times that power of its factor in their scores."""
        per_row = per_row.astype(np.float32)
        sums = np.zeros((len(self._mixing), self._keys + self._parts[0][-1].shape[1]))
        for question, rows, counts, reals in self._parts:
            sums[question, : self._keys] += (per_row[rows] @ counts)[1:]
            sums[question, self._keys :] += per_row[rows] @ (reals if power == 1 else reals**power)
        return (self._mixing.T**power @ sums).ravel()
