"""Connectives that the language lists as pairs. A chain of labels forgets a first part once it has passed."""

from __future__ import annotations

from itertools import groupby, pairwise

from crfcoref.arrays import Ints
from crfcoref.syntax.trees import Parsed


def join_listed_pairs(tokens: Parsed, firsts: Ints) -> None:
    """`firsts` has each token's connective as its first token, or -1. Join neighbours that make a pair."""
    words, ids, rows = tokens.vocabulary.lower, tokens.ids, (firsts >= 0).nonzero()[0].tolist()
    parts = [list(own) for _, own in groupby(rows, firsts.__getitem__)]
    spelled = [(own, "".join(words[ids[row]] for row in own)) for own in parts]
    for (first, opening), (last, closing) in pairwise(spelled):
        if (opening, closing) in tokens.language.pairs and tokens.sequence[first[0]] == tokens.sequence[
            last[0]
        ]:
            firsts[last] = firsts[first[0]]
