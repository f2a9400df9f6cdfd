"""Reviews of chains, in the terms in which agreement is measured."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from crfcoref.crossdoc.formats.linked import Place, with_distinct_ids
from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.review.agreement import Case, Verdict
from crfcoref.view.wording import shortened


class Comparison:
    """Only documents that every reviewer has done are compared."""

    def __init__(self, reviews: Mapping[str, Iterable[Document]]) -> None:
        sides = [{document.id: document for document in with_distinct_ids(own)} for own in reviews.values()]
        self.versions = {
            id: [side[id] for side in sides] for id in sides[0] if all(id in side for side in sides)
        }
        """Each reviewer's version of each document."""
        if not self.versions:
            raise InputError("no document is marked as done in every review.")
        for id, (first, *others) in self.versions.items():
            if any(other.text != first.text for other in others):
                raise InputError(
                    f'the reviews have different texts for "{id}". Were they made on one corpus?'
                )
        self._reviewers = list(reviews)
        self._chains = [
            {
                (id, mention.start, mention.end): f"{number} {id}"
                for id in self.versions
                for number, chain in enumerate(side[id].chains)
                for mention in chain.mentions
            }
            for side in sides
        ]

    def verdicts(self) -> list[Verdict]:
        """To a reviewer who has not marked a mention, it is in a chain of its own."""
        places = sorted(set().union(*self._chains))
        return [{place: chains.get(place, str(place)) for place in places} for chains in self._chains]

    def speakers(self) -> list[bool]:
        """Tell for each quotation whether all give it no speaker, or chains that share a mention."""
        agreed = []
        for versions in self.versions.values():
            sides = [dict(_speakers(version)) for version in versions]
            for span in set().union(*sides):
                chains = [side.get(span, set()) for side in sides]
                agreed.append(not any(chains) or bool(set.intersection(*chains)))
        return agreed

    def describe(self, case: Case) -> list[str]:
        """Return lines that show each reviewer's chains, by one mention of each part that none divides."""
        firsts = {block[0] for block in case.blocks.values()}
        lines = [case.places[0][0]]
        for name, grouping in zip(self._reviewers, case.groupings, strict=True):
            chains = (
                " = ".join(self._words(place) for place in chain if place in firsts) for chain in grouping
            )
            lines.append(f"  {name}: {' | '.join(chains)}")
        return lines

    def _words(self, place: Place) -> str:
        id, start, end = place
        return f'"{shortened(self.versions[id][0].text[start:end], 30)}" at {start}'


def _speakers(document: Document) -> Iterator[tuple[tuple[int, int], set[tuple[int, int]]]]:
    chains = [{(mention.start, mention.end) for mention in chain.mentions} for chain in document.chains]
    for quotation in document.quotations:
        yield (quotation.start, quotation.end), set() if quotation.chain is None else chains[quotation.chain]
