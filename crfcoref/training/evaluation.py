"""A model's scores on an annotated corpus, for each group of stages."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from crfcoref.discourse.settings import responses
from crfcoref.document import Document, Tokens
from crfcoref.model import Model
from crfcoref.scoring import Scores, Settings, score
from crfcoref.scoring.figures import Tally, headline
from crfcoref.scoring.spans import count_spans
from crfcoref.tagger import Tagger
from crfcoref.training.stages import GROUPS

GIVEN = ("text", "tokens", "trees", "answers")
"""How much of the key the model starts from. With "answers", each discourse step gets gold input."""
SYNTAX_METRICS = ("tokens", "sentences", "tags", "uas", "las")


def evaluate(
    model: Model,
    key: Sequence[Document],
    layers: Collection[str],
    *,
    given: str = "text",
    mentions: str = "predict",
    linker: str | None = None,
    settings: Settings | None = None,
) -> dict[str, Scores]:
    """Score those of syntax, coref and discourse that are asked for, and that the key has labels for."""
    if not (layers := _labelled(key, layers)):
        return {}
    questions = [
        Document(
            document.text,
            document.id,
            None if given == "text" else document.tokens,
            chains=document.chains if mentions == "given" else [],
        )
        for document in key
    ]
    implicit = ["implicit"] * ("discourse" in layers and "implicit" in model.stages)
    tagger = Tagger(model, stages=[*layers, *implicit], linker=linker)
    syntax = "given" if given in ("trees", "answers") else "predict"
    tagged = list(tagger.pipe(questions, syntax=syntax, mentions=mentions))
    scores = layer_scores(key, tagged, layers, settings)
    if given == "answers" and "discourse" in layers:
        scores |= layer_scores(key, responses(key, model)["gold_input"], ["discourse"], settings)
    return scores


def layer_scores(
    key: Sequence[Document], found: Sequence[Document], layers: Collection[str], settings: Settings | None
) -> dict[str, Scores]:
    return {layer: _scores(layer, key, found, settings or Settings()) for layer in _labelled(key, layers)}


def _labelled(key: Sequence[Document], layers: Collection[str]) -> list[str]:
    return [layer for layer in layers if any(map(GROUPS[layer].labelled, key))]


def _scores(layer: str, key: Sequence[Document], found: Sequence[Document], settings: Settings) -> Scores:
    ids = [document.id for document in key]
    if layer == "syntax":
        rows = [_count_syntax(one, other) for one, other in zip(key, found, strict=True)]
        return Scores(
            settings, ids, dict(zip(SYNTAX_METRICS, np.array(rows, float).swapaxes(0, 1), strict=True))
        )
    # Without ids, documents are paired by their order, so two corpora may use the same ones.
    key, found = ([_layer(layer, document) for document in side] for side in (key, found))
    return replace(score(key, found, settings), ids=ids)


def _layer(layer: str, document: Document) -> Document:
    if layer == "discourse":
        return Document(document.text, tokens=document.tokens, relations=document.relations)
    return replace(document, id="", entities=[], relations=[])


def _count_syntax(key: Document, response: Document) -> list[Tally]:
    if not (GROUPS["syntax"].labelled(key) and key.tokens and response.tokens):
        return [Tally()] * len(SYNTAX_METRICS)
    return list(map(count_spans, _facts(key.tokens), _facts(response.tokens)))


def _facts(tokens: Tokens) -> list[set]:
    """Return what each metric compares. Words are known by their offsets, so any tokens can be scored."""
    assert tokens.heads is not None and tokens.tags and tokens.deprels
    # The words of a contraction share its offsets.
    part = np.arange(len(tokens)) - tokens.starts.searchsorted(tokens.starts)
    words = list(zip(tokens.starts.tolist(), tokens.ends.tolist(), part.tolist(), strict=True))
    for at in (part == 1).nonzero()[0].tolist():
        # Where they spell it, as "a" and "o" spell "ao", a file gives each its own.
        start, end, _ = words[at]
        if (middle := start + len(tokens.words[at - 1])) + len(tokens.words[at]) == end:
            words[at - 1 : at + 1] = (start, middle, 0), (middle, end, 0)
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
