"""More candidates for noun phrases, where there is an encoder: those that it attends to."""

from __future__ import annotations

from crfcoref.arrays import Ints
from crfcoref.coref.mentions.table import Mentions

_LEAST_ATTENTION = 0.07


def attended_phrases(mentions: Mentions) -> tuple[Ints, Ints]:
    """Pair each noun phrase with the earlier ones to which some head of the encoder ties it."""
    if (encoding := mentions.tokens.segments.encoding) is None:
        return mentions.rows[:0], mentions.rows[:0]
    later, earlier = map(mentions.at, encoding.ties(_LEAST_ATTENTION))
    kept = (earlier >= 0) & (earlier < later) & mentions.is_phrase[later] & mentions.is_phrase[earlier]
    return later[kept], earlier[kept]
