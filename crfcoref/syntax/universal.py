"""Universal parts of speech, from a treebank's own tags and the relations."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Ints
from crfcoref.crf.labels import Labels
from crfcoref.languages import FOLDER
from crfcoref.syntax.trees import Parsed

UNIVERSAL_TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)


class _Rule(NamedTuple):
    universal: int
    tags: list[str]
    relations: list[str]
    words: list[str]


def universal_tags(tokens: Parsed) -> Labels:
    """The column `category` goes by the tag alone, which cannot tell an auxiliary from a main verb."""
    code, tags, relations = tokens.language.code, tokens.tag, tokens.relation
    ids = _by_tag_and_relation(code, tags.names, tokens.category.names, relations.names)[
        tags.ids, relations.ids
    ]
    for rule in _rules(code):
        if rule.words:
            ids[tags.among(*rule.tags) & tokens.spelled(*rule.words)] = rule.universal
    return Labels(UNIVERSAL_TAGS, ids)


@lru_cache(maxsize=32)
def _by_tag_and_relation(
    code: str, tags: tuple[str, ...], categories: tuple[str, ...], relations: tuple[str, ...]
) -> Ints:
    table = np.empty((len(tags), len(relations)), np.int64)
    for row, tag, category in zip(table, tags, categories, strict=True):
        row[:] = UNIVERSAL_TAGS.index(category if category in UNIVERSAL_TAGS else "X")
        for rule in _rules(code):
            if tag in rule.tags and not rule.words:
                row[[not rule.relations or name in rule.relations for name in relations]] = rule.universal
    return table


@lru_cache
def _rules(code: str) -> list[_Rule]:
    """No stage learns from these, so they stay with the language's module and serve its older models too."""
    path = FOLDER / code / "universal.txt"
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    rules = []
    for universal, tags, kind, *rest in (line.split() for line in lines if not line.startswith("#")):
        relations, words = (rest, []) if kind == "as" else ([], rest)
        rules.append(_Rule(UNIVERSAL_TAGS.index(universal), tags.split(","), relations, words))
    return rules
