"""An experiment's results as files: one page of Markdown, CSV with every figure, and plots."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from crfcoref.crf.templates import Template
from crfcoref.experiment.gain import Gain
from crfcoref.experiment.plan import Plan
from crfcoref.experiment.rows import Row, figure
from crfcoref.formats.cells import as_row
from crfcoref.formats.writing import output_file
from crfcoref.outputs import guard
from crfcoref.outputs.drafts import staged
from crfcoref.scoring import Scores
from crfcoref.scoring.figures import headline

log = logging.getLogger(__name__)

Cells = Sequence[object]
_PARTS = ("precision", "recall")
_USUAL = (
    *("tags", "las", "conll", "anaphoricity", "antecedent", "referent", "gap"),
    *("connectives", "sense2", "arg1", "arg2", "relation", "labels", "spans"),
)
"""The metrics that are shown where the experiment names none."""
_RESULTS, _FOLDS, _GAIN = (
    ("results.csv", "results.png", "results.svg"),
    ("folds.csv",),
    ("gain.csv", "gain.png", "gain.svg"),
)


class Ranked(NamedTuple):
    template: Template
    gain: Gain


def check_report(folder: Path, *, scored: bool, folded: bool, ranked: bool) -> None:
    """Refuse, before the work, a folder where the report would replace a file of the user's."""
    for name in ("results.md", *_RESULTS * scored, *_FOLDS * folded, *_GAIN * ranked):
        guard.current().check(folder / name)
    if not _can_plot():
        log.warning("there will be no plots. For those, install the extra crfcoref[plots].")


def _can_plot() -> bool:
    return find_spec("matplotlib") is not None


def write_report(plan: Plan, rows: list[Row], rankings: dict[str, list[Ranked]], folder: Path) -> str:
    """Return the page's title and tables. What is left of an earlier report is removed."""
    keeper, metrics = guard.current(), _metrics(plan, rows) if rows else []
    folder.mkdir(parents=True, exist_ok=True)
    with staged(folder) as draft:
        draft.mkdir()
        page = [f"# {_escaped(plan.title)}", *_write_tables(rows, metrics, rankings, draft)]
        pictures = _write_plots(plan.title, rows, metrics, rankings, draft) if _can_plot() else []
        with output_file(draft / "results.md") as file:
            file.write("\n\n".join([*page, *(f"![{name}]({name}.png)" for name in pictures)]) + "\n")
        written = {file.name for file in draft.iterdir()}
        for name in written:
            if not keeper.admit(draft / name, folder / name):
                (draft / name).unlink()
    for name in {*_RESULTS, *_FOLDS, *_GAIN} - written:
        keeper.remove(folder / name)
    return "\n\n".join(page) + "\n"


def _write_plots(
    title: str, rows: list[Row], metrics: list[str], rankings: dict[str, list[Ranked]], folder: Path
) -> list[str]:
    from crfcoref.experiment import plots

    bars = {stage: [(str(t), g.gain) for t, g in ranked] for stage, ranked in rankings.items()}
    if rows:
        plots.save(plots.of_results(title, rows, metrics), folder / "results")
    if bars:
        plots.save(plots.of_gains(bars), folder / "gain")
    return ["results"] * bool(rows) + ["gain"] * bool(bars)


def _write_tables(
    rows: list[Row], metrics: list[str], rankings: dict[str, list[Ranked]], folder: Path
) -> list[str]:
    """Write the CSV files, and return the same as Markdown."""
    page = []
    if rows:
        page += _results_page(rows, metrics)
        _write_csv(folder / "results.csv", _results_csv(rows))
    if any(row.result.folds for row in rows):
        _write_csv(folder / "folds.csv", _folds_csv(rows))
    if rankings:
        for stage, ranked in rankings.items():
            lines = [[f"`{t}`", f"{g.gain:.4f}", f"{g.ratio:.4f}", f"{g.values:,}"] for t, g in ranked]
            page += [
                f"## Information gain in {stage}",
                _table(["template", "bits", "ratio", "values"], lines),
            ]
        lines_of = (
            [stage, str(template), template.group, round(gain.gain, 6), round(gain.ratio, 6), gain.values]
            for stage, ranked in rankings.items()
            for template, gain in ranked
        )
        _write_csv(
            folder / "gain.csv", [["stage", "template", "group", "bits", "ratio", "values"], *lines_of]
        )
    return page


def _metrics(plan: Plan, rows: list[Row]) -> list[str]:
    def present(name: str) -> bool:
        return any(figure(row.result.scores, name) is not None for row in rows)

    if missing := [name for name in plan.metrics if not present(name)]:
        log.warning("the corpora or the models have nothing for: %s", ", ".join(missing))
    main = {metric for row in rows for metric in row.result.main_metrics}
    usual = [name for name in _USUAL if present(name)]
    tuned = [row.result.run.setup.tune for row in rows if row.result.run.setup.tune]
    named = list(filter(present, plan.metrics))
    return named or list(dict.fromkeys(tuned + ([name for name in usual if name in main] or usual)))


def _results_page(rows: list[Row], metrics: list[str]) -> list[str]:
    baselines = {row.baseline for row in rows} - {None}
    lines = []
    for row in rows:
        against = [row.baseline or ""] * (len(baselines) > 1)
        lines.append(
            [row.number, *map(_escaped, row.labels.values()), *against, *(_cell(row, m) for m in metrics)]
        )
    header = ["", *rows[0].labels, *["against"] * (len(baselines) > 1)]
    page = [_table([*header, *metrics], lines)]
    if baselines:
        other = f"row {baselines.pop()}" if len(baselines) == 1 else 'the row under "against"'
        page.append(f"In brackets: the difference from {other}, and its p by a paired permutation test.")
    return page


def _cell(row: Row, name: str) -> str:
    if (value := figure(row.result.scores, name)) is None:
        return ""
    if (change := row.differences.get(name)) is None:
        return f"{100 * value:.2f}"
    return f"{100 * value:.2f} ({100 * change.difference:+.2f}, p={change.p:.3f})"


def _escaped(text: str) -> str:
    return re.sub(r"([\\|<>\[\]*`&])", r"\\\1", " ".join(text.split()))


def _table(header: Cells, lines: Iterable[Cells]) -> str:
    """Return a table that is aligned as plain text too."""
    cells = [list(map(str, line)) for line in (header, *lines)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in cells)


def _percent(value: float | None) -> float | None:
    return None if value is None else round(100 * value, 4)


def _figures(scores: Scores) -> Iterator[list[object]]:
    for metric, parts in scores.figures.items():
        yield [metric, *(_percent(parts.get(part)) for part in (headline(metric), *_PARTS))]


def _results_csv(rows: list[Row]) -> Iterator[Cells]:
    tests = ("against", "difference", "difference_low", "difference_high", "p")
    yield [
        "row",
        *rows[0].labels,
        "trained_on",
        "scored_on",
        "metric",
        "value",
        *_PARTS,
        "low",
        "high",
        *tests,
    ]
    for row in rows:
        result = row.result
        start = [row.number, *row.labels.values(), result.trained_on, len(result.scores.ids)]
        for line in _figures(result.scores):
            interval, change = (
                row.intervals.get(str(line[0]), (None, None)),
                row.differences.get(str(line[0])),
            )
            test: Cells = [None] * len(tests)
            if change:
                test = [
                    row.baseline,
                    *map(_percent, (change.difference, *change.interval)),
                    round(change.p, 4),
                ]
            yield [*start, *line, *map(_percent, interval), *test]


def _folds_csv(rows: list[Row]) -> Iterator[Cells]:
    yield ["row", *rows[0].labels, "fold", "metric", "value", *_PARTS]
    for row in rows:
        for number, scores in enumerate(row.result.folds, 1):
            yield from ([row.number, *row.labels.values(), number, *line] for line in _figures(scores))


def _write_csv(path: Path, lines: Iterable[Cells]) -> None:
    with output_file(path) as file:
        file.writelines(map(as_row, lines))
