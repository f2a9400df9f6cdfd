"""GAP: of each of two names, whether the response puts it in the pronoun's chain."""

from __future__ import annotations

import re

from crfcoref.corpora.gap import GapLayout, gap_names
from crfcoref.document import Document, Span
from crfcoref.scoring.figures import Confusion, Counts
from crfcoref.scoring.matching import distinct_chains

_FEMININE = ("she", "her", "hers")
# A name after one of these is inside a phrase about someone else: "the son of NAME".
_EMBEDDING = {"and", "by", "for", "from", "in", "of", "that", "to", "who", "with"}
_POSSESSIVES = ("", "'", "'s")
_MODIFIER_OPENERS = (" from ", " of ", " who ")


def count_gap(key: Document, response: Document) -> Counts:
    pronoun = key.pronouns[0]
    judgements = list(zip((corefers for _, corefers in gap_names(key)), _answers(key, response), strict=True))
    counts: Counts = {"gap_feminine": Confusion(), "gap_masculine": Confusion()}
    counts["gap_feminine" if pronoun.text.lower() in _FEMININE else "gap_masculine"] = Confusion.of(
        judgements
    )
    return counts


def _answers(key: Document, response: Document) -> list[bool]:
    if stated := GapLayout.unchanged(response):
        return [corefers for _, corefers in stated.names]
    chains = (chain.values() for chain in distinct_chains(response, singletons=False))
    place = key.pronouns[0].start, key.pronouns[0].end
    mentions = next((chain for chain in chains if any((m.start, m.end) == place for m in chain)), ())
    return [any(_stands_for(mention, name, key.text) for mention in mentions) for name, _ in gap_names(key)]


def _stands_for(mention: Span, name: Span, text: str) -> bool:
    """Tell whether a mention is part of the name, or the name with a title, a surname or a modifier."""
    if name.start <= mention.start and mention.end <= name.end:
        return True
    if name.start < mention.start or mention.end < name.end:
        return False
    if _EMBEDDING.intersection(re.findall(r"\w+", text[mention.start : name.start])):
        return False
    rest = text[name.end : mention.end]
    more_names = rest.startswith(" ") and all(word[:1].isupper() for word in rest.split())
    return (
        rest in _POSSESSIVES
        or rest.lstrip().startswith((",", "("))
        or rest.startswith(_MODIFIER_OPENERS)
        or more_names
    )
