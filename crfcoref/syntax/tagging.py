"""Parts of speech."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Floats, Ints
from crfcoref.crf.labels import Labels
from crfcoref.model import Model
from crfcoref.syntax.batch import Segments
from crfcoref.syntax.words import Tagged, Words

_VERB_AFTER_NAME, _VERB_AFTER_NOUN = 0.01, 0.1
"""The probability that a sentence's last word needs to become its missing verb."""


def tag(segments: Segments, model: Model) -> Labels:
    # Each token's likeliest tag needs only matrix products, which are far quicker than Viterbi's maxima.
    crf = model["tags"]
    marginals = crf.marginals(Words(segments))
    tags = Labels(crf.labels, marginals.argmax(1))
    tokens = Tagged(segments, tags)
    rows, verbs = _missing_verbs(tokens, marginals)
    tags.ids[rows] = verbs
    if segments.batch.turns(model) and "PROPN" in tokens.category.names:
        # A speaker's label is a name, even if it is "kim" or "Marketing".
        named = (segments.labels[0].owners(tokens.size) >= 0) & ~tokens.category.among("PRON", "PUNCT")
        proper = np.array(tokens.category.names) == "PROPN"
        tags.ids[named] = ((marginals[named] + 1e-6) * proper).argmax(1)
    return tags


def _missing_verbs(tokens: Tagged, marginals: Floats) -> tuple[Ints, Ints]:
    """Return the words that are better read as verbs, and their tags.

    A chain of tags cannot see that a whole sentence lacks a verb, and takes "Ed paints." for a noun phrase.
    """
    verbless = np.bincount(tokens.sequence, tokens.is_verb, len(tokens.lengths)) == 0
    rows = (tokens.lengths.cumsum() - 2)[verbless & (tokens.lengths > 2)]
    if len(rows):
        rows = rows[tokens.spelled(".", "!")[rows + 1] & tokens.casing[rows].among("lower")]
    as_verbs = marginals[rows] * [name == "VERB" for name in tokens.category.names]
    before, odds = tokens.category[rows - 1], as_verbs.sum(1)
    taken = (before.among("PROPN") & (odds > _VERB_AFTER_NAME)) | (
        before.among("NOUN") & (odds > _VERB_AFTER_NOUN)
    )
    return rows[taken], as_verbs[taken].argmax(1)
