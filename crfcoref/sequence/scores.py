"""A labeller's scores: the share of right labels and, where the labels mark spans, the F1 of those."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from operator import eq

import numpy as np

from crfcoref.formats.columns import SPAN_LABEL, labelled_spans
from crfcoref.scoring import Scores, Settings
from crfcoref.scoring.figures import Tally
from crfcoref.scoring.spans import count_spans

Labelling = Sequence[Sequence[str]]
METRICS = ("labels", "spans")


def score_labels(key: Labelling, response: Labelling) -> Scores:
    """Each sequence counts as a document."""
    pairs = list(zip(key, response, strict=True))
    tallies = {"labels": [Tally(*(sum(map(eq, ours, theirs)), len(ours)) * 2) for ours, theirs in pairs]}
    if all(map(SPAN_LABEL.fullmatch, set(chain(*key)))):
        tallies["spans"] = [
            count_spans(set(labelled_spans(ours)), set(labelled_spans(theirs))) for ours, theirs in pairs
        ]
    counts = {metric: np.array(rows, float).reshape(-1, 4) for metric, rows in tallies.items()}
    return Scores(Settings(), list(map(str, range(len(pairs)))), counts)
