"""The runs' figures, each with its interval and its difference from a baseline."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from crfcoref.experiment.trials import Result
from crfcoref.scoring import Difference, Scores, compare
from crfcoref.scoring.figures import headline
from crfcoref.scoring.scores import Interval


@dataclass(frozen=True, eq=False)
class Row:
    number: int
    labels: dict[str, str]
    """What tells it from the others. All rows have the same keys."""
    result: Result
    intervals: dict[str, Interval]
    baseline: int | None
    """The number of the row that it is compared with."""
    differences: dict[str, Difference]


def figure(scores: Scores, name: str) -> float | None:
    """Return a figure such as "conll" or "muc.recall", if the scores have it."""
    metric, _, part = name.partition(".")
    return scores.figures.get(metric, {}).get(part or headline(metric))


def rows_of(results: Sequence[Result]) -> list[Row]:
    keys = dict.fromkeys(key for result in results for key in result.run.varied)
    mixed = len({result.held_out for result in results}) > 1
    rows = []
    for number, result in enumerate(results, 1):
        labels = {"variant": result.run.variant} if result.run.variant else {}
        labels |= {key: _value(result, key) for key in keys}
        labels |= {"scored on": result.held_out.replace("_", "-")} if mixed else {}
        # Intervals and tests resample documents.
        several = len(result.scores.ids) > 1
        baseline = _baseline(result, results) if several else None
        rows.append(
            Row(
                number,
                labels,
                result,
                result.scores.intervals() if several else {},
                results.index(baseline) + 1 if baseline else None,
                compare(result.scores, baseline.scores) if baseline else {},
            )
        )
    return rows


def _value(result: Result, key: str) -> str:
    run = result.run
    return " ".join(run.varied.get(key, run.values[key].text if key in run.values else "").split())


def _baseline(result: Result, results: Sequence[Result]) -> Result | None:
    """Return the first run that was scored in the same way on the same documents, unless it is this one."""
    ours, wanted = result.scores, result.run.setup.against
    alike = (
        other
        for other in results
        if (other.scores.ids, other.scores.settings) == (ours.ids, ours.settings)
        and wanted in ("", other.run.variant)
    )
    first = next(alike, result)
    return None if first is result else first
