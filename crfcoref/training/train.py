"""Training a model: any of its stages, on any corpus."""

from __future__ import annotations

import logging
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from crfcoref.coref.linkers import OWN_STAGES
from crfcoref.crf.crf import Crf
from crfcoref.crf.templates import Templates
from crfcoref.document import Document
from crfcoref.encoder.keeping import keeping_encodings
from crfcoref.errors import TrainingError
from crfcoref.model import Model, own_files
from crfcoref.scoring import Scores
from crfcoref.tagger import GROUPS as LAYERS
from crfcoref.training import card, checks
from crfcoref.training.coref.coverage import losses
from crfcoref.training.coref.scheme import adopt_scheme
from crfcoref.training.course import Course
from crfcoref.training.crossdoc import stages as crossdoc
from crfcoref.training.evaluation import evaluate
from crfcoref.training.folds import FOLDS, with_predicted_syntax
from crfcoref.training.stages import GROUPS, groups_of, read_templates, stages_named
from crfcoref.training.syntax import stages as syntax

log = logging.getLogger(__name__)

_STANDS_FOR = "stands_for"


@keeping_encodings()
def train(
    stages: str,
    documents: Sequence[Document],
    base: Model,
    *,
    templates: Path | None = None,
    extra: Sequence[Document] = (),
    dev: Sequence[Document] = (),
    folds: Path | None = None,
) -> Model:
    """Return a copy of `base` with the stages trained anew. "all" are those that the corpus has labels for.

    `extra` are corpora that are labelled only in part, and the scores on `dev` go on the card.
    `folds` is a folder that keeps the cross-validation's models between runs, so that a later stage can
    learn from held-out output of those trained now.
    """
    chosen = read_templates(
        stages_for(stages, documents), base.language.code, templates, encoder=bool(base.encoder)
    )
    if dev:
        checks.check_dev(dev, [*documents, *extra], groups_of(chosen))
    fold_models = load_folds(base, folds)
    model = fit(chosen, documents, base, fold_models, extra=extra, whole_folds=bool(folds))
    if dev:
        log.info("scoring on %d documents", len(dev))
        card.record_scores(model, _dev_scores(model, dev, list(chosen)), dev)
    if folds:
        _save_folds(model, fold_models, folds)
    return model


def _dev_scores(model: Model, dev: Sequence[Document], stages: list[str]) -> dict[str, Scores]:
    """Score each layer that was trained, and each linker under its name."""
    scores = evaluate(model, dev, [name for name in groups_of(stages) if name in LAYERS], given="tokens")
    for name, own in OWN_STAGES.items():
        trained = [stage for stage in own if stage in stages and stage != "anaphors"]
        for stage in trained:
            linker = f"{name}:{stage.removeprefix('pair-')}" if stage.startswith("pair-") else name
            for found in evaluate(model, dev, ["coref"], given="tokens", linker=linker).values():
                scores[linker] = found
    return scores


def stages_for(names: str, documents: Sequence[Document]) -> list[str]:
    if not any(document.text.strip() for document in documents):
        raise TrainingError("no training data: the corpus is empty.")
    if names != "all":
        return stages_named(names)
    found = [name for name, group in GROUPS.items() if group.in_all and any(map(group.labelled, documents))]
    if not found:
        raise checks.unlabelled(documents, "trees, chains or discourse relations")
    return stages_named(",".join(found))


@keeping_encodings()
def fit(
    templates: Mapping[str, Templates],
    documents: Sequence[Document],
    base: Model,
    folds: Sequence[Model],
    *,
    extra: Sequence[Document] = (),
    whole_folds: bool = False,
    own_trees: bool = False,
) -> Model:
    """Train the stages that have templates, into a copy of `base` and into `folds`."""
    documents = [document for document in documents if document.text.strip()]
    card.origins([*documents, *extra])  # a faulty statement of a source should fail now, and not at the end
    checks.check_corpus(documents, base, list(templates))
    if "crossdoc" in groups_of(templates):
        model = crossdoc.train_linker(templates, documents, base)
    else:
        model = _follow(Course(_copy(base), templates, documents, extra, folds), whole_folds, own_trees)
    card.record_training(model, list(new_stages(model, base)), documents, extra)
    return model


def new_stages(model: Model, base: Model) -> dict[str, Crf]:
    return {stage: crf for stage, crf in model.stages.items() if crf is not base.stages.get(stage)}


def _follow(course: Course, whole_folds: bool, own_trees: bool) -> Model:
    groups = groups_of(course.templates)
    later = [train for name in groups if (train := GROUPS[name].train)]
    syntax.train(course, whole_folds=whole_folds or (bool(later) and not own_trees))
    if later:
        log.info("parsing %s documents", f"{len(course.documents) + len(course.extra):,}")
        course = replace(
            course,
            documents=with_predicted_syntax(course.documents, course.folds, own_trees=own_trees),
            extra=with_predicted_syntax(course.extra, course.folds),
        )
    if "mentions" in course.templates:
        adopt_scheme(course.documents, course.model, course.folds)
    for train_group in later:
        train_group(course)
    if "coref" in groups and log.isEnabledFor(logging.INFO):
        for loss in losses(course.documents, course.model):
            log.info("%s", loss)
    return course.model


def _copy(model: Model) -> Model:
    return replace(model, stages=dict(model.stages), about=dict(model.about))


def fingerprint(crf: Crf) -> int:
    """Return a number that tells a stage's weights from others, and is the same once they are saved."""
    return zlib.crc32(crf.weights.astype(np.float16).tobytes(), zlib.crc32(crf.index.keys.tobytes()))


def load_folds(base: Model, folder: Path | None) -> list[Model]:
    """Return each fold's model: `base`, with the held-out twins of its stages that `folder` has."""
    models, strangers = [_copy(base) for _ in range(FOLDS)], set()
    for at, model in enumerate(models):
        if folder is None:
            break
        own_files(folder / str(at))
        if not (folder / str(at)).exists():
            continue
        kept = Model.load(folder / str(at))
        for stage in kept.stages.keys() & base.stages.keys():
            ours = fingerprint(base[stage])
            if kept.about.get(_STANDS_FOR, {}).get(stage, ours) == ours:
                model.stages[stage] = kept[stage]
            else:
                strangers.add(stage)
    if strangers:
        log.warning(
            "%s: left out the stages that belong to another model: %s", folder, ", ".join(sorted(strangers))
        )
    return models


def _save_folds(model: Model, folds: Sequence[Model], folder: Path) -> None:
    twins = {stage: fingerprint(crf) for stage, crf in model.stages.items()}
    for at, fold in enumerate(folds):
        replace(fold, about=model.about | {_STANDS_FOR: twins}).save(folder / str(at))
