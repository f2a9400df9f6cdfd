"""CLUEWSC2020: a text, a pronoun and one candidate a line. The lines of one pronoun make a GAP item."""

from __future__ import annotations

import json
from collections.abc import Iterator

from crfcoref.corpora.gap import GapLayout
from crfcoref.document import Chain, Document, Mention, Pronoun
from crfcoref.formats.source import Source

Item = tuple[int, Mention, bool]
"""A line's number, its candidate, and whether the pronoun refers to that."""


def read(source: Source) -> Iterator[Document]:
    questions: dict[tuple[str, int, str], list[Item]] = {}
    for number, line in source.filled_lines():
        try:
            row = json.loads(line)
            text, target, right = row["text"], row["target"], {"true": True, "false": False}[row["label"]]
            spans = [(target[f"span{n}_index"], target[f"span{n}_text"]) for n in (1, 2)]
            misplaced = [words for start, words in spans if not (words and text.startswith(words, start))]
        except (AttributeError, KeyError, TypeError, ValueError):
            raise source.fault(number, 'expected JSON with a "text", a "target" and a "label"') from None
        if misplaced:
            raise source.fault(number, f'the text does not have "{misplaced[0]}" at its index')
        (start, words), pronoun = spans
        questions.setdefault((text, *pronoun), []).append(
            (number, Mention(start, start + len(words), words), right)
        )
    for (text, start, word), items in questions.items():
        yield _document(text, Mention(start, start + len(word), word, kind="pronoun"), items, source)


def _document(text: str, pronoun: Mention, items: list[Item], source: Source) -> Document:
    line = items[0][0]
    right = list({(name.start, name.end): name for _, name, corefers in items if corefers}.values())
    chains = [Chain(sorted([*right, pronoun], key=lambda mention: mention.start))]
    chains += [Chain([name]) for _, name, corefers in items if not corefers]
    answer = Pronoun(
        pronoun.start, pronoun.end, pronoun.text, True, 1.0, right[0] if right else None, chain=0
    )
    # The id opens with the text, so that a split by id keeps a text's pronouns and variants together.
    document = Document(text, f"{text[:8]}-{line}", chains=chains, pronouns=[answer], labelling="item")
    return GapLayout(source, line, names=[(name, corefers) for _, name, corefers in items]).attach(document)
