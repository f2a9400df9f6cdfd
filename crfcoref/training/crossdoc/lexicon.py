"""Compiles the linker's lexicon: well-known names with their synonyms, common nouns and common words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path
from zipfile import ZipFile

import numpy as np

from crfcoref.arrays import Array
from crfcoref.crf.labels import code
from crfcoref.crossdoc.forms import NAME, NOUN, TERM
from crfcoref.crossdoc.names import Name
from crfcoref.crossdoc.references import terms_of
from crfcoref.lexicon import Lexicon

_LANGUAGE, _GROUP, _PLACE, _PERSON = _NAMED_CLASSES = 10, 14, 15, 18
"""WordNet's numbers for these classes."""
_TRANSLATIONS = ("omw/por/wn-data-por.tab", "omw/cow/wn-data-cmn.tab")
FILES = ("wordnet.zip", "omw/por", "omw/cow")
_PASSAGE = 200
"""The terms in a document of usual length."""


def compile_lexicon(folder: Path, samples: Iterable[str]) -> Lexicon:
    """`folder` holds wordnet.zip and omw/. `samples` has a long text in each language."""
    with ZipFile(folder / "wordnet.zip") as archive:
        synsets, index = (_rows(archive.read(f"wordnet/{name}.noun").decode()) for name in ("data", "index"))
    lemmas = {row[0]: row[4 : 4 + 2 * int(row[3], 16) : 2] for row in synsets}
    classes = {row[0]: int(row[1]) for row in synsets}
    named = {row[0] for row in synsets if _is_name(row, lemmas[row[0]])}
    # WordNet's first "Russia" is the Soviet Union, and its first "U.S." is the government.
    late = {row[0] for row in synsets if {"former", "formerly"} & set(row[row.index("|") :][:3])}
    late |= {offset for offset in named if classes[offset] == _GROUP}
    senses: dict[str, str] = {}
    for row in index:
        offsets, tagged = row[-int(row[2]) :], row[-int(row[2]) - 1] != "0"
        names = sorted((offset for offset in offsets if offset in named), key=late.__contains__)
        # A surname that several people share says nothing of which is meant.
        if names and (len(names) == 1 or classes[names[0]] != _PERSON):
            senses.setdefault(NAME + Name.of(row[0]).whole, names[0])
        common = [offset for offset in offsets if row[0] in lemmas[offset]]
        if common and row[0].isalpha() and (tagged or classes[common[0]] == _PERSON):
            senses[NOUN + row[0]] = common[0]
            senses.setdefault(
                NOUN + row[0].removesuffix("y") + ("ies" if row[0][-1] == "y" else "s"), common[0]
            )
    for path in _TRANSLATIONS:
        for offset, lemma in _translations(folder / path):
            if offset in named and classes[offset] != _PERSON:
                senses.setdefault(NAME + Name.of(lemma).whole, offset)
    for aliases in _aliases():
        senses |= dict.fromkeys(aliases, senses.get(aliases[0], aliases[0]))
    shares: dict[str, int] = {}
    for sample in samples:
        shares |= {term: share for term, share in _shares(sample) if share > shares.get(term, 1)}
    words = ["", *sorted({*senses, *shares}, key=code)]
    number = {offset: at for at, offset in enumerate(sorted(set(senses.values())), 1)}
    properties: dict[str, Array] = {
        "sense": np.array([number.get(senses.get(word, ""), 0) for word in words], np.uint16),
        "class": np.array([classes.get(senses.get(word, ""), 0) for word in words], np.uint8),
        "share": np.array([shares.get(word, 0) for word in words], np.uint8),
    }
    return Lexicon(np.array([code(word) for word in words]), properties)


def _rows(text: str) -> list[list[str]]:
    return [line.split() for line in text.splitlines() if not line.startswith(" ")]


def _is_name(synset: list[str], lemmas: list[str]) -> bool:
    """An instance, or an organisation. Families of plants and animals are in other classes."""
    return "@i" in synset or (int(synset[1]) in _NAMED_CLASSES and lemmas[0][0].isupper())


def _aliases() -> Iterator[list[str]]:
    for line in files("crfcoref.crossdoc").joinpath("aliases.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            yield [NAME + Name.of(alias).whole for alias in line.split("|")]


def _translations(path: Path) -> Iterator[tuple[str, str]]:
    for line in path.read_text("utf-8").splitlines():
        cells = line.split("\t")
        if cells[0].endswith("-n") and cells[1].endswith("lemma"):
            yield cells[0][:-2], cells[2]


def _shares(text: str) -> Iterator[tuple[str, int]]:
    """Yield each term with the share of passages that have it, out of 255."""
    terms = terms_of(text)
    passages = [set(terms[at : at + _PASSAGE]) for at in range(0, len(terms), _PASSAGE)]
    for term, count in Counter(term for passage in passages for term in passage).items():
        yield TERM + term, round(255 * count / len(passages))
