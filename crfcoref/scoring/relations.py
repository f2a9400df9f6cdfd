"""Discourse relations: connectives, senses, and arguments by exact and by partial match.

Spans are compared by their letters and digits, so punctuation and spaces never decide a match.
"""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from crfcoref.arrays import counts_before
from crfcoref.document import Document, Relation, Span
from crfcoref.formats.grid import Grid
from crfcoref.scoring.figures import Counts, Tally

PARTIAL = 0.7
"""The F1 of shared letters from which an argument matches in part."""
UNMARKED = ("Implicit", "AltLex")
"""The types that the figure `implicit` counts."""
POSITIONS = ("arg1_same", "arg1_previous", "arg1_farther")

Runs = tuple[tuple[int, int], ...]
"""Ranges of a text's letters and digits, rising and apart."""


@dataclass(frozen=True, slots=True)
class _Reading:
    senses: list[list[str]]
    """Each as its levels, in lower case."""
    arg1: Runs
    arg2: Runs
    position: str | None


class _Letters:
    def __init__(self, key: Document) -> None:
        self._before = counts_before(np.fromiter(map(str.isalnum, key.text), bool, len(key.text)))
        tokens = Grid(key).tokens
        self._sentence_starts = tokens.starts[tokens.sentence_starts]

    def readings(self, relations: Iterable[Relation]) -> dict[Runs, _Reading]:
        """Return the explicit relations by connective. Several of one connective pool their senses."""
        found: dict[Runs, _Reading] = {}
        for relation in relations:
            if relation.type == "Explicit" and relation.connective:
                reading = self.reading(relation)
                known = found.setdefault(self.name(relation), reading)
                known.senses.extend(reading.senses if known is not reading else ())
        return found

    def name(self, relation: Relation) -> Runs:
        """A connective with no letter, such as "&", is known by its place."""
        return self._runs(relation.connective) or ((-1, relation.start),)

    def reading(self, relation: Relation) -> _Reading:
        senses = [text.lower().split(".") for text in relation.senses if text]
        # Some corpora count a connective to its argument, and others do not.
        own = self._runs(relation.connective)
        arg1, arg2 = (_without(self._runs(spans), own) for spans in (relation.arg1, relation.arg2))
        return _Reading(senses, arg1, arg2, self._position(relation))

    def unmarked(self, relations: Iterable[Relation]) -> list[_Reading]:
        return [self.reading(relation) for relation in relations if relation.type in UNMARKED]

    def _runs(self, spans: Iterable[Span]) -> Runs:
        runs: list[tuple[int, int]] = []
        for start, stop in sorted(self._before[[span.start, span.end]].tolist() for span in spans):
            if runs and start <= runs[-1][1]:
                runs[-1] = runs[-1][0], max(stop, runs[-1][1])
            elif start < stop:
                runs.append((start, stop))
        return tuple(runs)

    def _position(self, relation: Relation) -> str | None:
        if not (relation.arg1 and relation.connective):
            return None
        ends = [max(span.end for span in spans) for spans in (relation.arg1, relation.connective)]
        theirs, ours = self._sentence_starts.searchsorted(ends).tolist()
        return POSITIONS[ours - theirs] if ours - theirs in (0, 1) else POSITIONS[2]


def count_relations(pairs: Sequence[tuple[Document, Document]]) -> list[Counts]:
    """Return each pair of key and response's counts, for the layers that the key has."""
    relations = [relation for key, _ in pairs for relation in key.relations if relation.type == "Explicit"]
    if not any(relation.connective for relation in relations):
        return [{} for _ in pairs]
    senses = any(relation.sense for relation in relations)
    arguments = any(relation.arg1 and relation.arg2 for relation in relations)
    # Implicit relations are found only on request, so a response without any is not marked down.
    unmarked = all(
        any(one.type in UNMARKED for pair in pairs for one in pair[side].relations) for side in (0, 1)
    )
    return [_count(key, response, senses, arguments, unmarked) for key, response in pairs]


def are_right(key: Document, relations: Sequence[Relation]) -> list[bool]:
    """Judge each relation as the figure `relation` does, or else `implicit`."""
    letters = _Letters(key)
    explicit, verdicts = letters.readings(key.relations), []
    found = iter(_found_among(letters.unmarked(relations), letters.unmarked(key.relations), _resembles))
    for relation in relations:
        if relation.type in UNMARKED:
            verdicts.append(next(found))
        else:
            known = explicit.get(letters.name(relation))
            verdicts.append(bool(known and _judge(known, letters.reading(relation))["relation"]))
    return verdicts


def _found_among(
    ours: Sequence[_Reading], theirs: Sequence[_Reading], alike: Callable[[_Reading, _Reading], bool]
) -> list[bool]:
    """Mark those of ours that are like one of theirs. Only those whose Arg2 lies near are compared."""
    theirs = sorted((one for one in theirs if one.arg2), key=lambda one: one.arg2[0][0])
    starts = [one.arg2[0][0] for one in theirs]
    reaches = list(accumulate((one.arg2[-1][1] for one in theirs), max))

    def near(arg2: Runs) -> Sequence[_Reading]:
        return theirs[bisect(reaches, arg2[0][0]) : bisect(starts, arg2[-1][1])] if arg2 else ()

    return [any(alike(other, one) for other in near(one.arg2)) for one in ours]


def _resembles(key: _Reading, response: _Reading) -> bool:
    """They have the same second-level sense, and each argument has more than half of the other's letters."""
    pairs = (key.arg1, response.arg1), (key.arg2, response.arg2)
    return _same_sense(key, response, 2) and all(2 * _shared(*pair) > max(map(_size, pair)) for pair in pairs)


def _count(key: Document, response: Document, senses: bool, arguments: bool, unmarked: bool) -> Counts:
    letters = _Letters(key)
    ours, theirs = letters.readings(key.relations), letters.readings(response.relations)
    matched = [(ours[name], theirs[name]) for name in ours.keys() & theirs.keys()]
    judged = [(one, _judge(one, other)) for one, other in matched]

    def tally(name: str, in_key: int = len(ours), in_response: int = len(theirs)) -> Tally:
        hits = sum(verdicts[name] for _, verdicts in judged)
        return Tally(hits, in_key, hits, in_response)

    counts: Counts = {"connectives": Tally(len(matched), len(ours), len(matched), len(theirs))}
    if senses:
        known = sum(bool(one.senses) for one, _ in matched)
        counts |= {name: tally(name, known, known) for name in ("sense1", "sense2", "sense3")}
    if arguments:
        names = ["arg1", "arg2", "both_args", "arg1_partial", "arg2_partial", "both_args_partial"]
        counts |= {name: tally(name) for name in names + ["relation"] * senses}
        hits = Counter(one.position for one, verdicts in judged if verdicts["arg1"])
        in_key, in_response = (Counter(item.position for item in side.values()) for side in (ours, theirs))
        counts |= {name: Tally(hits[name], in_key[name], hits[name], in_response[name]) for name in POSITIONS}
    if unmarked:
        wanted, given = letters.unmarked(key.relations), letters.unmarked(response.relations)
        found = sum(_found_among(wanted, given, lambda other, one: _resembles(one, other)))
        counts["implicit"] = Tally(
            found, len(wanted), sum(_found_among(given, wanted, _resembles)), len(given)
        )
    return counts


def _same_sense(key: _Reading, response: _Reading, depth: int) -> bool:
    """Where the key stops at a higher level, any sense below it is right."""
    sense = response.senses[0] if response.senses else []
    return any(levels[:depth] == sense[: min(depth, len(levels))] for levels in key.senses)


def _judge(key: _Reading, response: _Reading) -> dict[str, bool]:
    sense1, sense2, sense3 = (_same_sense(key, response, depth) for depth in (1, 2, 3))
    arg1, arg2 = _overlap(key.arg1, response.arg1), _overlap(key.arg2, response.arg2)
    return {
        "sense1": sense1,
        "sense2": sense2,
        "sense3": sense3,
        "arg1": arg1 == 1,
        "arg2": arg2 == 1,
        "both_args": arg1 == arg2 == 1,
        "relation": arg1 == arg2 == 1 and sense2,
        "arg1_partial": arg1 >= PARTIAL,
        "arg2_partial": arg2 >= PARTIAL,
        "both_args_partial": min(arg1, arg2) >= PARTIAL,
    }


def _overlap(key: Runs, response: Runs) -> float:
    """Return the F1 of their letters."""
    return 1 if key == response else 2 * _shared(key, response) / _size(key + response)


def _shared(key: Runs, response: Runs) -> int:
    return sum(max(min(a[1], b[1]) - max(a[0], b[0]), 0) for a in key for b in response)


def _without(runs: Runs, gaps: Runs) -> Runs:
    for gap in gaps:
        sides = (((start, min(stop, gap[0])), (max(start, gap[1]), stop)) for start, stop in runs)
        runs = tuple((start, stop) for pair in sides for start, stop in pair if start < stop)
    return runs


def _size(runs: Runs) -> int:
    return sum(stop - start for start, stop in runs)
