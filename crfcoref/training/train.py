"""Training a model: any of its stages, on any corpus."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from crfcoref.document import Document
from crfcoref.errors import TrainingError
from crfcoref.model import Model
from crfcoref.training import coref, discourse, syntax
from crfcoref.training.course import Course
from crfcoref.training.folds import FOLDS, with_predicted_syntax
from crfcoref.training.stages import GROUPS, read_templates, stages_named


def train(
    stages: str,
    documents: Sequence[Document],
    base: Model,
    *,
    templates: Path | None = None,
    extra: Sequence[Document] = (),
    folds: Path | None = None,
) -> Model:
    """Return `base` with the stages trained anew. "all" are those that the corpus has labels for.

    `extra` are corpora that are labelled only in part. `folds` is a folder that keeps the cross-validation's
    models between runs, so that a later stage can learn from held-out output of those trained now.
    """
    if not any(document.text.strip() for document in documents):
        raise TrainingError("no training data: the corpus is empty.")
    names = stages_named(_labelled_groups(documents) if stages == "all" else stages)
    course = Course(
        _copy(base),
        read_templates(names, base.language.code, templates),
        documents,
        extra,
        _folds(base, folds),
    )
    later = [group for group in (coref, discourse) if not set(names).isdisjoint(group.TABLES)]
    syntax.train(course, whole_folds=bool(later or folds))
    if later:
        course = replace(
            course,
            documents=with_predicted_syntax(documents, course.folds),
            extra=with_predicted_syntax(extra, course.folds),
        )
    for group in later:
        group.train(course)
    if folds:
        for at, model in enumerate(course.folds):
            model.save(folds / str(at))
    return course.model


def _labelled_groups(documents: Sequence[Document]) -> str:
    labelled = {
        "syntax": any(map(syntax.has_trees, documents)),
        "coref": any(document.chains for document in documents),
        "discourse": any(document.relations for document in documents),
    }
    if not any(labelled.values()):
        raise TrainingError("no training data: the corpus has no trees, chains or discourse relations.")
    return ",".join(group for group in GROUPS if labelled[group])


def _copy(model: Model) -> Model:
    return replace(model, stages=dict(model.stages), about=dict(model.about))


def _folds(base: Model, folder: Path | None) -> list[Model]:
    models = [_copy(base) for _ in range(FOLDS)]
    for at, model in enumerate(models):
        if folder and (folder / str(at)).exists():
            model.stages |= Model.load(folder / str(at)).stages
    return models
