"""The links that a response misses, and those that it gets wrong."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from crfcoref.document import Document, Mention, Span
from crfcoref.formats import locate
from crfcoref.formats.grid import Grid
from crfcoref.scoring.matching import Chain, matched_chains
from crfcoref.scoring.pairing import Corpus, pair_documents
from crfcoref.scoring.pronouns import PRONOUNS
from crfcoref.scoring.settings import Settings

_CONTEXT = 40


@dataclass(frozen=True, slots=True)
class LinkError:
    """A mention and the one before it in its chain, where the other side joins it to none before it.

    There are as many missed links as MUC counts against recall, and wrong ones as against precision.
    """

    error: Literal["missed", "wrong"]
    document: str
    place: str
    """The file and line in the key."""
    mention: Span
    antecedent: Span
    kind: str
    distance: int
    """In sentences."""
    mention_matched: bool
    """False if the other side lacks the mention itself."""
    context: str


def link_errors(key: Corpus, response: Corpus, settings: Settings | None = None) -> list[LinkError]:
    settings = settings or Settings()
    errors = []
    for ours, theirs in pair_documents(key, response, ignore_words=settings.ignore_words):
        gold, predicted = matched_chains(ours, theirs, settings)
        grid = Grid(ours)
        found = [
            *_errors("missed", gold, predicted, ours, grid),
            *_errors("wrong", predicted, gold, ours, grid),
        ]
        errors += sorted(found, key=lambda error: error.mention.start)
    return errors


def _errors(
    error: Literal["missed", "wrong"], chains: list[Chain], others: list[Chain], key: Document, grid: Grid
) -> Iterator[LinkError]:
    other_chain = {identity: number for number, chain in enumerate(others) for identity in chain}
    openings = [grid.starts[first] for first in grid.tokens.sentence_starts]
    for chain in chains:
        met = set()
        for (before, antecedent), (identity, mention) in pairwise(
            sorted(chain.items(), key=lambda item: (item[1].start, item[1].end))
        ):
            met.add(other_chain.get(before))
            if identity not in other_chain or other_chain[identity] not in met:
                yield LinkError(
                    error,
                    key.id,
                    locate(key, bisect_right(grid.ends, mention.start)),
                    key.span(mention.start, mention.end),
                    key.span(antecedent.start, antecedent.end),
                    _kind(mention),
                    bisect_right(openings, mention.start) - bisect_right(openings, antecedent.start),
                    identity in other_chain,
                    _context(key.text, antecedent, mention),
                )


def _kind(mention: Mention) -> str:
    """Return the kind that the mention was given, or a guess from its spelling."""
    words = mention.text.split()
    if not words:
        return "zero"
    return mention.kind or (
        "pronoun" if mention.text in PRONOUNS else "name" if words[-1][0].isupper() else "nominal"
    )


def _context(text: str, antecedent: Span, mention: Span) -> str:
    """Return the words around both, with the antecedent in braces and the mention in square brackets."""
    marks = [(antecedent.start, "{"), (antecedent.end, "}"), (mention.start, "["), (mention.end, "]")]
    marks.sort(key=lambda mark: mark[0])
    pieces = [text[max(marks[0][0] - _CONTEXT, 0) : marks[0][0]]]
    for (start, mark), (end, _) in pairwise(marks):
        short = end - start <= 2 * _CONTEXT
        pieces += [
            mark,
            text[start:end] if short else f"{text[start : start + _CONTEXT]} … {text[end - _CONTEXT : end]}",
        ]
    last, mark = marks[-1]
    return " ".join("".join([*pieces, mark, text[last : last + _CONTEXT]]).split())
