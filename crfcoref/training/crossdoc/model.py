"""The linker of entities across documents, built from nothing but corpora and word lists."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from crfcoref.document import Document
from crfcoref.languages import language_of
from crfcoref.model import Model
from crfcoref.training import card
from crfcoref.training.crossdoc.lexicon import compile_lexicon
from crfcoref.training.train import train

_LEXICONS = [
    {"name": "WordNet 3.0", "use": "names and nouns", "licence": "WordNet licence"},
    {"name": "OpenWN-PT", "use": "Portuguese names", "licence": "CC BY-SA"},
    {"name": "Chinese Open Wordnet", "use": "Chinese names", "licence": "WordNet licence"},
]


def linker_model(documents: Sequence[Document], samples: Sequence[Sequence[Document]], lists: Path) -> Model:
    """`samples` has a corpus in each other language, for its words' frequencies."""
    texts = (" ".join(document.text for document in sample) for sample in (documents, *samples))
    counted = [entry | {"use": "word frequencies"} for sample in samples for entry in card.origins(sample)]
    start = Model(
        language_of("mul", {}), compile_lexicon(lists, texts), about={"sources": _LEXICONS + counted}
    )
    return train("crossdoc", documents, start, from_scratch=True)
