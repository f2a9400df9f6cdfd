"""One pronoun's case: each stage's verdict on it or its candidates, and the matches of its tournament."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from operator import attrgetter
from typing import cast

import numpy as np

from crfcoref.arrays import Ints
from crfcoref.coref.annotation import Annotation
from crfcoref.coref.chains import ChainPairs
from crfcoref.coref.pairs import Pairs
from crfcoref.coref.pronouns.matches import EARLIER, NEITHER, OUTCOMES, Matches, side_outputs
from crfcoref.coref.pronouns.tournament import Round
from crfcoref.crf.crf import Crf
from crfcoref.crf.table import Table
from crfcoref.document import Document, Pronoun, Span
from crfcoref.explain.reasons import Candidate, Reason, Sitting, Verdict
from crfcoref.explain.watching import watched
from crfcoref.model import Model
from crfcoref.pipeline import Options
from crfcoref.syntax.pipeline import annotate
from crfcoref.tagger import Tagger
from crfcoref.view.wording import shortened


@dataclass(frozen=True)
class Match:
    earlier: Span | None
    """None is the placeholder that a lone candidate meets."""
    later: Span
    label: str
    """"10" if the earlier one won, "01" if the later one did, and "00" if both dropped out."""
    probability: float
    reasons: list[Reason]


@dataclass(frozen=True)
class Explanation:
    pronoun: Pronoun
    """As `Tagger` gives it."""
    document: Document
    stages: dict[str, Verdict | list[Candidate]]
    """In the order that they ran, up to the tournament. The best candidate comes first."""
    matches: list[Match]
    """The knock-out, in the order of play."""


class _KnockOut:
    """The matches that were played, in order."""

    def __init__(self, stage: str, crf: Crf, pairs: ChainPairs, rounds: list[Round]) -> None:
        earlier, later, self._odds = map(np.concatenate, zip(*rounds, strict=True))
        self._table = Matches(pairs, earlier, later)
        self._sitting, self._outputs = (
            Sitting(stage, crf, self._table, self._table.pronoun),
            side_outputs(crf),
        )

    def matches(self, pronoun: int, spans: Callable[[Ints], list[Span]], count: int) -> Iterator[Match]:
        for rows in self._sitting.rows(pronoun).reshape(-1, 2):
            sides, odds = self._table.own[rows], self._odds[rows[0] // 2]
            earlier, later = spans(self._table.pairs.candidate[sides])
            outcome = int(odds.argmax())
            reasons = self._reasons(rows, sides[0] < 0, outcome, [earlier, later], count)
            yield Match(
                earlier if sides[0] >= 0 else None, later, OUTCOMES[outcome], float(odds[outcome]), reasons
            )

    def _reasons(self, rows: Ints, lone: bool, outcome: int, spans: list[Span], count: int) -> list[Reason]:
        """Weigh the winner's lines against the loser's. Each is told of the side on which it weighs more."""
        shares = np.einsum("stl,ls->st", self._sitting.evidence.shares(rows), self._outputs)
        shares[EARLIER] *= not lone
        leads = -shares.sum(0) if outcome == NEITHER else shares[outcome] - shares[1 - outcome]
        weightier, found = np.abs(shares).argmax(0), []
        for side, span in enumerate(spans):
            for reason in self._sitting.reasons(rows[side], leads * (weightier == side), count):
                words = f'"{shortened(span.text, 30)}": {reason.feature.words}'
                found.append(Reason(replace(reason.feature, words=words), reason.weight))
        return sorted(found, key=lambda reason: -abs(reason.weight))[:count]


class _Hearing:
    """A linker's work on one document, with the tables that its stages scored."""

    def __init__(self, annotation: Annotation, tables: list[tuple[str, Table]], model: Model) -> None:
        mentions, self._extents = annotation.mentions, annotation.extents
        before = list(takewhile(lambda scored: not isinstance(scored[1], Matches), tables))
        self._sittings = [
            Sitting(stage, model[stage], table, getattr(table, anchor))
            for stage, table in before
            for anchor in table.anchors.keys() & {"anaphor", "pronoun"}
            if getattr(table, table.anchors[anchor].target) is mentions
        ]
        self._knock_outs = [
            _KnockOut(stage, model[stage], cast(Matches, table).pairs, annotation.work.tournament.rounds)
            for stage, table in tables[len(before) :][:1]
            if annotation.work.tournament.rounds
        ]
        rows = mentions.is_third.nonzero()[0]
        self._mention_at = dict(zip(self._extents.of(rows)[0], rows.tolist(), strict=True))

    def _spans(self, mentions: Ints) -> list[Span]:
        return list(map(Span, *self._extents.of(mentions)))

    def explain(self, pronoun: Pronoun, document: Document, count: int) -> Explanation:
        mention = self._mention_at[pronoun.start]
        stages: dict[str, Verdict | list[Candidate]] = {}
        for sitting in self._sittings:
            if len(rows := sitting.rows(mention)):
                stages[sitting.stage] = (
                    sitting.ranked(rows, self._spans(sitting.table.candidate[rows]), count)
                    if isinstance(sitting.table, Pairs)
                    else Verdict(*sitting.labelled(rows[0], count))
                )
        matches = [match for one in self._knock_outs for match in one.matches(mention, self._spans, count)]
        return Explanation(pronoun, document, stages, matches)


def explain_pronouns(
    model: Model,
    text: str | Document,
    chosen: Callable[[Document], list[Pronoun]] = attrgetter("pronouns"),
    *,
    reasons: int = 3,
    linker: str | None = None,
    options: Options | None = None,
) -> Iterator[Explanation]:
    """Explain a text's pronouns, or those `chosen` from the tagged text, with the heaviest `reasons`."""
    documents, options = [Document(text) if isinstance(text, str) else text], options or Options()
    pipeline, tables = Tagger(model, stages=["coref"], linker=linker).pipeline, []
    parsed = pipeline.parse(documents, options)
    if not parsed.size:
        return
    pipeline = replace(pipeline, model=watched(model, lambda stage, table: tables.append((stage, table))))
    work = pipeline.resolution(documents, parsed, options)
    if not work.mentions.size:
        return
    annotation, (document,) = Annotation(work), annotate(documents, parsed)
    annotation.add_to([document])
    hearing = _Hearing(annotation, tables, model)
    for pronoun in chosen(document):
        yield hearing.explain(pronoun, document, reasons)
