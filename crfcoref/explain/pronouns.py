"""One pronoun's case: each stage's verdict on it or its candidates, and the matches of its tournament."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Ints, pick
from crfcoref.coref.annotation import Annotation
from crfcoref.coref.pairs import Pairs
from crfcoref.coref.pronouns.tournament import OUTCOMES, Matches
from crfcoref.crf.table import Table
from crfcoref.document import Document, Pronoun, Span
from crfcoref.explain.reasons import Candidate, Reason, Sitting, Verdict
from crfcoref.explain.watching import watched
from crfcoref.model import Model
from crfcoref.pipeline import Options
from crfcoref.syntax.pipeline import annotate
from crfcoref.tagger import Tagger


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


class _Bout(NamedTuple):
    sitting: Sitting
    row: int
    sides: Ints
    """The earlier and the later mention; -1 for the placeholder."""


class _Hearing:
    """A linker's work on one document, with the tables that its stages scored."""

    def __init__(self, annotation: Annotation, tables: list[tuple[str, Table]], model: Model) -> None:
        mentions, self._extents = annotation.mentions, annotation.extents
        self._links = annotation.outcome.chains.links
        self._sittings = [
            Sitting(stage, model[stage], table, getattr(table, anchor))
            for stage, table in tables
            for anchor in table.anchors.keys() & {"anaphor", "pronoun"}
            if getattr(table, table.anchors[anchor].target) is mentions
        ]
        rows = mentions.is_third.nonzero()[0]
        self._mention_at = dict(zip(self._extents.of(rows)[0], rows.tolist(), strict=True))

    def _spans(self, mentions: Ints) -> list[Span]:
        return list(map(Span, *self._extents.of(mentions)))

    def explain(self, pronoun: Pronoun, document: Document, count: int) -> Explanation:
        mention = self._mention_at[pronoun.start]
        stages: dict[str, Verdict | list[Candidate]] = {}
        knock_out: dict[int, _Bout] = {}
        for sitting in self._sittings:
            table, rows = sitting.table, sitting.rows(mention)
            if isinstance(table, Matches):
                # Only the round robin, which serves the confidence, has several or brings no new challenger.
                if len(rows) == 1:
                    sides = pick(table.pairs.candidate, np.append(table.earlier[rows], table.later[rows]), -1)
                    knock_out.setdefault(sides[1], _Bout(sitting, rows[0], sides))
            elif len(rows) and not knock_out:
                stages[sitting.stage] = (
                    sitting.ranked(rows, self._spans(table.candidate[rows]), count)
                    if isinstance(table, Pairs)
                    else Verdict(*sitting.labelled(rows[0], count))
                )
        bouts = list(knock_out.values())
        survivors = [*(bout.sides[0] for bout in bouts[1:]), self._links[mention]]
        matches = [
            self._match(bout, survivor, count) for bout, survivor in zip(bouts, survivors, strict=False)
        ]
        return Explanation(pronoun, document, stages, matches)

    def _match(self, bout: _Bout, survivor: int, count: int) -> Match:
        """The `survivor` is the next match's earlier candidate, or else the pronoun's antecedent."""
        outcome = np.append((bout.sides == survivor) & (survivor >= 0), True).argmax()
        earlier, later = self._spans(bout.sides)
        verdict = bout.sitting.labelled(bout.row, count, OUTCOMES[outcome])
        return Match(earlier if bout.sides[0] >= 0 else None, later, *verdict)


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
