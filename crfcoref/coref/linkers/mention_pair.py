"""The mention-pair model: a classifier judges each pair on its own."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from crfcoref.arrays import best_in_groups, changes
from crfcoref.coref.linkers import PAIRINGS
from crfcoref.coref.linkers.learned import Classifying, Decision
from crfcoref.coref.ranking import Ranking
from crfcoref.crf.crf import choice_probabilities
from crfcoref.errors import InputError, suggestion

_CHOICES = ("best", "closest")
_THRESHOLDS = {"soon": 0.3, "martschat": 0.3, "fonseca1": 0.3, "fonseca2": 0.2}
"""Each way of making pairs has its own share of positive ones, which shifts the probabilities."""


class MentionPair(Classifying):
    pairing: ClassVar[str] = "fonseca2"
    choice: ClassVar[str] = "best"

    @classmethod
    def with_options(cls, options: str) -> type[MentionPair]:
        """Return the same linker with another way of making pairs, of choosing, or both: "soon:closest"."""
        settings: dict[str, str] = {}
        for word in options.split(":"):
            setting = "pairing" if word in PAIRINGS else "choice"
            if word not in PAIRINGS + _CHOICES or setting in settings:
                raise InputError(
                    f'mention-pair cannot take "{options}".{suggestion(word, PAIRINGS + _CHOICES)} '
                    f"It takes one of {', '.join(PAIRINGS)}, and one of {', '.join(_CHOICES)}, "
                    "as in mention-pair:soon:closest."
                )
            settings[setting] = word
        # A classifier that has seen no wrong candidate beyond the right ones overrates far candidates.
        if settings.get("pairing") in ("soon", "martschat"):
            settings.setdefault("choice", "closest")
        return type(cls.__name__, (cls,), settings)

    def decide(self) -> Decision:
        pairs = self.pairs
        scores = Ranking.of(pairs, self.model[f"pair-{self.pairing}"]).scores
        confidence = self.is_old[pairs.anaphor] * choice_probabilities(scores, np.arange(pairs.size))
        rows = (confidence > _THRESHOLDS[self.pairing]).nonzero()[0]
        anaphors = pairs.anaphor[rows]
        first = best_in_groups(confidence[rows], anaphors) if self.choice == "best" else changes(anaphors)
        return Decision(pairs.candidates, confidence, rows[first])
