"""Corpora that label only some of their pronouns."""

from crfcoref.document import Document
from crfcoref.formats.layout import Layout


class SparseLayout(Layout):
    """Here a pronoun that is in no chain may still have an antecedent."""


def labels_some_pronouns(document: Document) -> bool:
    return isinstance(document.layout, SparseLayout)
