"""An experiment from its file to its results."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from crfcoref.errors import InputError
from crfcoref.experiment.plan import Plan, read_plan
from crfcoref.experiment.report import Ranked, check_report, write_report
from crfcoref.experiment.rows import figure, rows_of
from crfcoref.experiment.steps import Steps
from crfcoref.experiment.subjects import Library
from crfcoref.experiment.trials import Result, Trial, blamed, trials_of
from crfcoref.outputs.guard import Guard

log = logging.getLogger(__name__)


def run_experiment(file: str | Path, output: str | Path, changes: Sequence[str] = ()) -> str:
    """Write the tables and plots into the folder `output`, and return the tables as Markdown.

    `changes` are "key=value". All runs are checked before the first one starts.
    """
    output, plan = Path(output), read_plan(Path(file), changes)
    if output.exists() and not output.is_dir():
        raise InputError(f"{output}: this is a file, and a folder is needed.")
    with Guard(output, [Path(file)]):
        return _run(plan, file, output)


def _run(plan: Plan, file: str | Path, output: Path) -> str:
    library, steps = Library(), Steps(output / "steps")
    log.info("checking %s", file)
    variants = [
        [trial for run in runs for trial in trials_of(run, library, steps)] for runs in plan.variants.values()
    ]
    trials = [trial for own in variants for trial in own]
    _check_held_out(trials)
    folded = "cross_validation" in map(_held_out, trials)
    check_report(output, scored=any(map(_held_out, trials)), folded=folded, ranked=bool(plan.rank))
    rankings = _rankings(plan, trials, file)
    results = [result for own in variants for result in _results(own, trials, output)]
    report = write_report(plan, rows_of(results), rankings, output)
    log.info("%d steps done, %d reused. The results are in %s", steps.done, steps.reused, output)
    return report


def _held_out(trial: Trial) -> str | None:
    return next((key for key in ("dev", "cross_validation", "test") if getattr(trial.setup, key)), None)


def _check_held_out(trials: list[Trial]) -> None:
    """Once for each pair of corpora, so that a warning is not repeated."""
    pairs = {
        (trial.setup.train, trial.setup.extra, getattr(trial.setup, key)): (trial, key)
        for trial in trials
        for key in ("dev", "test")
        if getattr(trial.setup, key) and trial.templates
    }
    for trial, key in pairs.values():
        with blamed(trial.run, key):
            trial.subject.check_held_out(trial.subject.corpus(key))


def _rankings(plan: Plan, trials: list[Trial], file: str | Path) -> dict[str, list[Ranked]]:
    """Rank each stage's templates as the first run that trains it has them."""
    firsts = {
        stage: next((trial for trial in trials if stage in trial.templates), None) for stage in plan.rank
    }
    rankings = {}
    for stage, trial in firsts.items():
        if trial is None:
            raise InputError(f'{file}: "rank" names {stage}, which no run has among its "stages".')
        log.info("ranking the templates of %s", stage)
        unigrams = trial.templates[stage].unigrams
        rankings[stage] = [Ranked(unigrams[gain.template], gain) for gain in trial.gains(stage)]
    return rankings


def _results(variant: list[Trial], every: list[Trial], output: Path) -> Iterator[Result]:
    def scored(trial: Trial, held_out: str) -> Result:
        log.info(
            "%d of %d: %s, on %s", every.index(trial) + 1, len(every), trial.run, held_out.replace("_", "-")
        )
        return trial.result(held_out)

    tuned: dict[Trial, float] = {}
    for trial in variant:
        setup = trial.setup
        if (held_out := _held_out(trial)) is None:
            continue
        yield (result := scored(trial, held_out))
        if setup.tune:
            if (value := figure(result.scores, setup.tune)) is None:
                raise trial.run.fault("tune", f'the corpus has no labels for "{setup.tune}".')
            tuned[trial] = value
    if tuned:
        best = max(tuned, key=tuned.__getitem__)
        folder = output / "tuned" / (re.sub(r"\W+", "-", best.run.variant).strip("-") or "model")
        best.model().save(folder)
        log.info("the best is %s: saved in %s", best.run, folder)
        if best.setup.test:
            yield scored(best, "test")
