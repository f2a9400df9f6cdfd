"""Choosing a number of words from a corpus, for a teacher to label."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from crfcoref.document import Document
from crfcoref.training.digests import digest

LONGEST = 12_000
"""In characters: about 2,000 words."""
_BREAKS = (r"\n\s*\n", r"[.!?。！？][\"'’”」)]*\s*\n", r"[.!?]\s|[。！？]", r"\s")
_WORD = re.compile(r"[\u3400-\u9fff]|[^\s\u3400-\u9fff]+")


def chosen_passages(documents: Iterable[Document], limit: int | None) -> Iterator[Document]:
    """Yield passages without labels, from all over the corpus. A higher limit only adds to them."""
    passages = [passage for document in documents for passage in _passages(document) if passage.text.strip()]
    words = 0
    for passage in sorted(passages, key=lambda passage: digest(passage.text[:200])):
        if limit is not None and words >= limit:
            return
        words += len(_WORD.findall(passage.text))
        yield passage


def _passages(document: Document) -> Iterator[Document]:
    """A document that has its own tokens stays whole."""
    text, start = document.text, 0
    while document.tokens is None and len(text) - start > LONGEST:
        end = _last_break(text, start + LONGEST // 2, start + LONGEST)
        yield Document(text[start:end])
        start = end
    yield Document(text[start:], tokens=document.tokens)


def _last_break(text: str, start: int, end: int) -> int:
    for pattern in _BREAKS:
        if found := list(re.compile(pattern).finditer(text, start, end)):
            return found[-1].end()
    return end
