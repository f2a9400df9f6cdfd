"""How pronouns fare: whether they are judged anaphoric, their antecedents, and their referents."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from itertools import compress, count

from crfcoref.document import Document, Offsets
from crfcoref.scoring.figures import Confusion, Counts, Tally
from crfcoref.scoring.matching import Chain

Link = tuple[Offsets | None, Offsets | None]


def _spellings(words: str) -> frozenset[str]:
    return frozenset(f"{words} {words.title()} {words.upper()}".split())


THIRD_PERSON = _spellings(
    "he him his himself she her hers herself it its itself they them their theirs themselves"
)
PRONOUNS = THIRD_PERSON | _spellings(
    "i me my mine myself we us our ours ourselves you your yours yourself yourselves "
    "this that these those 's ’s"
)


def judged_pronouns(key: Document) -> list[Offsets]:
    """Return the pronouns that the key lists or, if it lists none, its English third-person ones."""
    if key.pronouns:
        return [(pronoun.start, pronoun.end) for pronoun in key.pronouns]
    if (tokens := key.tokens) is None:
        return [word.span() for word in re.finditer(r"\w+", key.text) if word[0] in THIRD_PERSON]
    found = list(compress(count(), map(THIRD_PERSON.__contains__, tokens.words)))
    return list(zip(tokens.starts[found].tolist(), tokens.ends[found].tolist(), strict=True))


class KeyEntities:
    """Entities are known by their chains' numbers."""

    def __init__(self, key: Document) -> None:
        self._chains = list(enumerate(chain.mentions for chain in key.chains))
        self.of_span = {(m.start, m.end): entity for entity, mentions in self._chains for m in mentions}
        self.pronouns = PRONOUNS | {pronoun.text for pronoun in key.pronouns}
        self.named = {entity for entity, own in self._chains for m in own if m.text not in self.pronouns}

    def is_first(self, span: Offsets, entity: int) -> bool:
        first = self._chains[entity][1][0]
        return span <= (first.start, first.end)

    def meant_by(self, span: Offsets) -> int | None:
        """Return the entity of the key mention most like the span, among those whose head it holds."""
        if span in self.of_span:
            return self.of_span[span]
        start, end = span
        held = self._by_head[bisect_left(self._by_head, (start,)) : bisect_left(self._by_head, (end,))]
        shares = {
            (min(end, stop) - max(start, first)) / (max(end, stop) - min(start, first)): entity
            for _, first, stop, entity in held
        }
        return shares[max(shares)] if shares else None

    @cached_property
    def _by_head(self) -> list[tuple[int, int, int, int]]:
        return sorted(
            (m.head.start, m.start, m.end, entity)
            for entity, mentions in self._chains
            for m in mentions
            if m.head
        )


def _links(chains: Iterable[Chain], wanted: set[Offsets], pronouns: frozenset[str]) -> dict[Offsets, Link]:
    """Give each wanted mention the one before it, and the last non-pronoun before it or else the first."""
    links: dict[Offsets, Link] = {}
    for chain in chains:
        if len(chain) < 2:
            continue
        spans = {(mention.start, mention.end): mention.text in pronouns for mention in chain.values()}
        if wanted.isdisjoint(spans):
            continue
        ordered = sorted(spans)
        previous, name = None, next((span for span in ordered if not spans[span]), None)
        for span in ordered:
            links[span] = previous, name
            previous, name = span, name if spans[span] else span
    return links


def count_pronouns(key: Document, response: Iterable[Chain]) -> Counts:
    if not (pronouns := judged_pronouns(key)):
        return {}
    entities = KeyEntities(key)
    links = _links(response, set(pronouns), entities.pronouns)
    judgements = []
    linked = named = offered = right_names = 0
    for pronoun in pronouns:
        entity = entities.of_span.get(pronoun)
        previous, name = links.get(pronoun, (None, None))
        anaphoric = entity is not None and not entities.is_first(pronoun, entity)
        judgements.append((anaphoric, previous is not None))
        linked += anaphoric and previous is not None and entities.meant_by(previous) == entity
        named += entity in entities.named
        offered += name is not None
        right_names += entity in entities.named and name is not None and entities.meant_by(name) == entity
    confusion = Confusion.of(judgements)
    return {
        "anaphoricity": confusion,
        "antecedent": Tally(linked, confusion.true_positives + confusion.false_negatives),
        "referent": Tally(right_names, named, right_names, offered),
    }
