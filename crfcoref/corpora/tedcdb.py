"""TED-CDB: PDTB 3 pipe files over Chinese talks, without the spaces that its texts have between words."""

from __future__ import annotations

import re
from collections.abc import Iterator

from crfcoref.corpora.arguments import without_connective
from crfcoref.corpora.unspacing import unspaced
from crfcoref.document import Document
from crfcoref.formats import pdtb
from crfcoref.formats.layout import Layout
from crfcoref.formats.source import Source

_SPACE = re.compile("(?<![A-Za-z0-9]) | (?![A-Za-z0-9])")

main_files = pdtb.main_files


def read(source: Source) -> Iterator[Document]:
    for document in pdtb.read(source):
        document.relations = [without_connective(relation, document) for relation in document.relations]
        yield Layout(source).attach(unspaced(document, _SPACE))
