"""Scores, comparisons and link errors as text."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence

from crfcoref.scoring import Difference, LinkError, Scores
from crfcoref.scoring.figures import headline
from crfcoref.scoring.scores import Interval
from crfcoref.view.tables import table

_TITLES = {
    "muc": "MUC",
    "bcub": "B³",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
    "conll": "CoNLL",
    "gap": "GAP",
    "gap_feminine": "GAP, feminine",
    "gap_masculine": "GAP, masculine",
    "sense1": "Sense, level 1",
    "sense2": "Sense, level 2",
    "sense3": "Sense, level 3",
    "both_args": "Both arguments",
    "arg1_partial": "Arg1, partial",
    "arg2_partial": "Arg2, partial",
    "both_args_partial": "Both, partial",
    "arg1_same": "Arg1, same sentence",
    "arg1_previous": "Arg1, sentence before",
    "arg1_farther": "Arg1, farther",
}
_PARTS = ("recall", "precision", "f1", "accuracy")
_DISTANCES = {0: "0", 1: "1", 2: "2", 3: "3-5", 6: "6+"}


def scores_report(scores: Scores, intervals: Mapping[str, Interval]) -> str:
    parts = [part for part in _PARTS if any(part in figures for figures in scores.figures.values())]
    rows = [["", *(part.replace("f1", "F1") for part in parts), "95% interval" * bool(intervals)]]
    for metric, figures in scores.figures.items():
        values = [_percent(figures[part]) if part in figures else "" for part in parts]
        rows.append([title(metric), *values, _range(intervals[metric]) if intervals else ""])
    sections = [f"{len(scores.ids)} document(s); {scores.settings}", table(rows)]
    if "gap" in scores.figures:
        sections.append(f"GAP bias (feminine over masculine F1): {scores['gap']['bias']:.2f}")
    if confusion := scores.confusion:
        header = ("Pronouns", "response: anaphoric", "not")
        sections.append(table([header, ("key: anaphoric", *confusion[:2]), ("key: not", *confusion[2:])]))
    return "\n\n".join(sections)


def comparison_report(first: Scores, second: Scores, differences: Mapping[str, Difference]) -> str:
    rows = [["", "response", "baseline", "difference", "95% interval", "p"]]
    for metric, found in differences.items():
        values = [_percent(scores[metric][headline(metric)]) for scores in (first, second)]
        rows.append(
            [
                title(metric),
                *values,
                f"{100 * found.difference:+.2f}",
                _range(found.interval),
                f"{found.p:.3f}",
            ]
        )
    return table(rows)


def errors_report(errors: Sequence[LinkError]) -> str:
    edges = list(_DISTANCES)
    counts = Counter(
        (error.error, error.kind, edges[bisect_right(edges, error.distance) - 1]) for error in errors
    )
    rows: list[list[object]] = [["Links", "by sentences apart:", *_DISTANCES.values(), "all"]]
    for error, kind in sorted({group[:2] for group in counts}):
        cells = [counts[error, kind, edge] for edge in edges]
        rows.append([error, kind, *cells, sum(cells)])
    details = (
        f"{error.place}: {error.error} link of a {error.kind}, {error.distance} sentence(s) back"
        f"{'' if error.mention_matched else ' (the mention is unmatched)'}\n    {error.context}"
        for error in errors
    )
    return "\n".join([table(rows, text_columns=2), "", *details]) if errors else "No missed or wrong links."


def title(metric: str) -> str:
    return _TITLES.get(metric, metric.capitalize())


def _percent(fraction: float) -> str:
    return f"{100 * fraction:.2f}"


def _range(interval: Interval) -> str:
    return " to ".join(map(_percent, interval))
