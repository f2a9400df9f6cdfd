"""One run: its templates, its share of the corpus, its models and its scores."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from math import ceil
from pathlib import Path

import numpy as np

from crfcoref.crf.templates import Templates
from crfcoref.errors import CrfcorefError, suggestion
from crfcoref.experiment import edits
from crfcoref.experiment.gain import Gain, gains
from crfcoref.experiment.plan import Run
from crfcoref.experiment.settings import CORPORA, EACH
from crfcoref.experiment.steps import Steps
from crfcoref.experiment.subjects import Corpus, Library, subject_of
from crfcoref.model import Model
from crfcoref.scoring import Scores
from crfcoref.scoring.figures import figures
from crfcoref.training.digests import digest


@dataclass(frozen=True, eq=False)
class Result:
    run: Run
    held_out: str
    """What it was scored on: "test", "dev" or "cross_validation"."""
    scores: Scores
    folds: list[Scores]
    trained_on: int
    """The number of documents; in a cross-validation, the first fold's."""
    main_metrics: list[str]
    """Those of the layers that were trained."""


@contextmanager
def blamed(run: Run, key: str) -> Iterator[None]:
    """Begin an error with the place of a key, unless it has it."""
    try:
        yield
    except CrfcorefError as error:
        if str(error).startswith(tuple(map(run.place, run.values))):
            raise
        raise type(error)(f"{run.place(key)}: {error}") from error


def trials_of(run: Run, library: Library, steps: Steps) -> list[Trial]:
    """Return the run's trial or, for "without = each", one for the whole and one for each group."""
    if run.setup.without != (EACH,):
        return [Trial(run, library, steps)]

    def leaving_out(*groups: str) -> Trial:
        varied = run.varied | {"without": " ".join(groups)}
        return Trial(replace(run, setup=replace(run.setup, without=groups), varied=varied), library, steps)

    whole = leaving_out()
    return [whole, *map(leaving_out, edits.groups_in(whole.templates[stage] for stage in whole.focus))]


class Trial:
    """Making one checks all that it reads."""

    def __init__(self, run: Run, library: Library, steps: Steps) -> None:
        self.run, self.setup, self._steps = run, run.setup, steps
        self.subject = subject = subject_of(run, library)
        for key, check in subject.check().items():
            with blamed(run, key):
                check()
        for key in CORPORA:
            with blamed(run, key):
                subject.corpus(key)
        with blamed(run, "stages"):
            subject.stages()
        with blamed(run, "focus"):
            self.focus = subject.focus()
        with blamed(run, "templates"):
            self.templates = subject.templates()
        if strays := [stage for stage in self.focus if stage not in self.templates]:
            raise run.fault("focus", f'"{strays[0]}" is not among the stages to train.')
        if self.templates:
            self._edit()
        self._check_sizes()

    def _edit(self) -> None:
        setup, own = self.setup, {stage: self.templates[stage] for stage in self.focus}
        for key in ("add", "best"):
            if getattr(setup, key) and len(own) > 1:
                raise self.run.fault(key, f'"{key}" is for one stage. Name it as "focus".')
        added = setup.add.splitlines()
        for stage in own if added else ():
            with blamed(self.run, "add"):
                self.subject.check_templates(Templates.parse(setup.add, "line"), stage)
        own = {stage: edits.extended(old, [*added, *setup.fitting]) for stage, old in own.items()}
        with blamed(self.run, "stages"):
            for stage, edited in own.items():
                self.subject.check_templates(edited, stage)
        groups = edits.groups_in(own.values())
        if name := next((name for name in setup.without if name not in groups), None):
            hint = suggestion(name, groups) or f" There are: {', '.join(groups)}."
            raise self.run.fault("without", f'the templates have no group named "{name}".{hint}')
        self.templates |= {stage: edits.without(old, setup.without) for stage, old in own.items()}

    def _check_sizes(self) -> None:
        count, folds = len(set(self.subject.corpus("train").names)), self.setup.cross_validation
        if folds > count:
            raise self.run.fault("cross_validation", f"{folds} folds need as many documents, not {count}.")
        least = (
            min(len(train.units) for train, _ in self._folds())
            if folds
            else len(self.subject.corpus("train").units)
        )
        if self.templates and isinstance(self.setup.size, int) and self.setup.size > least:
            raise self.run.fault("size", f"there are only {least:,} documents to train on.")

    def _shuffled(self, corpus: Corpus) -> list[int]:
        """Return the documents' places in an order that depends on nothing but their texts and the seed."""
        return sorted(range(len(corpus.names)), key=lambda at: digest(self.setup.seed, corpus.names[at]))

    def _folds(self) -> list[tuple[Corpus, Corpus]]:
        """Return each fold's training and held-out parts. Copies of a text stay together."""
        corpus, count = self.subject.corpus("train"), self.setup.cross_validation
        dealt = {
            name: at % count for at, name in enumerate({corpus.names[at]: 0 for at in self._shuffled(corpus)})
        }
        fold = np.array([dealt[name] for name in corpus.names])
        return [
            (corpus[(fold != at).nonzero()[0].tolist()], corpus[(fold == at).nonzero()[0].tolist()])
            for at in range(count)
        ]

    def _share(self, corpus: Corpus) -> Corpus:
        """A smaller share lies within each larger one."""
        size = self.setup.size
        count = size if isinstance(size, int) else ceil(round(size * len(corpus.units), 6))
        return corpus[sorted(self._shuffled(corpus)[:count])]

    def _key(self, templates: Mapping[str, Templates], corpus: Corpus) -> object:
        texts = {stage: own.text for stage, own in templates.items()}
        return self.subject.training_key(), texts, corpus.key

    def gains(self, stage: str, corpus: Corpus | None = None) -> list[Gain]:
        """Return the stage's templates, the most telling first."""
        part, templates = corpus or self._share(self.subject.corpus("train")), self.templates

        def measure() -> list[tuple]:
            table = self.subject.table(stage)
            return list(
                map(astuple, gains(stage, table, templates[stage], lambda: self.subject.fit(templates, part)))
            )

        found = [
            Gain(*row) for row in self._steps.result(("gains", stage, self._key(templates, part)), measure)
        ]
        return sorted(found, key=lambda gain: -getattr(gain, self.setup.rank_by))

    def _selected(self, corpus: Corpus) -> dict[str, Templates]:
        """The ranking sees only the training part, or it would leak the held-out one into the choice."""
        if not (self.setup.best and self.templates):
            return self.templates
        (stage,) = self.focus
        own = self.templates[stage]
        dropped = {gain.template for gain in self.gains(stage, corpus)[self.setup.best :]}
        kept = [template for at, template in enumerate(own.unigrams) if at not in dropped]
        return self.templates | {stage: edits.only(own, kept)}

    def _trained(self, templates: dict[str, Templates], corpus: Corpus) -> Path | None:
        if not templates:
            return None
        return self._steps.model(self._key(templates, corpus), lambda: self.subject.fit(templates, corpus))

    def model(self) -> Model:
        corpus = self._share(self.subject.corpus("train"))
        return self.subject.model(self._trained(self._selected(corpus), corpus))

    def _counts(self, train: Corpus, held_out: Corpus) -> dict[str, dict[str, list]]:
        """Return each layer's counts for each metric."""
        templates = self._selected(train)

        def score() -> dict[str, dict[str, list]]:
            found = self.subject.score(self._trained(templates, train), held_out)
            return {
                layer: {name: rows.tolist() for name, rows in own.counts.items()}
                for layer, own in found.items()
            }

        return self._steps.result(
            (self._key(templates, train), held_out.key, self.subject.scoring_key()), score
        )

    def result(self, held_out: str) -> Result:
        subject = self.subject
        crossed = held_out == "cross_validation"
        splits = self._folds() if crossed else [(subject.corpus("train"), subject.corpus(held_out))]
        splits = [(self._share(train), test) for train, test in splits]
        with blamed(self.run, "stages"):
            layers = [self._counts(train, test) for train, test in splits]
        if not any(layers):
            raise self.run.fault(held_out, "the corpus has no labels that the model can be scored on.")
        folds = [
            Scores(
                subject.settings,
                test.ids,
                {m: np.array(rows) for own in found.values() for m, rows in own.items()},
            )
            for (_, test), found in zip(splits, layers, strict=True)
        ]
        trained = [name.replace("linkers", "coref") for name in subject.groups()]
        main = [
            metric
            for found in layers
            for layer in set(trained).intersection(found)
            for metric in figures({name: np.sum(rows, 0) for name, rows in found[layer].items()})
        ]
        return Result(
            self.run,
            held_out,
            _pooled(folds),
            folds if crossed else [],
            len(splits[0][0].units) * bool(self.templates),
            main,
        )


def _pooled(folds: list[Scores]) -> Scores:
    """Join the folds' documents in one fixed order, so that any two cross-validations can be paired."""
    ids = [name for fold in folds for name in fold.ids]
    order = np.argsort(ids, kind="stable")
    counts = {
        metric: np.concatenate([fold.counts.get(metric, np.zeros((len(fold.ids), 4))) for fold in folds])[
            order
        ]
        for metric in dict.fromkeys(metric for fold in folds for metric in fold.counts)
    }
    return Scores(folds[0].settings, sorted(ids), counts)
