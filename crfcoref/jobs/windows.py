"""A document too long for memory, tagged in overlapping windows whose chains are then joined.

A window has the whole text and a run of its tokens, so that no offset has to move.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from crfcoref.arrays import Ints, counts_before
from crfcoref.coref.cast import name_key
from crfcoref.document import Chain, Document, Tokens
from crfcoref.pipeline import Options, Pipeline
from crfcoref.syntax.batch import Segments
from crfcoref.syntax.pipeline import segment

WINDOW = 580_000
"""In tokens, with a pronoun counted as `_PRONOUN`: about 300,000 words of a novel, and 1 GB."""
LEAD_IN = 3000
"""The tokens before a window that it reads again, to find its first antecedents."""
_PRONOUN = 8
_CHAINED = ("pronouns", "quotations", "replacements")


def may_need_windows(document: Document) -> bool:
    return len(document.text) * _PRONOUN > WINDOW


def tag_in_windows(document: Document, pipeline: Pipeline, options: Options) -> Document:
    segments = segment([document], pipeline.model)
    firsts = counts_before(segments.lengths)
    tokens = document.tokens or Tokens(
        segments.starts, segments.ends, segments.vocabulary.tokens, firsts[:-1]
    )
    cuts = _cuts(segments, firsts)
    if len(cuts) <= 2:
        return pipeline.run([replace(document, tokens=tokens)], options)[0]
    whole, parts = (
        _Whole(Document(document.text, document.id, fields=document.fields, layout=document.layout)),
        [],
    )
    for first, stop in pairwise(cuts):
        lead = int(firsts.searchsorted(firsts[first] - LEAD_IN))
        own = _sentences(tokens, lead, stop)
        window = pipeline.run(
            [replace(document, tokens=own, chains=list(_within(document.chains, own)))], options
        )[0]
        whole.add(window, int(tokens.starts[firsts[first]]))
        assert window.tokens is not None
        parts.append(_sentences(window.tokens, first - lead, stop - lead))
    return replace(whole.finished(), tokens=_joined(parts))


def _cuts(segments: Segments, firsts: Ints) -> list[int]:
    """Return the sentences at which windows of about equal cost start, and the number of all."""
    pronouns = ~segments.vocabulary.pronoun.among("-")[segments.ids]
    costs = counts_before(np.where(pronouns, _PRONOUN, 1))[firsts]
    shares = np.linspace(0, costs[-1], -(-costs[-1] // WINDOW) + 1)
    return np.unique(costs.searchsorted(shares)).tolist()


def _sentences(tokens: Tokens, first: int, stop: int) -> Tokens:
    start, end = np.append(tokens.sentence_starts, len(tokens))[[first, stop]].tolist()
    rows = slice(start, end)
    return Tokens(
        tokens.starts[rows],
        tokens.ends[rows],
        tokens.words[rows],
        tokens.sentence_starts[first:stop] - start,
        tokens.tags and tokens.tags[rows],
        None if tokens.heads is None else _shifted(tokens.heads[rows], -start),
        tokens.deprels and tokens.deprels[rows],
        tokens.speakers and tokens.speakers[rows],
        tokens.trees and tokens.trees[first:stop],
        tokens.universal_tags and tokens.universal_tags[rows],
    )


def _joined(parts: Sequence[Tokens]) -> Tokens:
    def strings(name: str) -> list[str]:
        return list(chain.from_iterable(getattr(part, name) or () for part in parts))

    placed = list(zip(parts, counts_before(np.array(list(map(len, parts)))), strict=False))
    return Tokens(
        np.concatenate([part.starts for part in parts]),
        np.concatenate([part.ends for part in parts]),
        strings("words"),
        np.concatenate([part.sentence_starts + start for part, start in placed]),
        strings("tags"),
        np.concatenate([_shifted(part.heads, start) for part, start in placed if part.heads is not None]),
        strings("deprels"),
        strings("speakers") or None,
        strings("trees") or None,
        strings("universal_tags") or None,
    )


def _shifted(heads: Ints, by: int) -> Ints:
    return np.where(heads >= 0, heads + by, -1)


def _within(chains: list[Chain], tokens: Tokens) -> Iterator[Chain]:
    start, end = tokens.starts[0], tokens.ends[-1]
    for given in chains:
        if mentions := [mention for mention in given.mentions if start <= mention.start < end]:
            yield Chain(mentions)


class _Whole:
    """The annotations so far."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._by_name: dict[str, int] = {}

    def add(self, window: Document, start: int) -> None:
        """Take what begins at `start` or later. What comes before it is the lead-in."""
        whole, numbers = self._document, self._add_chains(window.chains, start)
        whole.entities += [entity for entity in window.entities if entity.start >= start]
        whole.relations += [item for item in window.relations if item.start >= start]
        _renumber(window, numbers)
        for name in _CHAINED:
            getattr(whole, name).extend(item for item in getattr(window, name) if item.start >= start)

    def _add_chains(self, chains: list[Chain], start: int) -> dict[int, int]:
        """Continue the chain that has most of a chain's lead-in, or else one of the same name."""
        known, numbers = self._document.chains, {}
        earliest = min((new.mentions[0].start for new in chains), default=start)
        owners = {
            (mention.start, mention.end): number
            for number, old in enumerate(known)
            for mention in old.mentions
            if mention.start >= earliest
        }
        # Two chains that one window holds apart are not joined for their name.
        unclaimed = dict(self._by_name)
        for at, new in sorted(enumerate(chains), key=lambda item: -len(item[1].mentions)):
            votes = Counter(owners.get((mention.start, mention.end)) for mention in new.mentions)
            del votes[None]
            names = _names(new)
            number = max(votes, key=votes.__getitem__) if votes else _claim(unclaimed, names)
            if number is None:
                if new.mentions[-1].start < start:
                    continue
                number = len(known)
                known.append(replace(new, mentions=[]))
            _extend(known[number], new, owners)
            numbers[at] = number
            for name in names:
                self._by_name.setdefault(name, number)
        return numbers

    def finished(self) -> Document:
        """Put the mentions and the chains in text order."""
        whole = self._document
        for known in whole.chains:
            known.mentions.sort(key=lambda mention: (mention.start, -mention.end))
        order = sorted(range(len(whole.chains)), key=lambda number: whole.chains[number].mentions[0].start)
        _renumber(whole, {old: new for new, old in enumerate(order)})
        return replace(whole, chains=[whole.chains[number] for number in order])


def _renumber(document: Document, numbers: dict[int, int]) -> None:
    for name in _CHAINED:
        for item in getattr(document, name):
            item.chain = numbers.get(item.chain)
    for quotation in document.quotations:
        if quotation.addressee is not None:
            quotation.addressee = numbers.get(quotation.addressee)


def _names(chain: Chain) -> list[str]:
    """Return the keys of a named chain's fullest and commonest names."""
    uses = Counter(name_key(mention.text) for mention in chain.mentions if mention.kind == "name")
    return [name_key(chain.name), uses.most_common(1)[0][0]] if uses and chain.name else []


def _claim(unclaimed: dict[str, int], names: list[str]) -> int | None:
    found = [unclaimed.pop(name) for name in names if name in unclaimed]
    return found[0] if found else None


def _extend(old: Chain, new: Chain, owners: dict[tuple[int, int], int]) -> None:
    old.mentions += [mention for mention in new.mentions if (mention.start, mention.end) not in owners]
    old.name, old.type, old.gender = old.name or new.name, old.type or new.type, old.gender or new.gender
    old.aliases = [name for name in dict.fromkeys([*old.aliases, *new.aliases]) if name != old.name]
