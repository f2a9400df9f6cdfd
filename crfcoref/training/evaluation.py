"""A model's scores on an annotated corpus, for each group of stages."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from crfcoref.document import Document, Tokens
from crfcoref.model import Model
from crfcoref.scoring import Scores, Settings, score
from crfcoref.scoring.figures import Tally, headline
from crfcoref.scoring.spans import count_spans
from crfcoref.tagger import Tagger
from crfcoref.training.stages import GROUPS

INPUTS = ("text", "tokens", "trees")
"""How much of the corpus's own analysis the model starts from."""

_SYNTAX = ("tokens", "sentences", "tags", "uas", "las")


def evaluate(
    model: Model,
    key: Sequence[Document],
    groups: Collection[str],
    *,
    input: str = "tokens",
    mentions: str = "predict",
    linker: str | None = None,
    settings: Settings | None = None,
) -> dict[str, Scores]:
    """Score each of the groups that the key has labels for. Documents without tokens start from text."""
    settings = settings or Settings()
    labelled = [name for name in groups if any(map(GROUPS[name].labelled, key))]
    # Any further group is a way to find chains.
    layers = {name: name if name in ("syntax", "discourse") else "coref" for name in labelled}
    tagger = Tagger(model, stages=set(layers.values()), linker=linker)
    questions = [
        Document(document.text, tokens=None if input == "text" else document.tokens, chains=document.chains)
        for document in key
    ]
    found = list(tagger.pipe(questions, syntax="given" if input == "trees" else "predict", mentions=mentions))
    return {name: _scores(layer, key, found, settings) for name, layer in layers.items()}


def _scores(layer: str, key: Sequence[Document], found: Sequence[Document], settings: Settings) -> Scores:
    ids = [document.id for document in key]
    if layer == "syntax":
        rows = [_count_syntax(one, other) for one, other in zip(key, found, strict=True)]
        return Scores(settings, ids, dict(zip(_SYNTAX, np.array(rows, float).swapaxes(0, 1), strict=True)))
    # Without ids, documents are paired by their order, so two corpora may use the same ones.
    if layer == "discourse":
        key = [
            Document(document.text, tokens=document.tokens, relations=document.relations) for document in key
        ]
    else:
        key = [replace(document, id="", entities=[], relations=[]) for document in key]
    return replace(score(key, found, settings), ids=ids)


def _count_syntax(key: Document, response: Document) -> list[Tally]:
    if not (GROUPS["syntax"].labelled(key) and key.tokens and response.tokens):
        return [Tally()] * len(_SYNTAX)
    return list(map(count_spans, _facts(key.tokens), _facts(response.tokens)))


def _facts(tokens: Tokens) -> list[set]:
    """Return what each of _SYNTAX compares. Words are known by their offsets, so any tokens can be scored."""
    assert tokens.heads is not None and tokens.tags and tokens.deprels
    # The words of a contraction share its offsets.
    part = np.arange(len(tokens)) - tokens.starts.searchsorted(tokens.starts)
    words = list(zip(tokens.starts.tolist(), tokens.ends.tolist(), part.tolist(), strict=True))
    heads = [words[head] if head >= 0 else None for head in tokens.heads.tolist()]
    return [
        set(words),
        {(words[first], words[stop - 1]) for first, stop in tokens.sentence_bounds()},
        set(zip(words, tokens.tags, strict=True)),
        set(zip(words, heads, strict=True)),
        set(zip(words, heads, tokens.deprels, strict=True)),
    ]


def percentages(scores: Scores) -> dict[str, float]:
    """Return each metric's F1 or accuracy."""
    return {metric: round(100 * parts[headline(metric)], 2) for metric, parts in scores.figures.items()}
