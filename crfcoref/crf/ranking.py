"""Training of rankers, an objective that CRFsuite cannot express."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Bools, Floats, Ints, changes
from crfcoref.crf.crf import Crf
from crfcoref.crf.examples import Examples
from crfcoref.crf.tuning import before_fitting

_NEGLIGIBLE = 0.01


def train_ranker(
    examples: Examples,
    groups: Ints,
    right: Bools,
    *,
    l2: float = 1.0,
    iterations: int = 50,
    costs: Floats | None = None,
) -> Crf:
    """Fit a ranker to choose any `right` row from each run of `groups`, or none where none is right.

    It maximises the summed probability of a group's right rows, so which of them is best stays latent.
    `costs` are added to the rows' scores in training alone, to ask for a wider margin against them.
    """
    from scipy.optimize import minimize
    from scipy.sparse import csr_array

    settings = before_fitting(examples, right)
    l2, iterations = max(settings.get("l2", l2), 1e-6), settings.get("iterations", iterations)
    size, width = examples.numbers.shape
    counts = csr_array(
        (np.ones(size * width, np.float32), examples.numbers.reshape(-1), np.arange(size + 1) * width),
        shape=(size, len(examples.keys) + 1),
    )
    opens = changes(groups)
    firsts, run = opens.nonzero()[0], opens.cumsum() - 1
    none_is_right = ~np.logical_or.reduceat(right, firsts)

    def partition(scores: Floats, none: Floats) -> tuple[float, Floats]:
        """Return the summed log-partitions of the groups, and each row's probability."""
        top = np.maximum(np.maximum.reduceat(scores, firsts), none)
        weights = np.exp(scores - top[run])
        totals = np.add.reduceat(weights, firsts) + np.exp(none - top)
        return float((np.log(totals) + top).sum()), weights / totals[run]

    def totals(per_row: Floats, reals: Floats) -> Floats:
        per_row = per_row.astype(np.float32)
        return np.concatenate([(per_row @ counts)[1:], per_row @ reals]).astype(np.float64)

    # Features differ in frequency a millionfold. Scaling each by its likely curvature saves most iterations.
    spread = np.where(right, 0.1, 0.1 / np.bincount(run)[run])
    scale = 1 / np.sqrt(totals(spread, examples.reals**2) + l2)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled * scale
        categorical, real = np.split(weights.astype(np.float32), [len(examples.keys)])
        scores = (counts @ np.append(np.float32(0), categorical) + examples.reals @ real).astype(np.float64)
        everything, expected = partition(scores if costs is None else scores + costs, np.zeros(len(firsts)))
        truth, wanted = partition(np.where(right, scores, -np.inf), np.where(none_is_right, 0, -np.inf))
        gradient = totals(expected - wanted, examples.reals) + l2 * weights
        return everything - truth + l2 / 2 * float(weights @ weights), gradient * scale

    options = {"maxiter": iterations, "maxcor": 6}
    weights = minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options=options).x * scale
    weights[: len(examples.keys)] *= np.abs(weights[: len(examples.keys)]) > _NEGLIGIBLE
    return examples.crf(["score"], weights[:, None])
