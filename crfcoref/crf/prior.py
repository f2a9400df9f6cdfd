"""A trained stage as the start of another's training.

Its scores are a fixed offset to every trainer, which so learns only a correction. The penalty that would
hold weights near 0 then holds them near the prior's, and gives way as the data grows.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from crfcoref.arrays import Floats
from crfcoref.crf.crf import Crf
from crfcoref.crf.features import Features
from crfcoref.crf.index import KeyIndex
from crfcoref.crf.projection import ProjectedCrf
from crfcoref.crf.table import Table
from crfcoref.crf.templates import Templates

ITERATIONS = 25
"""The most that a correction gets. Starting near its end, it needs fewer than a whole fit."""
_FEW_DECISIONS = 1500

_base: ContextVar[Crf | None] = ContextVar("base", default=None)


@contextmanager
def starting_from(base: Crf | None) -> Iterator[None]:
    token = _base.set(base)
    try:
        yield
    finally:
        _base.reset(token)


def current_base() -> Crf | None:
    return _base.get()


def prior_for(templates: Templates, table: type[Table]) -> Crf | None:
    """Return the weights to start from, under these templates. Lines that are new find no weights."""
    if (base := current_base()) is None:
        return None
    transitions = base.transitions if templates.transitions else None
    prior = Crf(templates, base.labels, base.index, base.weights[1:], transitions)
    if not isinstance(base, ProjectedCrf):
        return prior
    # A projection fits only the lines that it was trained on, and the other weights mean little without it.
    ours, theirs = (list(map(str, Features(own, table).projected)) for own in (templates, base.templates))
    return ProjectedCrf(prior, base.projection) if ours == theirs else None


def restraint(decisions: int) -> float:
    """Return a factor for the penalty. A chapter's few hundred decisions are too alike to count in full."""
    return 1 + (_FEW_DECISIONS / decisions) ** 2


def relabelled(values: Floats, labels: Sequence[str], wanted: Sequence[str]) -> Floats:
    """Put the last axis in the order of the `wanted` labels, with zeros for those that are new."""
    places = [labels.index(label) if label in labels else 0 for label in wanted]
    return values[..., places] * np.array([label in labels for label in wanted])


def transitions_of(crf: Crf, labels: Sequence[str]) -> Floats:
    return relabelled(relabelled(crf.transitions, crf.labels, labels).T, crf.labels, labels).T


def corrected(prior: Crf, correction: Crf) -> Crf:
    """Return the sum of two stages' weights. The prior's labels stay, even those that the new data lacks."""
    labels = prior.labels
    if not set(correction.labels) <= set(labels):
        labels = tuple(dict.fromkeys(correction.labels + labels))
    weights, known = relabelled(prior.weights, prior.labels, labels), prior.index.find(correction.index.keys)
    changes, new = relabelled(correction.weights[1:], correction.labels, labels), known == 0
    weights[known] += changes
    crf = Crf(
        correction.templates,
        labels,
        KeyIndex(np.append(prior.index.keys, correction.index.keys[new])),
        np.concatenate([weights[1:], changes[new]]),
        transitions_of(prior, labels) + transitions_of(correction, labels),
    )
    if not isinstance(prior, ProjectedCrf):
        return crf
    outward = relabelled(prior.projection.outward, prior.labels, labels)
    return ProjectedCrf(crf, prior.projection._replace(outward=outward))
