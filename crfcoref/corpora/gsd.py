"""Chinese GSD in the relations of 2016 (UD 1), brought to those that the later stages read.

The files mark neither documents nor the lack of spaces between words.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from crfcoref.document import Document
from crfcoref.formats.conllu.rows import DEPREL, FORM, HEAD, ID, XPOS, Block, read_blocks
from crfcoref.formats.layout import Layout
from crfcoref.formats.sentences import Sentence, document_of
from crfcoref.formats.source import Source

_SENTENCES_PER_DOCUMENT = 20
_RENAMED = {
    "dobj": "obj",
    "auxpass": "aux:pass",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj",
    "neg": "advmod",
    "dep": "parataxis",
    "foreign": "flat",
    "flat:foreign": "flat",
    "flat:name": "compound",
    "case:suff": "compound",
    "case:pref": "compound",
    "case:dec": "case",
    "case:aspect": "aux",
    "aux:caus": "case",
    "obl:patient": "obl",
}
_PREDICATES = ("VV", "JJ", "VC", "SFV", "MD")


def read(source: Source) -> Iterator[Document]:
    blocks = list(read_blocks(source.blocks(), source))
    for first in range(0, len(blocks), _SENTENCES_PER_DOCUMENT):
        yield _document(blocks[first : first + _SENTENCES_PER_DOCUMENT], f"{source.stem}-{first + 1}", source)


def _document(blocks: list[Block], id: str, source: Source) -> Document:
    sentences, heads, deprels, lines = [], [], [], []
    tags: list[str] = []
    for block in blocks:
        for row, line in zip(block.rows, block.lines, strict=True):
            if not row[ID].isdecimal() or source.integer(line, row[HEAD], "the head") > len(block.rows):
                raise source.fault(line, "expected a plain word, with its head in the sentence")
        words, own_tags = ([row[column] for row in block.rows] for column in (FORM, XPOS))
        own_heads = [int(row[HEAD]) - 1 for row in block.rows]
        deprels += _relations([row[DEPREL] for row in block.rows], own_tags, own_heads)
        heads += [head + len(tags) if head >= 0 else -1 for head in own_heads]
        tags += own_tags
        lines += block.lines
        sentences.append(Sentence(words, gaps=_gaps(words)))
    document = document_of(sentences, id)
    assert document.tokens
    document.tokens.tags, document.tokens.heads, document.tokens.deprels = tags, np.array(heads), deprels
    return Layout(source, lines[0], lines).attach(document)


def _gaps(words: list[str]) -> dict[int, str]:
    """Return the gaps of a Chinese sentence, which has a space only between two foreign words."""
    pairs = enumerate(pairwise([*words, "。"]))
    return {at: "" for at, (word, following) in pairs if not (word[-1] + following[0]).encode().isalnum()}


def _relations(old: list[str], tags: list[str], heads: list[int]) -> list[str]:
    """Return a sentence's new relations, and move the `heads` that change with them."""
    marked = {head for head, tag in zip(heads, tags, strict=True) if tag == "DEC"}
    placed = {head for head, relation in zip(heads, old, strict=True) if relation == "case"}
    found = []
    for at, (relation, tag, head) in enumerate(zip(old, tags, heads, strict=True)):
        if relation == "acl:relcl" and tag == "DEC":
            relation = "mark:rel"
        elif relation == "acl" and tags[head] in _PREDICATES:
            relation = "advcl"
        elif relation in ("nmod", "det"):
            if tags[head] in _PREDICATES:
                relation = "obl"
            elif at in marked or tag == "PRP":
                relation = "nmod:poss"
            elif tag == "NNB" and at < head:
                relation = "clf"
            elif relation == "nmod" and at < head and at not in placed:
                relation = "compound"
        found.append(_RENAMED.get(relation, relation))
    # In 那辆车, 那 is to hang from the noun, as an article would, and not from the classifier.
    for at, head in enumerate(heads):
        if head >= 0 and found[head] == "clf" and found[at] in ("det", "nummod"):
            heads[at] = heads[head]
    return found
