"""How pronouns fare: whether they are judged anaphoric, their antecedents, and their referents."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable

from crfcoref.document import Document, Mention
from crfcoref.scoring.figures import Confusion, Counts, Tally
from crfcoref.scoring.matching import distinct_chains

Offsets = tuple[int, int]

THIRD_PERSON = frozenset(
    ("he", "him", "his", "himself", "she", "her", "hers", "herself", "it", "its", "itself")
) | {"they", "them", "their", "theirs", "themselves"}
PRONOUNS = (
    THIRD_PERSON
    | {"i", "me", "my", "mine", "myself", "we", "us", "our", "ours", "ourselves", "'s", "’s"}
    | {"you", "your", "yours", "yourself", "yourselves", "this", "that", "these", "those"}
)
_LONGEST = max(map(len, PRONOUNS))


def is_pronoun(words: str) -> bool:
    return len(words) <= _LONGEST and words.lower() in PRONOUNS


def judged_pronouns(key: Document) -> list[Offsets]:
    """Return the pronouns that the key lists or, if it lists none, its English third-person ones."""
    if key.pronouns:
        return [(pronoun.start, pronoun.end) for pronoun in key.pronouns]
    if (tokens := key.tokens) is None:
        return [word.span() for word in re.finditer(r"\w+", key.text) if word[0].lower() in THIRD_PERSON]
    spellings = {word for word in set(tokens.words) if word.lower() in THIRD_PERSON}
    found = [token for token, word in enumerate(tokens.words) if word in spellings]
    return list(zip(tokens.starts[found].tolist(), tokens.ends[found].tolist(), strict=True))


class _KeyEntities:
    def __init__(self, key: Document) -> None:
        mentions = [
            (mention, entity) for entity, chain in enumerate(key.chains) for mention in chain.mentions
        ]
        self.of_span = {(mention.start, mention.end): entity for mention, entity in mentions}
        self.first: dict[int, Offsets] = {
            entity: span for span, entity in sorted(self.of_span.items(), reverse=True)
        }
        self.named = {entity for mention, entity in mentions if not is_pronoun(mention.text)}
        self._by_head = sorted((m.head.start, m.start, m.end, entity) for m, entity in mentions if m.head)

    def meant_by(self, span: Offsets) -> int | None:
        """Return the entity of the key mention most like the span, among those whose head it holds."""
        if span in self.of_span:
            return self.of_span[span]
        start, end = span
        held = self._by_head[bisect_left(self._by_head, (start,)) : bisect_left(self._by_head, (end,))]
        shares = {
            (min(end, m[2]) - max(start, m[1])) / (max(end, m[2]) - min(start, m[1])): m[3] for m in held
        }
        return shares[max(shares)] if shares else None


def _links(chain: Iterable[Mention]) -> dict[Offsets, tuple[Offsets | None, Offsets | None]]:
    """Give each mention the one before it, and the last non-pronoun before it or else the first."""
    mentions = sorted([((mention.start, mention.end), is_pronoun(mention.text)) for mention in chain])
    links: dict[Offsets, tuple[Offsets | None, Offsets | None]] = {}
    previous, name = None, next((span for span, pronoun in mentions if not pronoun), None)
    for span, pronoun in mentions:
        links[span] = previous, name
        previous, name = span, name if pronoun else span
    return links


def count_pronouns(key: Document, response: Document) -> Counts:
    if not (pronouns := judged_pronouns(key)):
        return {}
    entities, links = _KeyEntities(key), {}
    for chain in distinct_chains(response, singletons=False):
        links.update(_links(chain.values()))
    judgements = []
    linked = named = offered = right_names = 0
    for pronoun in pronouns:
        entity = entities.of_span.get(pronoun)
        previous, name = links.get(pronoun, (None, None))
        anaphoric = entity is not None and entities.first[entity] < pronoun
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
