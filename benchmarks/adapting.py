"""The learning curves of experiments/craft.ini and experiments/litbank.ini, as one short table."""

import csv
from collections.abc import Iterator
from pathlib import Path

from common import show

from crfcoref.experiment import run_experiment
from crfcoref.formats.cells import unguarded

METRICS = ("conll", "antecedent", "referent")


def rows(name: str) -> Iterator[list[object]]:
    folder = Path("runs", "experiments", name)
    run_experiment(Path("experiments", f"{name}.ini"), folder)
    runs: dict[str, dict[str, str]] = {}
    with (folder / "results.csv").open(encoding="utf-8-sig") as file:
        for line in csv.DictReader(file):
            runs.setdefault(line["row"], line)[line["metric"]] = line["value"]
    for run in runs.values():
        test = unguarded(run.get("test", "")) or f"@{name}-test"
        yield [f"`{test}`", f"`{name}`", run["trained_on"] or 0, *(float(run[metric]) for metric in METRICS)]


if __name__ == "__main__":
    head = ("scored on", "adapted to", "documents", *METRICS)
    show(head, (row for name in ("craft", "litbank") for row in rows(name)), text_columns=2)
