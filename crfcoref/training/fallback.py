"""Adapted stages against the base's, by the scores of the whole model on documents that it has not seen."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace

from crfcoref.arrays import Floats
from crfcoref.crf.crf import Crf
from crfcoref.crf.tuning import read_settings
from crfcoref.errors import ModelError
from crfcoref.model import Model
from crfcoref.scoring.figures import headline, plain_figures
from crfcoref.stages import STAGES
from crfcoref.training.adaptation import is_redesign
from crfcoref.training.evaluation import evaluate
from crfcoref.training.folds import copied, fold_batches
from crfcoref.training.stage import Run

log = logging.getLogger(__name__)

WATCHED = {
    "syntax": ("las", "tags", "sentences", "tokens"),
    "coref": ("conll", "antecedent", "referent", "gap"),
    "discourse": ("relation", "connectives"),
}
_SLACK = 0.5
"""The points that a figure other than the first may lose. With few cases, it may lose its standard error."""
_FEWEST_CASES, _MANY_CASES = 400, 1000
"""Fewer cases than the first widen that error no further."""
_THRESHOLDS = (0.35, 0.25)
"""A corpus unlike the base's leaves a stage less sure than usual, so only low ones are tried."""

Figures = dict[str, float]


class Fallback:
    """Made before a group is trained, when the run's models are still the base and its twins."""

    def __init__(self, run: Run, group: str, stages: Sequence[str]) -> None:
        self._run, self._group = run, group
        self._bases = list(map(copied, run.models))
        self._stages = stages[::-1]
        self._inherited = [stage for stage in self._stages if stage in run.model.stages]
        self._before: Figures = {}
        self._after: Figures = {}
        self._cases: Figures = {}

    def enforce(self) -> None:
        """Give the base's stages back, the last first, until no watched figure is under the base's."""
        run = self._run
        if self._group not in WATCHED or not self._inherited:
            return
        try:
            self._before, self._after = self._figures(self._bases), self._figures(run.models)
        except ModelError as error:
            log.info("%s: not compared with the base, which cannot run it. %s", self._group, error)
            return
        base = self._bases[0]
        if not any(is_redesign(base[name], run.templates[name], STAGES[name]) for name in self._inherited):
            self._choose()
        elif self._shortfall(self._after):
            log.warning("with these templates %s", self._worst_loss())
        changes = (f"{name} {old:.1f} to {self._after[name]:.1f}" for name, old in self._before.items())
        log.info(
            "%s, from the base to the new model, by cross-validation: %s", self._group, ", ".join(changes)
        )

    def _choose(self) -> None:
        run = self._run
        for stage in self._inherited:
            # Templates that the user gave keep their own threshold.
            own = run.templates[stage].text.strip() == self._bases[0][stage].templates.text.strip()
            if own and stage in run.sources and STAGES[stage].has_threshold:
                self._choose_threshold(stage)
        # A stage that is better on its own rows can mislead the next. If none alone is to blame, all go.
        for only_if_better in (True, False):
            for stage in self._stages:
                if stage in run.sources and self._shortfall(self._after):
                    self._give_back(stage, only_if_better)
        if self._shortfall(self._after):
            log.warning("the base's scheme is kept, as with the corpus's %s", self._worst_loss())
            for model, base in zip(run.models, self._bases, strict=True):
                model.language, model.about = base.language, base.about
            self._after = self._figures(run.models)

    def _choose_threshold(self, stage: str) -> None:
        """Take a threshold if it raises the first figure, and puts no other under the base's."""
        for threshold in _THRESHOLDS:
            crfs = [_at(model[stage], threshold) for model in self._run.models]
            trial, after = self._trial(stage, crfs), self._after
            first = next(iter(trial), None)
            if not first or trial[first] < after[first] + _SLACK / 2:
                return
            if self._shortfall(trial) > self._shortfall(after):
                return
            log.info("%s: a threshold of %s raises %s to %.1f", stage, threshold, first, trial[first])
            self._adopt(stage, crfs, trial)

    def _give_back(self, stage: str, only_if_better: bool) -> None:
        crfs = [base.stages.get(stage) for base in self._bases]
        try:
            trial = self._trial(stage, crfs)
        except ModelError:  # another new stage needs it
            return
        if not only_if_better or self._shortfall(trial) < self._shortfall(self._after):
            fate = "the base's is kept" if crfs[0] else "the model does without it"
            log.warning("%s: %s, as with the new one %s", stage, fate, self._worst_loss())
            self._adopt(stage, crfs, trial)
            del self._run.sources[stage]

    def _trial(self, stage: str, crfs: Sequence[Crf | None]) -> Figures:
        pairs = zip(self._run.models, crfs, strict=True)
        return self._figures([replace(model, stages=_with(model, stage, crf)) for model, crf in pairs])

    def _adopt(self, stage: str, crfs: Sequence[Crf | None], figures: Figures) -> None:
        self._after = figures
        for model, crf in zip(self._run.models, crfs, strict=True):
            model.stages = _with(model, stage, crf)

    def _figures(self, models: Sequence[Model]) -> Figures:
        """Score each fold by its twin. After the front end, the documents have that twin's trees."""
        documents, (_, *twins), layer = self._run.documents, models, self._group
        totals: dict[str, Floats] = {}
        for fold, places in fold_batches(documents, fold_of=self._run.fold_of):
            key, given = [documents[place] for place in places], "text" if layer == "syntax" else "trees"
            for scores in evaluate(twins[fold], key, [layer], given=given).values():
                totals |= {name: totals.get(name, 0) + rows.sum(0) for name, rows in scores.counts.items()}
        found, self._cases = plain_figures(totals), {name: counts[1] for name, counts in totals.items()}
        return {name: 100 * found[name][headline(name)] for name in WATCHED[layer] if name in found}

    def _shortfall(self, figures: Mapping[str, float]) -> float:
        losses = enumerate((name, old - figures[name]) for name, old in self._before.items())
        return sum(max(loss - self._slack(name) * bool(at), 0) for at, (name, loss) in losses)

    def _slack(self, name: str) -> float:
        share, cases = self._before[name], self._cases.get(name, 0)
        if cases >= _MANY_CASES:
            return _SLACK
        return max(_SLACK, (share * (100 - share) / max(cases, _FEWEST_CASES)) ** 0.5)

    def _worst_loss(self) -> str:
        before, after = self._before, self._after
        worst = max(before, key=lambda name: before[name] - after[name])
        return f"{worst} falls from {before[worst]:.1f} to {after[worst]:.1f} by cross-validation"


def _with(model: Model, stage: str, crf: Crf | None) -> dict[str, Crf]:
    return {name: own for name, own in (model.stages | {stage: crf}).items() if own}


def _at(crf: Crf, threshold: float) -> Crf:
    other = copy(crf)
    lines = [line for line in crf.templates.text.splitlines() if "threshold" not in read_settings(line)]
    other.templates = replace(crf.templates, text="\n".join([*lines, f"#! threshold = {threshold}\n"]))
    return other
