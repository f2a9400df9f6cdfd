"""Penn Treebank trees, parsed by NLTK. A file is one document."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate, repeat

from nltk import Tree

from crfcoref.document import Document
from crfcoref.formats import trees
from crfcoref.formats.layout import Layout
from crfcoref.formats.sentences import Sentence, document_of
from crfcoref.formats.source import Line, Source
from crfcoref.limits import DEEPEST_NESTING, too_deep

_TRACE = "-NONE-"
_DEPTHS = {"(": 1, ")": -1}


def read(source: Source) -> Iterator[Document]:
    layout = Layout(source)
    sentences, tags, bracketings = [], [], []
    for line, brackets in _bracketed(source):
        if max(accumulate(map(_DEPTHS.get, brackets, repeat(0)))) > DEEPEST_NESTING:
            raise source.fault(line, too_deep("this tree is nested"))
        try:
            tree = _without_traces(Tree.fromstring(brackets))
        except ValueError as error:
            raise source.fault(line, f"this is no tree: {' '.join(str(error).split())[:100]}") from None
        if tree:
            tree.set_label(tree.label() or "ROOT")
            sentences.append(Sentence(trees.unescape(tree.leaves())))
            tags += [tag for _, tag in tree.pos()]
            bracketings.append(" ".join(tree.pformat(margin=len(brackets) * 3).split()))
            layout.token_lines += [line] * len(sentences[-1].words)
    document = document_of(sentences, source.stem)
    assert document.tokens is not None
    document.tokens.tags, document.tokens.trees = tags, bracketings
    yield layout.attach(document)


def _bracketed(source: Source) -> Iterator[Line]:
    """Yield each tree's first line and its text."""
    lines: list[Line] = []
    depth = 0
    for number, line in source.filled_lines():
        # The Treebank's own files open with a banner of asterisks.
        if not lines and line.startswith("*"):
            continue
        lines.append((number, line))
        depth += line.count("(") - line.count(")")
        if depth <= 0:
            yield lines[0][0], " ".join(line for _, line in lines)
            lines, depth = [], 0
    if lines:
        raise source.fault(lines[0][0], "the tree that starts here is never closed")


def _without_traces(tree: Tree) -> Tree | None:
    """Drop empty elements, which are not words of the text, and the phrases that held only those."""
    if tree.label() == _TRACE:
        return None
    children = [
        kept for child in tree if (kept := child if isinstance(child, str) else _without_traces(child))
    ]
    return Tree(tree.label(), children) if children else None
