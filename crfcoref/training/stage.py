"""Training of declared stages, with the cross-validation that they all share."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from crfcoref.crf.crf import Crf
from crfcoref.crf.index import KeyIndex
from crfcoref.crf.templates import Templates
from crfcoref.document import Document
from crfcoref.errors import NoExamplesError, TrainingError
from crfcoref.model import Model
from crfcoref.stages import Stage
from crfcoref.training.adaptation import adapted, has_other_labels, is_redesign
from crfcoref.training.folds import Dealer, Fold, fold_batches, fold_of

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Group:
    """Stages that learn from one kind of annotation."""

    fold: type[Fold]
    labelled: Callable[[Document], object]
    """Whether a document has that annotation."""
    labels: str
    learns_from: Callable[[Document], object] | None = None
    """Which documents it takes, if not just the labelled ones."""
    parsed: bool = True
    """Whether it learns from the front end's output. Only then does a partly labelled corpus serve."""
    in_all: bool = True


@dataclass(eq=False)
class Run:
    model: Model
    """The base model. Each stage goes into it as soon as it is trained."""
    templates: Mapping[str, Templates]
    """The stages to train, with their templates."""
    documents: Sequence[Document]
    """The corpus. After the front end's stages, its tags, trees and named entities are predicted ones."""
    extra: Sequence[Document] = ()
    """Documents that are labelled only in part, or by a model."""
    twins: Sequence[Model] = ()
    """For each fold, a model that has not seen its documents. With none, the corpus is not cut."""
    sources: dict[str, list[Document]] = field(default_factory=dict)
    """What each stage has learned from."""
    adapts: bool = False
    """Whether a stage starts from the base's, and not from nothing."""
    fold_of: Dealer = fold_of

    @property
    def models(self) -> list[Model]:
        return [self.model, *self.twins]


def train_group(run: Run, group: Group, stages: Sequence[Stage], *, later_groups: bool) -> None:
    """Train stages in order. `later_groups` tells whether anything after these will learn from them."""
    kept: dict[object, list[tuple[int, Fold]]] = {}
    for stage in stages:
        takes = stage.learns_from or group.learns_from or group.labelled
        given = [document for document in (*run.documents, *run.extra) if takes(document)]
        own = [d for d in given if d.labelling != "model" and (group.parsed or d.labelling != "partial")]
        taught = [d for d in given if d.labelling == "model" and stage.learns_from_teacher]
        if stage.prepare:
            stage.prepare(run)
        if takes not in kept:
            kept[takes] = list(_folds(run, group, own))
        # A teacher's text may be huge, so its tables are made anew for each stage, a batch at a time.
        passing = (fold for _, fold in _folds(run, group, taught, in_batches=True))
        feeds = later_groups or (stage.feeds == "next stages" and stage is not stages[-1])
        feeds = (feeds and stage.feeds != "nothing") or stage.judge in run.templates
        if _train(run, stage, kept[takes], passing, cross_validated=feeds):
            run.sources[stage.name] = own + taught


def _folds(
    run: Run, group: Group, documents: Sequence[Document], *, in_batches: bool = False
) -> Iterator[tuple[int, Fold]]:
    if run.twins:
        for at, places in fold_batches(documents, bounded=in_batches, fold_of=run.fold_of):
            yield at, group.fold([documents[place] for place in places], run.twins[at], run.templates)
    elif documents:
        yield 0, group.fold(documents, run.model, run.templates)


def _train(
    run: Run, stage: Stage, folds: Sequence[tuple[int, Fold]], taught: Iterable[Fold], cross_validated: bool
) -> bool:
    """Put a stage into the run's model, and into each fold's one that has learned from the other folds."""
    name, start, templates = stage.name, time.monotonic(), run.templates[stage.name]
    log.info("%s: training, %d of %d", name, list(run.templates).index(name) + 1, len(run.templates))
    base = run.model.stages.get(name) if run.adapts else None
    try:
        examples = [(at, stage.examples(fold)) for at, fold in folds]
        every = chain((part for _, part in examples), map(stage.examples, taught))
        if base and is_redesign(base, templates, stage):
            log.warning("%s: its templates drop most of the base's, so it starts from nothing", name)
        elif base and has_other_labels(base, [part for _, part in examples]):
            log.warning("%s: most of its labels are new to the base, so it starts from nothing", name)
        elif base:
            return adapted(stage, templates, run.model, run.twins, examples, every)
        run.model.stages[name] = crf = stage.trainer(templates, every).trimmed()
    except TrainingError as error:
        if not (isinstance(error, NoExamplesError) and _do_without(run, stage)):
            raise TrainingError(f"{name}: {error}") from error
        return False
    for held_out, twin in enumerate(run.twins):
        twin.stages[name], others = crf, [part for at, part in examples if at != held_out]
        if (cross_validated or run.adapts) and 0 < len(others) < len(examples):
            try:
                twin.stages[name] = (stage.twin_trainer or stage.trainer)(templates, others)
            except NoExamplesError:
                log.debug("%s: all its examples are in one fold", name)
    log.info("%s: %s features, %.0f s", name, f"{len(crf.index.keys):,}", time.monotonic() - start)
    return True


def _do_without(run: Run, stage: Stage) -> bool:
    """A small corpus may have no quotations, say. That should not cost it the other stages."""
    name, inherited = stage.name, stage.name in run.model.stages
    if len(run.templates) == 1 or (stage.without_examples == "fail" and not inherited):
        return False
    fate = "the base's is kept" if inherited else "the model does without it"
    log.warning("%s: the corpus has no examples for this stage, so %s", name, fate)
    if not inherited and stage.without_examples == "blank":
        blank = Crf(run.templates[name], ["score"], KeyIndex(np.zeros(0, np.int64)), np.zeros((0, 1)))
        for model in run.models:
            model.stages[name] = blank
    return True
