"""Training of the `edits` stage, which also chooses the model's threshold for rewriting."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Bools, Floats, is_among
from crfcoref.coref.annotation import Annotation
from crfcoref.coref.linkers.default import Resolution
from crfcoref.crf.crf import Crf
from crfcoref.crf.templates import Templates
from crfcoref.crf.tuning import read_settings
from crfcoref.errors import NoExamplesError
from crfcoref.training.coref.gold import Gold
from crfcoref.training.trainers import Labelled, classifier, verdicts

log = logging.getLogger(__name__)

PRECISION, PRECISION_ELSEWHERE = 0.92, 0.87
"""The least precision on the corpus, and on any partly labelled one.

Where only pronouns are labelled, the first holds for a model with an encoder. A plain one cannot reach it.
"""
_LOWEST, _HIGHEST = 0.75, 0.95
_FEWEST_ROWS, _MARGIN = 300, 5
_fit = classifier(20)


class Judged(NamedTuple):
    labelled: Labelled
    strict: Bools
    """For each labelled row, whether it is held to the higher precision."""


def judged(work: Resolution, gold: Gold) -> Judged:
    """A wording is right if its head is that of any mention of the pronoun's entity."""
    table, mentions = Annotation(work).rewriting.edits, work.mentions
    entity = gold.entity[table.pronoun]
    heads = (mentions.key + gold.entity)[(gold.entity >= 0) & mentions.is_phrase]
    right = (entity >= 0) & is_among(mentions.key[table.source] + entity, heads)
    # A corpus of people only tells about the pronouns for people, and about those that are given a person.
    personal = ((mentions.stated_gender > 0) | gold.of_all_pronouns)[table.pronoun] & (entity >= 0)
    told = np.where(
        gold.complete[table.pronoun], gold.known[table.pronoun], personal | (gold.entity[table.source] >= 0)
    )
    told &= ~gold.in_item[table.pronoun]
    strict = gold.complete | (gold.of_all_pronouns & bool(work.model.encoder))
    return Judged(verdicts(table, told, right, "right", "wrong"), strict[table.pronoun][told])


def train(templates: Templates, folds: Iterable[Judged]) -> Crf:
    """Fit the stage. Unless its templates set a threshold, add one to them."""
    parts = [part for part in folds if len(part.strict)]
    if sum(len(part.strict) for part in parts) < _FEWEST_ROWS:
        raise NoExamplesError(
            f"a threshold needs at least {_FEWEST_ROWS} labelled pronouns with a noun phrase."
        )
    if "threshold" not in read_settings(templates.text):
        templates = Templates.parse(
            f"{templates.text.rstrip()}\n#! threshold = {_threshold(templates, parts)}\n"
        )
    return _fit(templates, [part.labelled for part in parts])


def _threshold(templates: Templates, parts: Sequence[Judged]) -> float:
    held_out = []
    for part in parts:
        crf = _fit(templates, [other.labelled for other in parts if other is not part or len(parts) == 1])
        held_out.append(crf.probability(part.labelled.table, "right")[part.labelled.rows])
    confidence, strict = np.concatenate(held_out), np.concatenate([part.strict for part in parts])
    right = np.concatenate([part.labelled.answers for part in parts]) == "right"
    threshold = max(
        lowest_threshold(confidence[rows], right[rows], precision)
        for rows, precision in ((strict, PRECISION), (~strict, PRECISION_ELSEWHERE))
        if rows.sum() >= _FEWEST_ROWS / 2
    )
    kept = right[confidence >= threshold]
    log.info(
        "edits: at a threshold of %s, %d of %d held-out edits are right", threshold, kept.sum(), len(kept)
    )
    return threshold


def lowest_threshold(confidence: Floats, right: Bools, precision: float) -> float:
    """Return the lowest threshold at which the edits would reach a precision even with a few more errors."""
    for threshold in np.arange(_LOWEST, _HIGHEST, 0.01).round(2).tolist():
        kept = right[confidence >= threshold]
        if kept.sum() >= precision * (len(kept) + _MARGIN):
            return threshold
    return _HIGHEST
