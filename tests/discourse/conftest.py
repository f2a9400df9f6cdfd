import re

import pytest

from crfcoref.document import Document, Relation


@pytest.fixture(scope="session")
def marked():
    """Make a document with one relation from a text with {Arg1}, <connective> and [Arg2]."""

    def document(markup, sense="Contingency.Cause"):
        result = Document(re.sub(r"[{}<>[\]]", "", markup))
        spans = {"<": [], "{": [], "[": []}
        for done, match in enumerate(re.finditer(r"([{<[])([^]}>]*)", markup)):
            start = match.start() - 2 * done
            spans[match[1]].append(result.span(start, start + len(match[2])))
        result.relations.append(Relation(spans["<"], sense, spans["{"], spans["["]))
        return result

    return document
