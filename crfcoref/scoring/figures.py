"""From summed counts to figures.

A metric gives each document four counts. The functions here take their sums, with any leading
dimensions, so that one call scores every resample.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Floats


class Tally(NamedTuple):
    """The numerators and denominators of recall and precision."""

    recalled: float = 0
    in_key: float = 0
    correct: float = 0
    in_response: float = 0


class Confusion(NamedTuple):
    true_positives: float = 0
    false_negatives: float = 0
    false_positives: float = 0
    true_negatives: float = 0

    @classmethod
    def of(cls, judgements: list[tuple[bool, bool]]) -> Confusion:
        """Count pairs of the key's answer and the response's."""
        return cls(
            *(judgements.count((key, response)) for key in (True, False) for response in (True, False))
        )


Counts = dict[str, Tally | Confusion]
Figures = dict[str, dict[str, float]]

ORDER = (
    *("mentions", "muc", "bcub", "ceafm", "ceafe", "blanc", "lea", "conll"),
    *("anaphoricity", "antecedent", "referent", "gap", "gap_feminine", "gap_masculine"),
    *("entities", "quotations", "connectives", "sense1", "sense2", "sense3"),
    *("arg1", "arg2", "both_args", "relation", "implicit"),
    *("arg1_partial", "arg2_partial", "both_args_partial", "arg1_same", "arg1_previous", "arg1_farther"),
)
_ACCURACIES = ("antecedent", "sense1", "sense2", "sense3")
_CONFUSIONS = ("anaphoricity", "gap_feminine", "gap_masculine")


def figures(totals: Mapping[str, Floats]) -> dict[str, dict[str, Floats]]:
    """Return each metric's figures, as fractions of 1, from counts of shape [..., 4]."""
    found = {
        name: _classification(sums) if name in _CONFUSIONS else _f1(sums) for name, sums in totals.items()
    }
    if "muc" in totals:
        found["conll"] = {"f1": (found["muc"]["f1"] + found["bcub"]["f1"] + found["ceafe"]["f1"]) / 3}
        found["blanc"] = _blanc(totals["links"], totals["non_links"])
    found |= {name: {"accuracy": found[name]["recall"]} for name in _ACCURACIES if name in totals}
    if "gap_feminine" in totals:
        bias = _ratio(found["gap_feminine"]["f1"], found["gap_masculine"]["f1"])
        found["gap"] = _classification(totals["gap_feminine"] + totals["gap_masculine"]) | {"bias": bias}
    return {name: found[name] for name in sorted(found.keys() - {"links", "non_links"}, key=_rank)}


def plain_figures(totals: Mapping[str, Floats]) -> Figures:
    return {
        name: {part: float(value) for part, value in parts.items()} for name, parts in figures(totals).items()
    }


def headline(metric: str) -> str:
    """Return the figure that stands for a metric in intervals and tests."""
    return "accuracy" if metric in ("anaphoricity", *_ACCURACIES) else "f1"


def _rank(metric: str) -> tuple[int, str]:
    return ORDER.index(metric) if metric in ORDER else len(ORDER), metric


def _ratio(part: Floats, whole: Floats) -> Floats:
    return part / np.where(whole == 0, np.inf, whole)


def _f1(tally: Floats) -> dict[str, Floats]:
    recall, precision = _ratio(tally[..., 0], tally[..., 1]), _ratio(tally[..., 2], tally[..., 3])
    return {
        "recall": recall,
        "precision": precision,
        "f1": _ratio(2 * recall * precision, recall + precision),
    }


def _classification(confusion: Floats) -> dict[str, Floats]:
    hits, misses, false_alarms, rejections = np.moveaxis(confusion, -1, 0)
    tally = np.stack([hits, hits + misses, hits, hits + false_alarms], -1)
    return _f1(tally) | {"accuracy": _ratio(hits + rejections, confusion.sum(-1))}


def _blanc(links: Floats, non_links: Floats) -> dict[str, Floats]:
    """Average over the two kinds of link. Like the reference scorer, leave out one that the key lacks."""
    kinds = np.sign(links[..., 1]) + np.sign(non_links[..., 1])
    one, other = _f1(links), _f1(non_links)
    return {name: _ratio(one[name] + other[name], kinds) for name in one}
