"""Which response mention stands for which key mention, as the CorefUD scorer decides it.

Zeros are paired first, by their dependencies; then mentions with the same words; then, for partial and
head match, the rest, one to one, so that pairs share as much of the key mention as can be.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from crfcoref.document import Document, Mention
from crfcoref.errors import InputError
from crfcoref.formats import locate
from crfcoref.formats.grid import Grid
from crfcoref.scoring.assignment import Pair, best_pairs
from crfcoref.scoring.pairing import same_sentences
from crfcoref.scoring.settings import Settings

Chain = dict[Hashable, Mention]
"""A chain's mentions under their identities. Two mentions that match have the same identity."""

_LABEL_WEIGHT = 10
"""For zeros, agreeing in parent and relation counts this many times more than in the parent alone."""


@dataclass(frozen=True, slots=True)
class _Extent:
    words: frozenset[Hashable]
    head: Hashable


def matched_chains(key: Document, response: Document, settings: Settings) -> tuple[list[Chain], list[Chain]]:
    """Return both sides' chains as they are scored. The documents have the same text."""
    on_nodes = all(
        mention.nodes for side in (key, response) for chain in side.chains for mention in chain.mentions
    )
    on_nodes = on_nodes and same_sentences(key, response)
    ours, theirs = (distinct_chains(side, settings.singletons, on_nodes=on_nodes) for side in (key, response))
    if settings.match == "exact" and not on_nodes:
        return ours, theirs
    partners = _Matcher(key, response, ours, theirs, on_nodes, settings).partners()
    # A response mention without a partner must not match by keeping the words of a key mention.
    return ours, [
        {partners.get(id, ("response", id)): mention for id, mention in chain.items()} for chain in theirs
    ]


def distinct_chains(document: Document, singletons: bool, *, on_nodes: bool = False) -> list[Chain]:
    """Return the chains by their mentions' words. A mention that is listed twice stays in its first chain."""
    seen: set[Hashable] = set()
    chains, stride = [], len(document.text) + 1
    for chain in document.chains:
        fresh: Chain = {}
        for mention in chain.mentions:
            # One integer is quicker to make and hash than a pair.
            identity: Hashable = mention.start * stride + mention.end
            if on_nodes and mention.nodes:
                identity = mention.nodes.words
            elif mention.parts:
                identity = tuple((part.start, part.end) for part in mention.parts)
            if identity not in seen:
                seen.add(identity)
                fresh[identity] = mention
        if len(fresh) > (not singletons):
            chains.append(fresh)
    return chains


class _Matcher:
    """Knows mentions by their rank in the text, which breaks ties in favour of the earlier."""

    def __init__(
        self,
        key: Document,
        response: Document,
        ours: list[Chain],
        theirs: list[Chain],
        on_nodes: bool,
        settings: Settings,
    ) -> None:
        self._settings = settings
        self._key, self._response, self._on_nodes = key, response, on_nodes
        self._ours, self._theirs = (
            sorted(
                (item for chain in side for item in chain.items()),
                key=lambda item: (item[1].start, item[1].end),
            )
            for side in (ours, theirs)
        )
        self._free_keys = {rank: mention for rank, (_, mention) in enumerate(self._ours)}
        self._free_responses = {rank: mention for rank, (_, mention) in enumerate(self._theirs)}
        self._partners: dict[Hashable, Hashable] = {}

    def partners(self) -> dict[Hashable, Hashable]:
        """Return, for each response mention that is matched, the identity of its key mention."""
        settings = self._settings
        if self._on_nodes and settings.zeros == "dependency":
            self._take(self._zero_pairs())
        self._take(self._equal_pairs(same_head=settings.match == "head"))
        if settings.match != "exact":
            self._take(self._overlapping_pairs(same_head=settings.match == "head"))
        return self._partners

    def _take(self, pairs: Iterable[Pair]) -> None:
        for ours, theirs in pairs:
            del self._free_keys[ours], self._free_responses[theirs]
            self._partners[self._theirs[theirs][0]] = self._ours[ours][0]

    def _zero_pairs(self) -> list[Pair]:
        ours, theirs = (
            {rank: nodes for rank, mention in free.items() if (nodes := mention.nodes) and nodes.head[2]}
            for free in (self._free_keys, self._free_responses)
        )
        in_sentence = _index(theirs, lambda rank: [theirs[rank].head[0]])
        weights = {}
        for rank, zero in ours.items():
            for other in in_sentence[zero.head[0]]:
                arcs = zero.dependencies, theirs[other].dependencies
                parents = ({parent for parent, _ in side} for side in arcs)
                if weight := _LABEL_WEIGHT * _dice(*arcs) + _dice(*parents):
                    weights[rank, other] = weight
        return best_pairs(weights)

    def _equal_pairs(self, *, same_head: bool) -> list[Pair]:
        ranks = {self._ours[rank][0]: rank for rank in self._free_keys}
        pairs = [(ranks[id], rank) for rank in self._free_responses if (id := self._theirs[rank][0]) in ranks]
        if not same_head:
            return pairs
        return [
            (ours, theirs)
            for ours, theirs in pairs
            if self._extent(self._free_keys[ours], self._key).head
            == self._extent(self._free_responses[theirs], self._response).head
        ]

    def _overlapping_pairs(self, *, same_head: bool) -> list[Pair]:
        """Head match needs the same head. Partial match needs the key's head, and no word outside the key."""
        ours = {rank: self._extent(mention, self._key) for rank, mention in self._free_keys.items()}
        theirs = {
            rank: self._extent(mention, self._response if same_head else None)
            for rank, mention in self._free_responses.items()
        }
        holding = _index(theirs, lambda rank: [theirs[rank].head] if same_head else theirs[rank].words)
        weights = {
            (rank, other): shared / len(extent.words)
            for rank, extent in ours.items()
            for other in holding[extent.head]
            if (shared := len(extent.words & theirs[other].words))
            and (same_head or shared == len(theirs[other].words))
        }
        return best_pairs(weights)

    @cached_property
    def _grid(self) -> Grid:
        return Grid(self._key)

    def _extent(self, mention: Mention, needs_head: Document | None) -> _Extent:
        """Return a mention's words and head. `needs_head` is the document to blame if it has no head."""
        nodes = mention.nodes
        stated = nodes.head_stated if nodes else mention.head is not None
        by_first = self._settings.heads == "first" and not stated
        if self._on_nodes and nodes:
            return _Extent(frozenset(nodes.words), nodes.words[0] if by_first else nodes.head)
        words = [
            word
            for first, last in self._grid.runs(mention.parts or [mention])
            for word in range(first, last + 1)
        ]
        head = words[0] if by_first and words else self._head(mention, words)
        if head is None and needs_head:
            raise InputError(
                f'{locate(needs_head)}: the mention "{mention.text[:40]}" has no head, '
                "and the key no dependency tree to find one in. Use --match exact or --heads first."
            )
        return _Extent(frozenset(words) or frozenset([head]), head)

    def _head(self, mention: Mention, words: Sequence[int]) -> Hashable:
        if mention.head or not words:
            head = mention.head or mention
            run = self._grid.run(head)
            return run[1] if run else ("zero", head.start)
        tokens, inside = self._grid.tokens, set(words)
        if tokens.heads is None:
            return words[0] if len(words) == 1 else None
        roots = [word for word in words if tokens.heads[word] not in inside]
        return next(
            (word for word in roots if not tokens.deprels or tokens.deprels[word] != "punct"), words[0]
        )


def _index(
    ranks: Iterable[int], keys: Callable[[int], Iterable[Hashable]]
) -> defaultdict[Hashable, list[int]]:
    index = defaultdict(list)
    for rank in ranks:
        for key in keys(rank):
            index[key].append(rank)
    return index


def _dice(one: Set[object], other: Set[object]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)
