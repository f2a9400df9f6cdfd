"""The Chinese part of MMC: CoNLL-2012 with one character a row, as running text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from crfcoref.corpora.unspacing import unspaced
from crfcoref.document import Document
from crfcoref.formats.layout import Layout
from crfcoref.formats.registry import FORMATS
from crfcoref.formats.source import Source

_SPACE = re.compile(" ")


def read(source: Source) -> Iterator[Document]:
    for document in FORMATS["conll2012"].read(source):
        assert document.tokens
        # Its lines often end in no mark, so they must stay lines.
        text = list(document.text)
        for end in document.tokens.ends[document.tokens.sentence_starts[1:] - 1].tolist():
            text[end] = "\n"
        document.text = "".join(text)
        # Most of its lone mentions are what is left of a chain whose projection failed.
        document.chains = [chain for chain in document.chains if len(chain.mentions) > 1]
        yield Layout(source).attach(replace(unspaced(document, _SPACE), labelling="sparse"))
