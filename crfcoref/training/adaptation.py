"""Training of one stage from the base model's, which stays where the new one does worse."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from crfcoref.crf.crf import Crf
from crfcoref.crf.features import Features
from crfcoref.crf.prior import starting_from
from crfcoref.crf.templates import Templates
from crfcoref.errors import NoExamplesError
from crfcoref.model import Model
from crfcoref.stages import Stage
from crfcoref.training.log_loss import log_losses
from crfcoref.training.trainers import Labelled

log = logging.getLogger(__name__)


def is_redesign(base: Crf, templates: Templates, stage: Stage) -> bool:
    """Tell whether templates drop most of the base's lines, and not for those of an encoder."""
    old = set(map(str, base.templates.unigrams))
    dropped = old - set(map(str, templates.unigrams))
    return 2 * len(dropped) > len(old) and not Features(templates, stage.table).projected


def has_other_labels(base: Crf, parts: Sequence[Any]) -> bool:
    """Tell whether most labels are new to the base, the commonest aside: every scheme has an "O"."""
    answers = (np.asarray(part.answers) for part in parts if isinstance(part, Labelled))
    counts = Counter(
        label for own in answers if own.dtype.kind == "U" for label in own.tolist()
    ).most_common()
    rest = dict(counts[1:] if counts and counts[0][0] in base.labels else counts)
    return 2 * sum(rest[label] for label in rest.keys() - base.labels) > sum(rest.values())


def adapted(
    stage: Stage,
    templates: Templates,
    model: Model,
    twins: Sequence[Model],
    examples: Sequence[tuple[int, Any]],
    every: Iterable[Any],
) -> bool:
    """Put the adapted stage into the model and its twins, unless those do worse on their own folds."""
    name, base = stage.name, model[stage.name]
    trained = [_twin(stage, templates, twin[name], examples, at) for at, twin in enumerate(twins)]
    held_out = [
        (at, part) for at, part in examples if twins and isinstance(part, Labelled) and len(part.answers)
    ]
    gain = ""
    if held_out:
        before = np.concatenate([log_losses(twins[at][name], part) for at, part in held_out])
        after = np.concatenate([log_losses(trained[at], part) for at, part in held_out])
        gain = f" (log loss {before.mean():.3f} to {after.mean():.3f})"
        if after.sum() > before.sum():
            log.warning("%s: the base's is kept, as the new one is worse by cross-validation%s", name, gain)
            return False
    with starting_from(base):
        model.stages[name] = stage.trainer(templates, every).trimmed()
    for twin, crf in zip(twins, trained, strict=True):
        twin.stages[name] = crf
    log.info("%s: adapted%s", name, gain if twins else ", but not compared with the base's")
    return True


def _twin(
    stage: Stage, templates: Templates, start: Crf, examples: Sequence[tuple[int, Any]], held_out: int
) -> Crf:
    if others := [part for at, part in examples if at != held_out]:
        with starting_from(start), suppress(NoExamplesError):
            return stage.trainer(templates, others)
    return start
