"""The three published settings: a model's relations with more and more of the gold input taken away."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from crfcoref.discourse.findings import Findings
from crfcoref.discourse.gold import Gold
from crfcoref.discourse.pipeline import (
    CONSTITUENCY,
    find_arg1,
    find_arg2,
    find_relations,
    find_senses,
    relations_of,
    token_table,
    trees_of,
)
from crfcoref.document import Document, Relation
from crfcoref.model import Model
from crfcoref.syntax.pipeline import given_syntax, parse, segment
from crfcoref.syntax.trees import Parsed

SETTINGS = ("gold_input", "gold_trees", "predicted_trees")


def responses(key: Sequence[Document], model: Model) -> dict[str, list[Document]]:
    """Return the model's response in each setting that the key and the model allow."""
    return {
        setting: [replace(document, relations=own) for document, own in zip(key, relations, strict=True)]
        for setting, relations in _relations(key, model)
    }


def _relations(key: Sequence[Document], model: Model) -> Iterator[tuple[str, list[list[Relation]]]]:
    constituency, trees = model.about.get(CONSTITUENCY), trees_of(key)
    dependencies = all(document.tokens and document.tokens.heads is not None for document in key)
    if dependencies or constituency:
        parsed = given_syntax(key, model) if dependencies else parse(segment(key, model), model)
        yield "gold_input", _on_gold_input(key, parsed, model)
        yield "gold_trees", find_relations(parsed, model, trees)
    # The toolkit has no constituency parser of its own.
    if not constituency:
        parsed = parse(segment([Document(document.text) for document in key], model), model)
        yield "predicted_trees", find_relations(parsed, model)


def _on_gold_input(key: Sequence[Document], parsed: Parsed, model: Model) -> list[list[Relation]]:
    """Give each step the key's answers for the steps before it."""
    gold = Gold.of(key, token_table(parsed, model, trees_of(key)))
    connectives, arguments = gold.connectives, []
    if "arg2" in model.stages:
        arguments = [
            find_arg1(connectives, gold.senses, gold.arg2, model)[0],
            find_arg2(connectives, gold.senses, model)[0],
        ]
    found = Findings("Explicit", connectives, find_senses(connectives, model)[0], arguments)
    return relations_of([found], connectives.tokens, model)
