"""Predicates and appositions, which some schemes put in the chain of the phrase that they describe."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from crfcoref.arrays import Ints, pick
from crfcoref.coref.chains import Chains
from crfcoref.coref.mentions.phrases import Phrases

SCHEME = "scheme"
"""The card's entry that lists the kinds of description that the model's corpus links."""
APPOSITIONS, PREDICATES = "appositions", "predicates"


def described(phrases: Phrases, kind: str) -> Ints:
    """Return for each noun of that kind the token that it describes, and -1 for other tokens."""
    tokens = phrases.tokens
    if kind == APPOSITIONS:
        return np.where(phrases.is_apposed & ~tokens.precedes_head, tokens.heads, -1)
    copular = tokens.category.among("NOUN", "PROPN") & pick(tokens.relation.among("nsubj"), tokens.subject)
    # "She is in town" and "she is no doctor" do not say what she is.
    unlike = (tokens.relation.among("case") & tokens.precedes_head) | tokens.word_class.among("negative")
    return np.where(copular & (tokens.first_child(unlike) < 0), tokens.subject, -1)


def with_descriptions(chains: Chains, kinds: Collection[str]) -> Chains:
    """Link each description that has no antecedent yet. A chain with a later root could close a loop."""
    mentions = chains.mentions
    for kind in kinds:
        hosts = mentions.at(described(mentions.phrases, kind)[mentions.heads])
        free = (hosts >= 0) & (chains.links < 0) & mentions.is_phrase & ~mentions.coordinated
        rows = (free & (chains.of[hosts] < mentions.rows)).nonzero()[0]
        chains = chains.linked(rows, hosts[rows])
    return chains
