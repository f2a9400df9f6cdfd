"""Scores and statistics of linked corpora as text."""

from __future__ import annotations

from typing import Any

from crfcoref.scoring.figures import Figures
from crfcoref.view.scores import title
from crfcoref.view.tables import table

_PARTS = ("recall", "precision", "f1")
_DIFFICULTY = {
    "variation_perplexity": "Variation perplexity",
    "ambiguity_perplexity": "Ambiguity perplexity",
    "recall": "Theoretical recall",
    "precision": "Theoretical precision",
    "f1": "Theoretical F1",
}


def links_report(figures: Figures, unit: str) -> str:
    titles = {"mentions": unit.capitalize(), "bcub_linked": "B³, isolated earn nothing"}
    rows = [["Across documents", "recall", "precision", "F1"]]
    for metric, values in figures.items():
        cells = (f"{100 * values[part]:.2f}" if part in values else "" for part in _PARTS)
        rows.append([titles.get(metric) or title(metric), *cells])
    return table(rows)


def statistics_report(report: dict[str, Any]) -> str:
    """Return the tables that follow a corpus's counts; nothing for a corpus without links."""
    if not report:
        return ""
    types = [["Type", "entities", "across documents", "references", "across documents"]]
    for name, sizes in report["types"].items():
        entities, references = (
            [f"{sizes[kind]:,}", f"{sizes[f'crossing_{kind}'] / sizes[kind]:.1%}"]
            for kind in ("entities", "references")
        )
        types.append([name, *entities, *references])
    tables = [types]
    for kind in ("variation", "ambiguity"):
        if report[kind]:
            tables.append([[kind.capitalize(), "names"], *([k, f"{n:,}"] for k, n in report[kind].items())])
    sides = report["with_isolated"], report["without_isolated"]
    rows = [[title, *(f"{side[name]:.3f}" for side in sides)] for name, title in _DIFFICULTY.items()]
    tables.append([[f"{report['isolated']:,} isolated entities", "with", "without"], *rows])
    return "".join(f"\n\n{table(rows)}" for rows in tables)
