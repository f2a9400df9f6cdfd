"""A table's features with their weights, and the way back from a feature's key to words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial, reduce
from pathlib import Path

import numpy as np

from crfcoref.arrays import Floats, Ints
from crfcoref.coref.mentions.table import Mentions
from crfcoref.coref.pairs import Pairs
from crfcoref.coref.pronouns.matches import Matches
from crfcoref.crf.crf import Crf
from crfcoref.crf.features import Route, Steps, find_route, walk
from crfcoref.crf.labels import Labels, code
from crfcoref.crf.projection import ProjectedCrf
from crfcoref.crf.table import OUTSIDE, Table
from crfcoref.crf.templates import Macro, Template
from crfcoref.discourse.arguments import Argument
from crfcoref.explain.columns import described
from crfcoref.sequence.labeller import Cells
from crfcoref.syntax.trees import Parsed
from crfcoref.syntax.vocabulary import normalised
from crfcoref.syntax.words import Words

_LEAST_CODE = 1 << 31
"""Smaller values are numbers in their own right. From here on, they stand for strings."""
_LONGEST_AFFIX = 4
_GLOSSED = (Pairs, Matches, Mentions, Parsed)
_WORD_CLASSES = ("noun_class", "verb_class", "sense", "hypernym", "concept", "cluster", "family")
_OUTSIDE_WORDS = {"_NONE": "absent", "_B-": "before the start", "_B+": "past the end"}


@dataclass(frozen=True)
class Feature:
    template: str
    """Its identifier, such as "Urole2"."""
    words: str
    """What holds where it fires."""
    columns: dict[str, str]
    """The description of each category that it reads."""


class Evidence:
    """What a stage finds in a table. Templates are counted with the categorical ones first."""

    def __init__(self, crf: Crf, table: Table) -> None:
        self.crf, self.table = crf, table
        self._features = crf.features(type(table))
        self.templates = [*self._features.categorical, *self._features.real]
        self.ranks = isinstance(table, Pairs | Matches) or crf.labels == ("score",)
        """Whether the labels are rankings of the rows, of which the first is the main one."""
        self._walks: dict[Steps, Ints] = {}

    @cached_property
    def places(self) -> Ints:
        """Each categorical feature's row of the weights, [row, template]."""
        return self.crf.index.find(self._features.keys(self.table))

    @cached_property
    def reals(self) -> list[tuple[Ints, Floats]]:
        """For each real-valued template, its rows of the weights and its values, [row, feature]."""
        keys, values = self._features.reals(self.table)
        columns = [template.macros[0].column for template in self._features.real]
        stops = np.cumsum([np.size(getattr(self.table, name)[0]) for name in columns], dtype=np.int64)
        parts = zip(np.split(self.crf.index.find(keys), stops), np.split(values, stops, axis=1), strict=True)
        return list(parts)[:-1]

    def shares(self, rows: Ints) -> Floats:
        """Return what each template adds to the scores of some rows, [row, template, label]."""
        weights = self.crf.weights
        reals = [(values[rows] @ weights[places])[:, None] for places, values in self.reals]
        projected = [part[rows, None] for part in self._projected]
        return np.concatenate([weights[self.places[rows]], *reals, *projected], axis=1)

    @cached_property
    def _projected(self) -> list[Floats]:
        """The templates that go through a projection count as one, which comes last."""
        return [self.crf.projected_scores(self.table)] if isinstance(self.crf, ProjectedCrf) else []

    def feature(self, row: int, at: int) -> Feature:
        """Return the feature that the template `at` gives a row."""
        if at == len(self.templates):
            sources = dict.fromkeys(template.macros[0].column for template in self._features.projected)
            names = " ".join(map(identifier, self._features.projected))
            return Feature(names, f"what the encoder says, in {' and '.join(sources)}", {})
        template = self.templates[at]
        routes = [find_route(macro, type(self.table), template.place) for macro in template.macros]
        columns = {route.column: described(getattr(route.owner, route.column)) for route in routes}
        if template in self._features.real:
            return Feature(identifier(template), ": ".join(*columns.items()).rstrip(". :"), {})
        words = ", ".join(map(partial(self._statement, row), template.macros, routes))
        return Feature(identifier(template), words or "always", columns)

    def _statement(self, row: int, macro: Macro, route: Route) -> str:
        if route.steps not in self._walks:
            self._walks[route.steps] = walk(self.table, route.steps)
        row = int(self._walks[route.steps][row])
        if row < 0:
            return f"{_subject(macro)} is {_OUTSIDE_WORDS[OUTSIDE[row].rstrip('0123456789')]}"
        table = reduce(getattr, route.attributes, self.table)
        if isinstance(table, _GLOSSED) and not macro.offset and macro.column in _glossary():
            owner = "'s ".join(macro.anchors) or ("it" if route.owner in (Mentions, Parsed) else "candidate")
            if words := _glossary()[macro.column].get(int(getattr(table, macro.column)[row])):
                return f"{owner} {words}"
        return f"{_subject(macro)} is {_readable(table, route.column, row)}"


@cache
def _glossary() -> dict[str, dict[int, str]]:
    lines = Path(__file__).with_name("glossary.txt").read_text("utf-8").splitlines()[1:]
    glossary = {}
    for head, frame, *words in (line.split(" | ") for line in lines):
        name, first = head.split()
        glossary[name] = dict(enumerate(map(frame.format, words), int(first)))
    return glossary


def identifier(template: Template) -> str:
    return template.frame.partition("%")[0].partition(":")[0]


def _subject(macro: Macro) -> str:
    """Say "pronoun's tag 1 row on" for %x[pronoun+1,tag]."""
    column = f"column {macro.column}" if macro.column.isdecimal() else macro.column
    rows = abs(macro.offset)
    shift = f" {rows} row{'s' * (rows > 1)} {'on' if macro.offset > 0 else 'back'}"
    return "'s ".join([*macro.anchors, column]) + shift * bool(rows)


def _readable(table: Table, column: str, row: int) -> str:
    if isinstance(table, Cells):
        return f'"{table.rows[row][int(column)]}"'
    values = getattr(table, column)
    if isinstance(values, Labels):
        name = values.names[values.ids[row]]
        return "none" if name in ("-", "") else name
    if values.dtype == bool:
        return "true" if values[row] else "false"
    if column in _WORD_CLASSES and isinstance(table, Words):
        return f'that of "{_word(table, row)}"' if values[row] else "unknown"
    if abs(value := int(values[row])) < _LEAST_CODE:
        return str(value)
    if isinstance(table, Argument) and (spelled := table.zoned(column, row)):
        return spelled
    word = _word(table, row)
    known = next((text for text in _strings(table, word) if code(text) == value), None)
    # A code cannot be read backwards, but a word that has it says enough.
    return f'"{known}"' if known else f'that of "{word}"' if word else f"#{value & 0xFFFF:04x}"


def _word(table: Table, row: int) -> str:
    """Return a token, or the one that a row's default anchors lead to."""
    while not isinstance(table, Words) and table.default_anchor and row >= 0:
        row = int(getattr(table, table.default_anchor)[row])
        table = getattr(table, table.anchors[table.default_anchor].target)
    return table.vocabulary.tokens[row] if isinstance(table, Words) and row >= 0 else ""


def _strings(table: Table, word: str) -> Iterator[str]:
    """Yield what a code in a row may stand for: a part of its word, or a label of the table."""
    for spelling in (normalised(word), normalised(word).lower()):
        yield spelling
        for size in range(1, _LONGEST_AFFIX + 1):
            yield from (spelling[:size], spelling[-size:], spelling[:-size], spelling[:-size] + "e")
    for value in list(vars(table).values()):
        if isinstance(value, Labels):
            yield from value.names
