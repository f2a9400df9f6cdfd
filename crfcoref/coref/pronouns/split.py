"""Plural pronouns whose antecedent is split: "Omar called Pia. They argued."."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Ints
from crfcoref.coref.candidates import nearest
from crfcoref.coref.chains import Chains

SPLIT_CONFIDENCE = 0.5
"""The corpora have too few cases to learn from."""
_LOOK_BACK = 6


def split_antecedents(chains: Chains) -> dict[int, list[int]]:
    """For plural pronouns in no chain, return the last two people named, if they are the only ones near."""
    mentions = chains.mentions
    plural = mentions.number.among("plural")
    unresolved = mentions.is_third & plural & (chains.sizes[chains.of] == 1)
    people = mentions.nature.among("person", "name") & ~plural & ~mentions.is_participant
    people &= ~mentions.role.among("compound", "possessor", "predicate")
    pronouns, earlier = nearest(mentions, unresolved, people, _LOOK_BACK)
    near: Ints = np.flatnonzero(mentions.sentence[pronouns] - mentions.sentence[earlier] <= 1)
    found: dict[int, dict[int, int]] = {}
    for pronoun, mention in zip(pronouns[near].tolist(), earlier[near].tolist(), strict=True):
        found.setdefault(pronoun, {})[int(chains.of[mention])] = mention
    return {pronoun: sorted(parts.values()) for pronoun, parts in found.items() if len(parts) == 2}
