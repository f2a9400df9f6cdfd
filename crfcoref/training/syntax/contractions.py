"""A table of contractions for a language that has none, from the multiword tokens of its treebank."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from crfcoref.document import Document
from crfcoref.languages import language_of
from crfcoref.languages.language import Language

_FEWEST_USES = 3


def with_contractions(language: Language, documents: Sequence[Document]) -> Language:
    """Add the words that are split more often than not. A language with a module is left as it is."""
    if type(language) is not Language:
        return language
    readings: Counter[tuple[str, ...]] = Counter()
    for document in documents:
        if tokens := document.tokens:
            rows = zip(tokens.starts.tolist(), tokens.ends.tolist(), tokens.words, strict=True)
            for (start, end), parts in groupby(rows, lambda row: row[:2]):
                reading = (document.text[start:end], *(word for *_, word in parts))
                readings[tuple(map(str.lower, reading))] += 1
    usual = {
        reading[0]: reading for reading, uses in reversed(readings.most_common()) if uses >= _FEWEST_USES
    }
    lines = sorted(
        " ".join(reading) + "\n" for word, reading in usual.items() if len(reading) > 2 and word.isalpha()
    )
    return (
        language_of(language.code, language.tables | {"contractions.txt": "".join(lines)})
        if lines
        else language
    )
