"""A labeller's scores: the share of right labels and, where the labels mark spans, the F1 of those."""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from itertools import chain
from operator import eq

import numpy as np

from crfcoref.scoring import Scores, Settings
from crfcoref.scoring.figures import Tally
from crfcoref.scoring.spans import count_spans

Labelling = Sequence[Sequence[str]]
METRICS = ("labels", "spans")

_SPAN_LABEL = re.compile(r"O|[BIES](-.+)?")


def score_labels(key: Labelling, response: Labelling) -> Scores:
    """Each sequence counts as a document."""
    pairs = list(zip(key, response, strict=True))
    tallies = {"labels": [Tally(*(sum(map(eq, ours, theirs)), len(ours)) * 2) for ours, theirs in pairs]}
    if all(map(_SPAN_LABEL.fullmatch, set(chain(*key)))):
        tallies["spans"] = [count_spans(_spans(ours), _spans(theirs)) for ours, theirs in pairs]
    counts = {metric: np.array(rows, float).reshape(-1, 4) for metric, rows in tallies.items()}
    return Scores(Settings(), list(map(str, range(len(pairs)))), counts)


def _spans(labels: Sequence[str]) -> set[Hashable]:
    """As in conlleval, an I that continues nothing opens a span. A labeller is held to no grammar."""
    spans: set[Hashable] = set()
    start = 0
    for stop, (label, following) in enumerate(zip(labels, [*labels[1:], "O"], strict=False), 1):
        if not (label[0] in "BI" and following[0] in "IE" and label[1:] == following[1:]):
            if label != "O":
                spans.add((start, stop, label[1:]))
            start = stop
    return spans
