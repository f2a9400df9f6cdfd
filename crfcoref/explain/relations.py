"""One relation's case: why its words are a connective, why it has its sense, and where its arguments end."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from crfcoref.arrays import Floats, Ints
from crfcoref.crf.table import Table
from crfcoref.discourse.arguments import Argument
from crfcoref.discourse.connectives import Connectives
from crfcoref.discourse.extents import Extents
from crfcoref.discourse.findings import Findings
from crfcoref.discourse.implicit import Sites
from crfcoref.discourse.parts import Parts
from crfcoref.discourse.pipeline import analyse, token_table, trees_of
from crfcoref.discourse.scope import Scope
from crfcoref.document import Document, Relation, Span
from crfcoref.explain.reasons import Candidate, Sitting, Verdict
from crfcoref.explain.watching import watched
from crfcoref.model import Model
from crfcoref.pipeline import Options
from crfcoref.syntax.pipeline import annotate
from crfcoref.tagger import Tagger

_MOST_CANDIDATES = 7
_FIRST_STAGES = {"Explicit": "connective", "AltLex": "altlex", "Implicit": "implicit"}


@dataclass(frozen=True)
class RelationExplanation:
    relation: Relation
    """As `Tagger` gives it."""
    document: Document
    stages: dict[str, Verdict | list[Candidate]]
    """In the order that they ran. The best candidate comes first."""
    steps: dict[str, float]
    """Each step's own probability of being right. The confidence comes from these."""


class _Hearing:
    """The relations of one type, with the tables that the stages scored for them."""

    def __init__(self, findings: Findings, tables: list[tuple[str, Table]], model: Model) -> None:
        self.findings, connectives = findings, findings.connectives
        self._tokens, self._sittings = connectives.tokens, []
        for stage, table in tables:
            if stage == _FIRST_STAGES[findings.type]:
                owners, (own, rows) = np.full(table.size, -1), connectives.parts.rows()
                if isinstance(table, Sites):
                    own, rows = findings.connective, table.start.searchsorted(connectives.start)
                owners[rows] = own
            elif table is connectives:
                owners = np.arange(table.size)
            elif isinstance(table, Argument | Scope | Extents) and table.connectives is connectives:
                owners = table.connective
            else:
                continue
            self._sittings.append(Sitting(stage, model[stage], table, owners))

    def explain(self, at: int, relation: Relation, document: Document, count: int) -> RelationExplanation:
        stages: dict[str, Verdict | list[Candidate]] = {}
        steps = {step: float(chances[at]) for step, chances in self.findings.chances.items()}
        for sitting in self._sittings:
            table, rows = sitting.table, sitting.rows(at)
            if len(rows) <= isinstance(table, Scope):  # a lone candidate was no choice
                continue
            if isinstance(table, Argument):
                stages[sitting.stage] = self._pieces(sitting, table, rows, count)
            elif isinstance(table, Scope):
                spans = self._spans(table.first[rows], table.last[rows])
                stages[sitting.stage] = sitting.ranked(rows, spans, count)
            elif isinstance(table, Extents):
                spans = self._spans(*(tokens[rows] for tokens in table.limits))
                runs = sitting.ranked(rows, spans, count, table.output(sitting.crf) or 0)
                stages[f"{sitting.stage} of {table.question}"] = runs[:_MOST_CANDIDATES]
            elif isinstance(table, Connectives):
                stages[sitting.stage] = Verdict(*sitting.labelled(rows[0], count, relation.full_sense))
            else:
                leads = _for_inside(sitting, rows)
                telling = leads.sum(1).argmax()
                reasons = sitting.reasons(rows[telling], leads[telling], count)
                stages[sitting.stage] = Verdict(relation.type, steps["connective"], reasons)
        return RelationExplanation(relation, document, stages, steps)

    def _pieces(self, sitting: Sitting, table: Argument, rows: Ints, count: int) -> list[Candidate]:
        """Score each piece by how much its own features put it inside the argument."""
        leads, pieces = _for_inside(sitting, rows), table.piece[rows]
        spans = self._spans(table.pieces.first[pieces], table.pieces.last[pieces])
        reasons = (sitting.reasons(row, lead, count) for row, lead in zip(rows.tolist(), leads, strict=True))
        return sorted(map(Candidate, spans, leads.sum(1).tolist(), reasons), key=lambda one: -one.score)

    def _spans(self, firsts: Ints, lasts: Ints) -> list[Span]:
        parts = Parts(np.arange(len(firsts)), firsts, lasts + 1)
        return [span for (span,) in parts.spans(len(firsts), self._tokens.segments)]


def _for_inside(sitting: Sitting, rows: Ints) -> Floats:
    """Return each template's lead for the best label in a span over the best outside, [row, template]."""
    shares, outside = sitting.evidence.shares(rows), np.char.startswith(sitting.crf.labels, "O")
    scores, each = shares.sum(1), np.arange(len(rows))
    inner, outer = (np.where(others, -np.inf, scores).argmax(1) for others in (outside, ~outside))
    return shares[each, :, inner] - shares[each, :, outer]


def explain_relations(
    model: Model,
    text: str | Document,
    chosen: Callable[[Document], list[Relation]] = attrgetter("relations"),
    *,
    reasons: int = 3,
    implicit: bool = False,
) -> Iterator[RelationExplanation]:
    """Explain a text's relations, or those `chosen` from the tagged text, with the heaviest `reasons`."""
    documents, tables = [Document(text) if isinstance(text, str) else text], []
    pipeline = Tagger(model, stages=["implicit" if implicit else "discourse"]).pipeline
    parsed = pipeline.parse(documents, Options())
    if not parsed.size:
        return
    (document,) = annotate(documents, parsed)
    watcher = watched(model, lambda stage, table: tables.append((stage, table)))
    cases: dict[int, tuple[_Hearing, int]] = {}
    for findings in analyse(token_table(parsed, model, trees_of(documents)), watcher, implicit=implicit):
        hearing = _Hearing(findings, tables, model)
        found = findings.relations(model.stages.get("relation-confidence"))
        for at, (_, relation) in zip(findings.whole.nonzero()[0].tolist(), found, strict=True):
            cases[id(relation)] = hearing, at
            document.relations.append(relation)
    document.relations.sort(key=attrgetter("start"))
    for relation in chosen(document):
        hearing, at = cases[id(relation)]
        yield hearing.explain(at, relation, document, reasons)
