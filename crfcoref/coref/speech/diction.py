"""How much a quotation's words are like those that a character is known to say."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Floats, Ints, ranges, starts_of
from crfcoref.syntax.trees import Parsed

_PRIOR = 2000  # so many words of the text's average speech are added to each character's own
_MOST_SPEAKERS = 30


def diction(tokens: Parsed, starts: Ints, stops: Ints, speakers: Ints, candidates: Ints) -> Floats:
    """Return the log of how much likelier each candidate is than anyone to use a quotation's words.

    The quotations are those of one text, and `speakers` are theirs where known, or else -1.
    `candidates` and the result are [quotation, slot].
    """
    known, counts = np.unique(speakers[speakers >= 0], return_counts=True)
    known = known[np.argsort(-counts, kind="stable")[:_MOST_SPEAKERS]]

    def place(characters: Ints) -> Ints:
        return np.append(characters[..., None] == known, np.ones((*characters.shape, 1), bool), -1).argmax(-1)

    quotation, rows = ranges(starts, stops)
    _, word, uses = np.unique(tokens.lower[rows], return_inverse=True, return_counts=True)
    said = np.bincount(place(speakers)[quotation] * len(uses) + word, minlength=(len(known) + 1) * len(uses))
    own = said.reshape(-1, len(uses)) * (np.arange(len(known) + 1) < len(known))[:, None]
    ratios = (own * len(rows) / uses + _PRIOR) / (own.sum(1, keepdims=True) + _PRIOR)
    per_word = np.log(ratios).astype(np.float32).T[word]
    return np.take_along_axis(np.add.reduceat(per_word, starts_of(stops - starts)), place(candidates), 1)
