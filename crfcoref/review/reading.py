"""The format `review`: reading a review gives its corpus as corrected."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from crfcoref.document import Document
from crfcoref.formats import reading
from crfcoref.formats.source import ReadOptions, Source
from crfcoref.review.chains.correction import corrected_corpus
from crfcoref.review.journal import LINKS, Journal, kind_of, read_journal, review_of
from crfcoref.review.links.correction import Correction
from crfcoref.review.links.decisions import Decisions


def read(source: Source) -> Iterator[Document]:
    journal = read_journal(source.path)
    if journal.kind == LINKS:
        return _corrected_links(journal)
    return corrected_corpus(journal, done_only=source.options.done_only)


def read_reviewed(corpus: Path, options: ReadOptions | None = None) -> Iterator[Document]:
    """Yield a linked corpus that is to be extended, with the decisions of the review beside it."""
    if kind_of(review_of(corpus)) == LINKS:
        return _corrected_links(read_journal(review_of(corpus)), noted=True)
    return reading.read(corpus, options=options)


def _corrected_links(journal: Journal, *, noted: bool = False) -> Iterator[Document]:
    return Correction(journal, Decisions(journal)).documents(journal.documents(), noted=noted)
