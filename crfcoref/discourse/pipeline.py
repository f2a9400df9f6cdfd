"""The discourse stages in order, from a batch's syntax to its relations."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from crfcoref.crf.labels import Labels
from crfcoref.discourse.arguments import Arg1, Arg2, reads_words
from crfcoref.discourse.connectives import Connectives, classify_senses, find_connectives
from crfcoref.discourse.parts import Parts
from crfcoref.discourse.scope import Scope
from crfcoref.discourse.tokens import Clausal
from crfcoref.document import Document, Relation
from crfcoref.errors import InputError
from crfcoref.model import Model
from crfcoref.syntax.trees import Parsed

STAGES = ("connective", "sense", "arg2", "scope", "arg1")

CONSTITUENCY = "constituency"
"""The card's entry that is true if the discourse stages learned from constituency trees."""

Trees = Sequence[Sequence[str] | None]
"""Each text's `Tokens.trees`."""


def find_relations(parsed: Parsed, model: Model, trees: Trees | None = None) -> list[list[Relation]]:
    """Return each text's relations, in the order of their connectives."""
    connectives = find_connectives(token_table(parsed, model, trees), model["connective"])
    if not connectives.size:
        return [[] for _ in range(len(parsed.segments.batch))]
    senses = find_senses(connectives, model)
    if "arg2" not in model.stages:
        return relations_of(connectives, senses)
    arg2 = find_arg2(connectives, senses, model)
    return relations_of(connectives, senses, find_arg1(connectives, senses, arg2, model), arg2)


def trees_of(documents: Sequence[Document]) -> Trees:
    return [document.tokens.trees if document.tokens else None for document in documents]


def token_table(parsed: Parsed, model: Model, trees: Trees | None) -> Clausal:
    """Show the stages the kind of tree that they learned from."""
    if not model.about.get(CONSTITUENCY):
        return Clausal(parsed)
    brackets = [tree for text in trees or () for tree in text or ()]
    if len(brackets) != len(parsed.lengths):
        raise InputError(
            "This model's discourse stages learned from constituency trees, and the input has none. "
            "Give it trees, or train the stages on the corpus without them."
        )
    return Clausal(parsed, brackets)


def find_senses(connectives: Connectives, model: Model) -> Labels:
    if "sense" not in model.stages:
        return Labels(("",), np.zeros(connectives.size, np.int64))
    return classify_senses(connectives, model["sense"])


def find_arg2(connectives: Connectives, senses: Labels, model: Model) -> Parts:
    crf = model["arg2"]
    return Arg2(connectives, senses, by_word=reads_words(crf.templates)).find(crf)


def find_arg1(connectives: Connectives, senses: Labels, arg2: Parts, model: Model) -> Parts:
    crf = model["arg1"]
    sentences = None if reads_words(crf.templates) else Scope(connectives, arg2).choose(model["scope"])
    return Arg1(connectives, senses, arg2, sentences).find(crf)


def relations_of(connectives: Connectives, senses: Labels, *arguments: Parts) -> list[list[Relation]]:
    """Return each text's relations. A connective that lacks one of the given `arguments` is left out."""
    size, segments = connectives.size, connectives.tokens.segments
    spans = [parts.spans(size, segments) for parts in (connectives.parts, *arguments)]
    relations = [
        Relation(connective, sense, *(args or ([], []))) if all(args) else None
        for sense, connective, *args in zip(senses.tolist(), *spans, strict=True)
    ]
    bounds = connectives.tokens.document[connectives.start].searchsorted(np.arange(len(segments.batch) + 1))
    return [list(filter(None, relations[first:stop])) for first, stop in pairwise(bounds.tolist())]
