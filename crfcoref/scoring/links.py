"""Scores for links across documents. The whole corpus is one problem, so there is nothing to resample."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from typing import Literal

import numpy as np

from crfcoref.crossdoc.formats.cdc import CdcLayout
from crfcoref.crossdoc.formats.linked import one_line, with_distinct_ids
from crfcoref.crossdoc.naming import named_references
from crfcoref.document import Chain, Document, Mention
from crfcoref.errors import InputError
from crfcoref.scoring.figures import Figures, Tally, plain_figures
from crfcoref.scoring.metrics import count_clusters
from crfcoref.scoring.pairing import Corpus, documents_of, pair_documents

Labelling = dict[Hashable, Hashable]
"""Each item's entity."""

_ENCLOSING = 10
"""How many mentions back to look for one that holds a word."""


def score_links(
    key: Corpus, response: Corpus, unit: Literal["references", "mentions"] = "references"
) -> Figures:
    """Score the entities of the key's references (its chains that have an entity id), or of every mention.

    "bcub_linked" is the B³ in which an isolated entity earns nothing when right, and costs when wrong.
    """
    keys, responses = documents_of(key), documents_of(response)
    if not any(chain.entity for document in keys for chain in document.chains):
        raise InputError("the key has no entity ids to score across documents")
    if any(isinstance(document.layout, CdcLayout) for document in (*keys, *responses)):
        ours, theirs, names = _by_name(keys, responses)
    elif unit == "mentions":
        ours, theirs, names = _by_mention(pair_documents(keys, responses))
    else:
        ours, theirs, names = _by_reference(pair_documents(keys, responses))
    counts = count_clusters(_clusters(ours), _clusters(theirs))
    counts["bcub_linked"] = _linked_b_cubed(ours, theirs, names)
    return plain_figures({name: np.array(tally, float) for name, tally in counts.items()})


def _clusters(labelling: Labelling) -> list[list[Hashable]]:
    clusters: dict[Hashable, list[Hashable]] = {}
    for item, entity in labelling.items():
        clusters.setdefault(entity, []).append(item)
    return list(clusters.values())


def _linked_b_cubed(key: Labelling, response: Labelling, names: Mapping[Hashable, str]) -> Tally:
    key_sizes, response_sizes, uses = (Counter(side.values()) for side in (key, response, names))
    shared = Counter((entity, response[item]) for item, entity in key.items() if item in response)
    isolated = {item for item, entity in key.items() if key_sizes[entity] == 1 and uses[names[item]] == 1}
    recalls = [
        shared[e, response.get(item)] / key_sizes[e] for item, e in key.items() if item not in isolated
    ]
    precisions = [
        shared[key.get(item), entity] / response_sizes[entity]
        for item, entity in response.items()
        if item not in isolated or response_sizes[entity] > 1
    ]
    return Tally(sum(recalls), len(recalls), sum(precisions), len(precisions))


Aligned = tuple[Labelling, Labelling, dict[Hashable, str]]
"""The key's and the response's entities, and the name of each of the key's items."""


def _by_mention(pairs: list[tuple[Document, Document]]) -> Aligned:
    def mentions(side: int) -> Iterator[tuple[Hashable, Hashable, str]]:
        for number, pair in enumerate(pairs):
            for at, chain in reversed(list(enumerate(pair[side].chains))):
                yield from (
                    ((number, m.start, m.end), chain.entity or (number, at), m.text) for m in chain.mentions
                )

    ours, theirs = ({item: entity for item, entity, _ in mentions(side)} for side in (0, 1))
    return ours, theirs, {item: one_line(text) for item, _, text in mentions(0)}


def _by_name(keys: list[Document], responses: list[Document]) -> Aligned:
    """CDC XML has no offsets, so a reference is known by its document and its name."""

    def references(documents: list[Document]) -> Iterator[tuple[tuple[str, str, int], Hashable]]:
        for document in with_distinct_ids(documents):
            seen: Counter[str] = Counter()
            for chain, name in named_references(document):
                seen[name] += 1
                yield (document.id.removesuffix(".txt"), name, seen[name]), chain.entity

    ours, theirs = dict(references(keys)), dict(references(responses))
    if ours.keys().isdisjoint(theirs):
        raise InputError("the key and the response have no reference with the same document and name")
    found: Labelling = {item: theirs[item] for item in ours if item in theirs}
    return dict(ours.items()), found, {item: item[1] for item in ours}


def _by_reference(pairs: list[tuple[Document, Document]]) -> Aligned:
    """A key may cover only some entities, so the response's other chains are not counted against it."""
    aligned: Aligned = {}, {}, {}
    ours, theirs, names = aligned
    for number, (key, response) in enumerate(pairs):
        finder = _Finder(response)
        for at, (chain, name) in enumerate(named_references(key)):
            ours[number, at], names[number, at] = chain.entity, name
            if (found := finder.chain_like(chain)) is not None:
                theirs[number, at] = response.chains[found].entity or (number, found)
    return aligned


class _Finder:
    def __init__(self, document: Document) -> None:
        self._linked = [chain.entity is not None for chain in document.chains]
        self._exact = {
            (m.start, m.end): at for at, chain in enumerate(document.chains) for m in chain.mentions
        }
        self._spans = sorted(self._exact, key=lambda span: (span[0], -span[1]))
        self._starts = [start for start, _ in self._spans]

    def chain_like(self, chain: Chain) -> int | None:
        """Return the chain that has most of this one's names or, failing those, of its mentions."""
        votes: Counter[int] = Counter()
        for mention in chain.mentions:
            if (found := self._chain_at(mention)) is not None:
                votes[found] += 1000 if mention.kind == "name" else 1
        return max(votes, key=lambda found: (self._linked[found], votes[found]), default=None)

    def _chain_at(self, mention: Mention) -> int | None:
        if (mention.start, mention.end) in self._exact:
            return self._exact[mention.start, mention.end]
        place = mention.head.start if mention.head else mention.end - 1
        stop = bisect_right(self._starts, place)
        around = (span for span in reversed(self._spans[max(stop - _ENCLOSING, 0) : stop]) if place < span[1])
        return next(
            (self._exact[span] for span in around if span[0] >= mention.start or span[1] <= mention.end), None
        )
