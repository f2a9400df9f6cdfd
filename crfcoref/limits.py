"""The largest input that is taken. Anything larger is refused before work on it starts."""

from __future__ import annotations

from crfcoref.document import Document

LONGEST_DOCUMENT = 20_000_000
"""In characters: six times "War and Peace"."""
LONGEST_LINE = 500_000_000
"""In characters. A line of JSON holds a document's annotations too."""
LONGEST_GIVEN_SENTENCE = 10_000
"""In tokens. Raw text needs no such limit, as the segmenter cuts it."""
LARGEST_UNPACKED = 250_000_000
"""In bytes, of a web page, a PDF, or all that a Word file holds."""
DEEPEST_NESTING = 200
"""Of a JSON value, of a tree's phrases, and of mentions."""

TOO_LONG = f"the document has more than {LONGEST_DOCUMENT:,} characters, which is the limit. Split it."
TOO_LARGE = f"unpacked, the file has more than {LARGEST_UNPACKED:,} bytes, which is the limit. Split it."


def too_deep(what: str) -> str:
    return f"{what} more than {DEEPEST_NESTING} deep, which is the limit"


def excess(document: Document) -> str | None:
    """Return why a document is too large to tag, if it is."""
    if len(document.text) > LONGEST_DOCUMENT:
        return TOO_LONG
    if document.tokens is not None and len(document.tokens) > LONGEST_GIVEN_SENTENCE:
        for number, (first, stop) in enumerate(document.tokens.sentence_bounds(), 1):
            if stop - first > LONGEST_GIVEN_SENTENCE:
                return (
                    f"sentence {number} has {stop - first:,} tokens, and the limit is "
                    f"{LONGEST_GIVEN_SENTENCE:,}. Split it, or give raw text."
                )
    return None
