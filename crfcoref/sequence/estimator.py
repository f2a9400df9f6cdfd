"""The labeller as a scikit-learn estimator. It is apart because scikit-learn takes a second to import."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from crfcoref.crf.crfsuite import Regime
from crfcoref.crf.templates import Templates
from crfcoref.errors import TrainingError
from crfcoref.sequence.labeller import Labeller, Rows
from crfcoref.sequence.scores import score_labels


class SequenceCRF(BaseEstimator):
    """X holds sequences of rows of strings, and y each sequence's labels.

    `templates` is the text of a template file, or its `Path`.
    """

    def __init__(
        self,
        templates: str | Path = "U0:%x[0,0]\nB",
        *,
        l1: float = Regime.l1,
        l2: float = Regime.l2,
        iterations: int = Regime.iterations,
        min_count: int = 1,
    ) -> None:
        self.templates = templates
        self.l1, self.l2, self.iterations, self.min_count = l1, l2, iterations, min_count

    def fit(self, X: Sequence[Rows], y: Sequence[Sequence[str]]) -> SequenceCRF:
        if not (self.l1 >= 0 and self.l2 >= 0 and self.iterations >= 1):
            raise TrainingError("l1 and l2 must be at least 0, and iterations at least 1.")
        if isinstance(self.templates, str) and "%x[" in self.templates:
            templates = Templates.parse(self.templates)
        else:
            templates = Templates.read(Path(self.templates))
        self.labeller_ = Labeller.train(
            X, y, templates, Regime(self.l1, self.l2, self.iterations), self.min_count
        )
        self.classes_ = list(self.labeller_.crf.labels)
        return self

    def predict(self, X: Sequence[Rows]) -> list[list[str]]:
        check_is_fitted(self)
        return self.labeller_.tag(X)

    def predict_marginals(self, X: Sequence[Rows]) -> list[list[dict[str, float]]]:
        check_is_fitted(self)
        return self.labeller_.marginals(X)

    def score(self, X: Sequence[Rows], y: Sequence[Sequence[str]]) -> float:
        """Return the share of rows that get their label."""
        return score_labels(y, self.predict(X))["labels"]["f1"]
