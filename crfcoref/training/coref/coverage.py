"""The mentions and links of a corpus that no training can teach, because no stage is ever offered them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from crfcoref.arrays import Bools
from crfcoref.document import Document, Span
from crfcoref.formats import locate
from crfcoref.model import Model
from crfcoref.training.coref.stages import CorefFold
from crfcoref.view.wording import shortened


@dataclass(frozen=True)
class Loss:
    count: int
    total: int
    cause: str
    example: str
    """The first one, with its place."""

    def __str__(self) -> str:
        return f"{self.count:,} of {self.total:,} {self.cause}{self.example}"


def losses(documents: Sequence[Document], model: Model) -> Iterator[Loss]:
    """The documents come with the tokens and trees that training saw."""
    fold = CorefFold(documents, model)
    segments, possible = fold.work.possible.tokens.segments, fold.possible_gold
    spans = [[m for chain in document.chains for m in chain.mentions] for document in documents]
    gold = [(document, span) for document, own in zip(documents, spans, strict=True) for span in own]
    shift = segments.batch.offsets[:-1].repeat(list(map(len, spans)))
    starts, ends = np.array([(span.start, span.end) for _, span in gold]).T + shift
    cut = ~(np.isin(starts, segments.starts) & np.isin(ends, segments.ends))
    yield _loss(gold, cut, len(gold), "mentions begin or end inside a token")

    firsts, stops = segments.rows_of(spans)
    width = len(segments) + 1
    matched = np.isin(firsts * width + stops - 1, possible.first * width + possible.last)
    yield _loss(gold, ~matched, len(gold), "mentions match no phrase or pronoun")

    answers, mentions = fold.gold, fold.work.mentions
    _, openers = np.unique(answers.entity, return_index=True)
    anaphoric = (answers.entity >= 0) & (mentions.is_phrase | mentions.is_anaphor)
    anaphoric[openers] = False
    unreached = anaphoric.copy()
    for pairs in (fold.work.phrase_pairs(), fold.work.pronoun_pairs()):
        unreached[pairs.anaphor[answers.corefer(pairs.anaphor, pairs.candidate)]] = False
    out_of_reach = np.isin(firsts * width + stops - 1, (answers.first * width + answers.last)[unreached])
    yield _loss(
        gold, out_of_reach, int(anaphoric.sum()), "anaphors have no antecedent among their candidates"
    )


def _loss(gold: Sequence[tuple[Document, Span]], lost: Bools, total: int, cause: str) -> Loss:
    example = ""
    if lost.any():
        document, span = gold[int(lost.argmax())]
        token = int(document.tokens.ends.searchsorted(span.start, "right")) if document.tokens else None
        example = f', such as "{shortened(span.text, 40)}" at {locate(document, token)}'
    return Loss(int(lost.sum()), total, cause, example)
