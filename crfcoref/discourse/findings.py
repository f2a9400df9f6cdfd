"""What the stages found, how far to trust it, and the way from there to documents' relations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np

from crfcoref.arrays import Bools, Floats, Ints, logit
from crfcoref.crf.crf import Crf, choice_probabilities
from crfcoref.crf.labels import Labels
from crfcoref.crf.table import Table, anchor, block, column, lazy
from crfcoref.discourse.connectives import Connectives
from crfcoref.discourse.parts import Parts
from crfcoref.discourse.senses import to_level
from crfcoref.document import Relation

TYPES = ("Explicit", "AltLex", "Implicit")
STEPS = ("connective", "sense", "arg2", "scope", "arg1")


class Findings(Table):
    """One row a relation. All are of one type."""

    targets: ClassVar = {"connectives": Connectives}
    default_anchor = "connective"

    def __init__(
        self,
        type: str,
        connectives: Connectives,
        senses: Labels,
        arguments: Sequence[Parts],
        **chances: Floats,
    ) -> None:
        """`arguments` are Arg1 and Arg2, or neither. `chances` are the probabilities of some of the STEPS."""
        super().__init__(connectives.size)
        self.type, self.connectives, self.senses = type, connectives, senses
        self.arguments, self.chances = arguments, chances

    @anchor("connectives")
    def connective(self) -> Ints:
        """The connective, or the place of an implicit one."""
        return np.arange(self.size)

    @column
    def sense2(self) -> Labels:
        """Its sense, at the second level."""
        return to_level(self.senses, 2)

    @lazy
    def _chances(self) -> Floats:
        return np.array([self.chances.get(step, np.ones(self.size)) for step in STEPS]).T

    @block
    def odds(self) -> Floats:
        """The log odds that the connective, sense, Arg2, scope and Arg1 are right, each and all together."""
        return logit(np.column_stack([self._chances, self._chances.prod(1)]))

    @lazy
    def whole(self) -> Bools:
        """Mark those that have each of their arguments."""
        return np.all([np.ones(self.size, bool), *(parts.present(self.size) for parts in self.arguments)], 0)

    def confidence(self, crf: Crf | None) -> Floats:
        """Without a stage that has learned how far to trust them, the steps are taken at their word."""
        if crf is None or self.type not in crf.labels:
            return self._chances.prod(1)
        return choice_probabilities(crf.scores(self)[:, crf.labels.index(self.type)], self.connective)

    def relations(self, crf: Crf | None = None) -> Iterator[tuple[int, Relation]]:
        """Yield each whole relation, after the number of its text."""
        connectives, tokens = self.connectives, self.connectives.tokens
        if not self.size:
            return
        for whole, text, sense, full_sense, confidence, connective, arg1, arg2 in zip(
            self.whole.tolist(),
            tokens.document[connectives.start].tolist(),
            self.sense2.tolist(),
            self.senses.tolist(),
            self.confidence(crf).tolist(),
            *(
                parts.spans(self.size, tokens.segments)
                for parts in (connectives.parts, *(self.arguments or [Parts.none()] * 2))
            ),
            strict=True,
        ):
            if whole:
                yield text, Relation(connective, sense, arg1, arg2, self.type, [], full_sense, confidence)
