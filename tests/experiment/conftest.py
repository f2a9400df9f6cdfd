import csv
from pathlib import Path

import pytest

COMMON = "[experiment]\nstages = sequence\ntemplates = t.tpl\ntrain = train.data\n"


def columns(count, start=0):
    """The first column gives the label, the second half of it, and the third nothing."""
    return "".join(
        "".join(f"k{at % 4} h{at % 2} n{number} L{at % 4}\n" for at in range(number, number + 4)) + "\n"
        for number in range(start, start + count)
    )


@pytest.fixture
def experiment(run, monkeypatch):
    """Run an experiment on a plain labeller, which trains in no time. Plots are left to their own tests."""
    monkeypatch.setattr("crfcoref.experiment.report.find_spec", lambda _: None)
    Path("train.data").write_text(columns(20))
    Path("test.data").write_text(columns(10, 20))
    Path("t.tpl").write_text("Unoise:%x[0,2]\nUkey:%x[0,0]\nUhalf:%x[0,1]\n")

    def run_experiment(text, *options, common=COMMON):
        Path("e.ini").write_text(common + text)
        return run("experiment", "e.ini", *options)

    return run_experiment


@pytest.fixture
def table():
    return lambda name="results": list(csv.DictReader(Path(f"runs/e/{name}.csv").read_text().splitlines()))
