"""Plots of an experiment: curves where the runs differ in a number, and otherwise points with intervals."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from crfcoref.experiment.rows import Row, figure
from crfcoref.view.wording import shortened

_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?(e-[0-9]+)? ?%?")
_PANELS_ACROSS = 3
_MOST_BARS = 30
_LOG_FROM = 50
"""The ratio of the largest value to the smallest, from which an axis is logarithmic."""
# A name with dollar signs is no formula, and the same results give the same file.
_STYLE: Any = {"text.parse_math": False, "svg.hashsalt": "crfcoref", "svg.fonttype": "none"}


@rc_context(_STYLE)
def of_results(title: str, rows: Sequence[Row], metrics: Sequence[str]) -> Figure:
    key = next((key for key in reversed(rows[0].labels) if _is_curve(rows, key)), None)
    across = min(len(metrics), _PANELS_ACROSS)
    down = -(-len(metrics) // across)
    size = (4 * across + 2, (3.2 if key else 1.2 + 0.25 * len(rows)) * down)
    drawing = Figure(size, layout="constrained")
    drawing.suptitle(title)
    for at, metric in enumerate(metrics):
        axes = drawing.add_subplot(down, across, at + 1, title=metric)
        axes.grid(alpha=0.3)
        if key:
            _curves(axes, rows, metric, key)
        else:
            _points(axes, rows, metric, named=at % across == 0)
    if key and (entries := drawing.axes[0].get_legend_handles_labels())[0]:
        drawing.legend(*entries, loc="outside right center")
    return drawing


def _is_curve(rows: Sequence[Row], key: str) -> bool:
    values = {row.labels[key] for row in rows} - {""}
    return key not in ("variant", "seed") and len(values) > 1 and all(map(_NUMBER.fullmatch, values))


def _name(row: Row, but: str = "") -> str:
    parts = (
        text if key == "variant" else f"{key} {text}"
        for key, text in row.labels.items()
        if text and key != but
    )
    return shortened(", ".join(parts), 50)


def _estimate(row: Row, metric: str) -> tuple[float, float, float]:
    """Return a figure and its interval in percent. matplotlib leaves out what is NaN."""
    value = figure(row.result.scores, metric)
    value = float("nan") if value is None else value
    low, high = row.intervals.get(metric, (value, value))
    return 100 * value, 100 * low, 100 * high


def _points(axes: Axes, rows: Sequence[Row], metric: str, *, named: bool) -> None:
    values, lows, highs = zip(*(_estimate(row, metric) for row in rows), strict=True)
    places = range(len(rows))
    axes.hlines(places, lows, highs, alpha=0.5)
    axes.plot(values, places, "o")
    axes.set_yticks(places, [(_name(row) or "whole") if named else "" for row in rows])
    axes.set_ylim(len(rows) - 0.5, -0.5)


def _curves(axes: Axes, rows: Sequence[Row], metric: str, key: str) -> None:
    """A run without the number is a level line."""
    series: dict[tuple[str, bool], list[Row]] = {}
    for row in rows:
        series.setdefault((_name(row, key), bool(row.labels[key])), []).append(row)
    places: list[float] = []
    for at, ((name, placed), own) in enumerate(series.items()):
        if not placed:
            axes.axhline(
                _estimate(own[0], metric)[0], color=f"C{at}", linestyle="--", label=name or "default"
            )
            continue
        points = [
            (row.result.trained_on if key == "size" else float(row.labels[key]), *_estimate(row, metric))
            for row in own
        ]
        numbers, values, lows, highs = zip(*sorted(points), strict=True)
        axes.plot(numbers, values, "o-", color=f"C{at}", label=name)
        axes.fill_between(numbers, lows, highs, color=f"C{at}", alpha=0.12, linewidth=0)
        places += numbers
    if 0 < _LOG_FROM * min(places) <= max(places):
        axes.set_xscale("log")
        axes.set_xticks(places, [f"{place:g}" for place in places])
        axes.minorticks_off()
    axes.set_xlabel("trained on" if key == "size" else key)


@rc_context(_STYLE)
def of_gains(stages: Mapping[str, Sequence[tuple[str, float]]]) -> Figure:
    heights = [1 + 0.22 * len(bars[:_MOST_BARS]) for bars in stages.values()]
    drawing = Figure((10, sum(heights)), layout="constrained")
    panels = drawing.subplots(len(stages), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (stage, bars) in zip(panels, stages.items(), strict=True):
        names, bits = zip(*bars[:_MOST_BARS], strict=True)
        axes.barh(range(len(bits)), bits, tick_label=[shortened(name, 70) for name in names])
        axes.invert_yaxis()
        axes.set(title=stage, xlabel="information gain, in bits")
    return drawing


@rc_context(_STYLE)
def save(drawing: Figure, stem: Path) -> None:
    for format in ("png", "svg"):
        drawing.savefig(stem.with_suffix(f".{format}"), dpi=120, metadata={"Date": None})
