"""The Portuguese part of ParCorFull, in MMAX2: a project file, its words, and a file of markables a level.

The document is running text, and its `pronouns` are the labelled third-person ones. Markables that stand
for something else, such as a verb for its unspoken subject, are left out.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from crfcoref.document import Chain, Document, Mention, Pronoun, Span
from crfcoref.formats.grid import Grid
from crfcoref.formats.layout import Layout
from crfcoref.formats.sentences import Sentence, document_of
from crfcoref.formats.source import Source
from crfcoref.formats.xml_tree import Element, elements
from crfcoref.languages import shipped_language

_CLOSING, _OPENING = frozenset(",.;:!?)]»”%"), frozenset("([«“")
_FUNCTION_WORDS = ("definite", "indefinite", "demonstrative", "quantifier")
_language = cache(lambda: shipped_language("pt"))


def main_files(files: list[Path]) -> list[Path]:
    """Pick the projects that have both words and chains, as a few lack one or the other."""
    return [file for file in files if file.suffix == ".mmax" and {*_level_paths(file)} <= {*files}]


def _level_paths(project: Path) -> tuple[Path, Path]:
    folder, name = project.parent, project.stem
    return folder / "Basedata" / f"{name}_words.xml", folder / "Markables" / f"{name}_coref_level.xml"


def read(source: Source) -> Iterator[Document]:
    basedata, markables = map(source.companion, _level_paths(source.path))
    words = _elements(basedata, "word")
    places = {word["id"]: at for at, word in enumerate(words)}
    spellings = [word.text.strip() or "_" for word in words]
    document = document_of([Sentence(spellings, gaps=_gaps(spellings))] if words else [], source.stem)
    grid = Grid(document)
    classes: dict[str, dict[tuple[int, int], Mention]] = defaultdict(dict)
    for markable in _elements(markables, "markable"):
        ends = re.split(r"\.\.|,", markable["span"])
        if not places.keys() >= set(ends):
            raise markable.source.fault(markable.line, f'the span "{markable["span"]}" names an unknown word')
        name, first, last = markable.attributes.get("coref_class", "empty"), places[ends[0]], places[ends[-1]]
        is_pronoun = markable.attributes.get("mention") == "pronoun"
        mention = _pronoun(grid, first, last) if is_pronoun else _phrase(grid, first, last)
        if mention and name != "empty":
            classes[name][mention.start, mention.end] = mention
    chains = [
        Chain([own[span] for span in sorted(own)])
        for _, own in sorted(classes.items(), key=lambda c: min(c[1]))
    ]
    yield Layout(source).attach(
        Document(
            document.text, document.id, chains=chains, pronouns=labelled_pronouns(chains), labelling="sparse"
        )
    )


def labelled_pronouns(chains: list[Chain]) -> list[Pronoun]:
    """Return the Portuguese pronouns of the third person that are in chains."""
    pronouns = [
        Pronoun(mention.start, mention.end, mention.text, at > 0, 1.0, chain=number)
        for number, chain in enumerate(chains)
        for at, mention in enumerate(chain.mentions)
        if _person(mention.text) == "3"
    ]
    return sorted(pronouns, key=lambda pronoun: pronoun.start)


def _elements(file: Source, tag: str) -> list[Element]:
    return [element for element in elements(file.text(), file) if element.tag == tag]


def _gaps(words: list[str]) -> dict[int, str]:
    gaps, quoted = {}, False
    for at, word in enumerate(words):
        quoted ^= word == '"'
        if word in _OPENING or (word == '"' and quoted):
            gaps[at] = ""
        elif at and (word in _CLOSING or word == '"'):
            gaps[at - 1] = ""
    return gaps


def _last_part(word: str) -> str:
    word = word.lower()
    return word if word in _language().pronouns else _language().contractions.get(word, (word,))[-1]


def _person(word: str) -> str | None:
    form = _language().pronouns.get(_last_part(word))
    return form.person if form else None


def _pronoun(grid: Grid, first: int, last: int) -> Mention | None:
    """Return the pronoun in a markable such as "vê-lo" or "o seu"."""
    _, end, text = grid.offsets(last, last)
    word = text.rpartition("-")[2]
    if last - first > 1 or not (
        _person(word) or _language().word_classes.get(_last_part(word)) == "demonstrative"
    ):
        return None
    if grid.tokens.words[last + 1 : last + 2] in (["que"], ["de"]) and _last_part(text) in (
        "o",
        "a",
        "os",
        "as",
    ):
        return None  # "o que" is "that which"
    start = end - len(word)
    return Mention(start, end, word, Span(start, end, word), "pronoun")


def _phrase(grid: Grid, first: int, last: int) -> Mention:
    """The corpus marks no heads, so the first word after any determiners stands for one."""
    language, words = _language(), grid.tokens.words
    content = (
        at
        for at in range(first, last)
        if words[at][0].isalpha()
        and not _person(words[at])
        and language.word_classes.get(_last_part(words[at])) not in _FUNCTION_WORDS
    )
    mention, head = grid.mention(first, last), next(content, last)
    mention.head = grid.span(head, head)
    return mention
