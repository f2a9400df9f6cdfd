"""Explicit discourse relations: connectives, senses, and arguments by exact and by partial match.

Spans are compared by their letters and digits, so punctuation and spaces never decide a match.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from crfcoref.arrays import counts_before
from crfcoref.document import Document, Relation, Span
from crfcoref.formats.grid import Grid
from crfcoref.scoring.figures import Counts, Tally

PARTIAL = 0.7
"""The F1 of shared letters from which an argument matches in part."""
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
                # A connective with no letter, such as "&", is known by its place.
                name = self._runs(relation.connective) or ((-1, relation.connective[0].start),)
                arguments = self._runs(relation.arg1), self._runs(relation.arg2)
                senses = found.setdefault(name, _Reading([], *arguments, self._position(relation))).senses
                senses += [
                    text.lower().split(".") for text in (relation.sense, *relation.other_senses) if text
                ]
        return found

    def _runs(self, spans: Iterable[Span]) -> Runs:
        runs: list[tuple[int, int]] = []
        for start, stop in sorted(self._before[[span.start, span.end]].tolist() for span in spans):
            if runs and start <= runs[-1][1]:
                runs[-1] = runs[-1][0], max(stop, runs[-1][1])
            elif start < stop:
                runs.append((start, stop))
        return tuple(runs)

    def _position(self, relation: Relation) -> str | None:
        if not relation.arg1:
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
    return [_count(key, response, senses, arguments) for key, response in pairs]


def _count(key: Document, response: Document, senses: bool, arguments: bool) -> Counts:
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
        counts |= {name: tally(name, known, known) for name in ("sense1", "sense2")}
    if arguments:
        names = ["arg1", "arg2", "both_args", "arg1_partial", "arg2_partial", "both_args_partial"]
        counts |= {name: tally(name) for name in names + ["relation"] * senses}
        hits = Counter(one.position for one, verdicts in judged if verdicts["arg1"])
        in_key, in_response = (Counter(item.position for item in side.values()) for side in (ours, theirs))
        counts |= {name: Tally(hits[name], in_key[name], hits[name], in_response[name]) for name in POSITIONS}
    return counts


def _judge(key: _Reading, response: _Reading) -> dict[str, bool]:
    sense = response.senses[0] if response.senses else []
    # Where the key stops at the first level, any sense below it is right.
    sense1, sense2 = (
        any(levels[:depth] == sense[: min(depth, len(levels))] for levels in key.senses) for depth in (1, 2)
    )
    arg1, arg2 = _overlap(key.arg1, response.arg1), _overlap(key.arg2, response.arg2)
    return {
        "sense1": sense1,
        "sense2": sense2,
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
    if key == response:
        return 1
    shared = sum(max(min(a[1], b[1]) - max(a[0], b[0]), 0) for a in key for b in response)
    return 2 * shared / sum(stop - start for start, stop in key + response)
