"""A stage's verdict on some rows of its table, with the features that weighed most."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from crfcoref.arrays import Floats, Ints
from crfcoref.crf.crf import Crf
from crfcoref.crf.decoding import softmax
from crfcoref.crf.table import Table
from crfcoref.document import Span
from crfcoref.explain.features import Evidence, Feature

_NEGLIGIBLE = 0.005


@dataclass(frozen=True)
class Reason:
    feature: Feature
    weight: float
    """In log odds: above 0 it spoke for the verdict, and below 0 against."""


@dataclass(frozen=True)
class Verdict:
    """A stage's label for a pronoun or relation."""

    label: str
    probability: float
    reasons: list[Reason]


@dataclass(frozen=True)
class Candidate:
    span: Span
    score: float
    """In log odds. For a pronoun, having no antecedent scores 0."""
    reasons: list[Reason]
    """They weigh it against the mean of the other candidates."""


class Sitting:
    """A table that a stage has scored, with the rows of each pronoun or relation."""

    def __init__(self, stage: str, crf: Crf, table: Table, owners: Ints) -> None:
        self.stage, self.crf, self.table, self.evidence = stage, crf, table, Evidence(crf, table)
        self._order = owners.argsort(kind="stable")
        self._owners = owners[self._order]

    def rows(self, owner: int) -> Ints:
        return self._order[slice(*self._owners.searchsorted([owner, owner + 1]))]

    def reasons(self, row: int, weights: Floats, count: int) -> list[Reason]:
        """`weights` has an entry for each template."""
        heaviest = np.argsort(-np.abs(weights), kind="stable")[:count].tolist()
        return [
            Reason(self.evidence.feature(row, at), float(weights[at]))
            for at in heaviest
            if abs(weights[at]) > _NEGLIGIBLE
        ]

    def labelled(self, row: int, count: int, label: str | None = None) -> tuple[str, float, list[Reason]]:
        """Weigh a row's best label, or the given one, against its strongest rival."""
        labels, (shares,) = self.crf.labels, self.evidence.shares(np.array([row]))
        scores = shares.sum(0)
        ranked = np.argsort(-scores, kind="stable").tolist()
        chosen = labels.index(label) if label in labels else ranked[0]
        rival = next((other for other in ranked if other != chosen), chosen)
        reasons = self.reasons(row, shares[:, chosen] - shares[:, rival], count)
        return label or labels[chosen], float(softmax(scores[None])[0, chosen]), reasons

    def ranked(self, rows: Ints, spans: list[Span], count: int, label: int = 0) -> list[Candidate]:
        shares = self.evidence.shares(rows)[:, :, label]
        # What all the candidates have in common decides nothing between them.
        leads = shares - (shares.sum(0) - shares) / max(len(rows) - 1, 1)
        reasons = (self.reasons(row, lead, count) for row, lead in zip(rows.tolist(), leads, strict=True))
        return sorted(map(Candidate, spans, shares.sum(1).tolist(), reasons), key=lambda one: -one.score)
