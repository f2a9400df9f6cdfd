"""Corref-PT: SemEval's columns, as running text.

Its tokens are left out, since it splits some contractions and not others, and leaves the hyphen on a clitic.
"""

from __future__ import annotations

from collections.abc import Iterator

from crfcoref.corpora.parcor import labelled_pronouns
from crfcoref.document import Chain, Document, Mention
from crfcoref.formats.layout import Layout
from crfcoref.formats.registry import FORMATS
from crfcoref.formats.source import Source


def read(source: Source) -> Iterator[Document]:
    for document in FORMATS["conll2012"].read(source):
        chains = [Chain(list(map(_without_hyphen, chain.mentions))) for chain in document.chains]
        plain = Document(
            document.text, document.id, chains=chains, pronouns=labelled_pronouns(chains), labelling="sparse"
        )
        yield Layout(source).attach(plain)


def _without_hyphen(mention: Mention) -> Mention:
    clitic = mention.text[:1] == "-" and mention.text[1:].isalpha()
    return Mention(mention.start + clitic, mention.end, mention.text[clitic:])
