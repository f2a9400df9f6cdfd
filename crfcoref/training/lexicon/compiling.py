"""The model that training starts from: a language's tables and its compiled lexicon, with no stage yet."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from types import ModuleType

import numpy as np

from crfcoref.crf.labels import code
from crfcoref.errors import InputError
from crfcoref.languages import CODES, language_of, shipped_language
from crfcoref.languages.language import read_tables
from crfcoref.lexicon import Lexicon
from crfcoref.model import Model
from crfcoref.training.lexicon.entries import Entries


def lexicon_model(folder: Path, encoder: Path | None, language: str = "en") -> Model:
    """`folder` holds the word lists of a shipped language, or else the tables of a new one."""
    if language not in CODES:
        _require(folder / "pronouns.txt")
        if encoder:
            raise InputError(f"word clusters are made only for {', '.join(CODES)}. Leave out --encoder.")
        return Model(language_of(language, read_tables(folder)))
    lists = word_lists(language)
    _require(
        *(folder / name for name in lists.FILES), *(encoder / name for name in lists.ENCODER_FILES if encoder)
    )
    sources = [
        {"name": name, "source": source, "licence": licence, "stages": ["lexicon"]}
        for name, source, licence in (
            *lists.SOURCES,
            *[("word clusters", lists.ENCODER, "MIT")] * bool(encoder),
        )
    ]
    return Model(
        shipped_language(language), _compiled(lists.entries(folder, encoder)), about={"sources": sources}
    )


def word_lists(language: str) -> ModuleType:
    if language not in CODES:
        raise InputError(f'there are word lists for {", ".join(CODES)}, but none for "{language}".')
    return import_module(f"crfcoref.training.lexicon.{language}")


def _require(*paths: Path) -> None:
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: the lexicon needs this, and it is missing. See: crfcoref corpus list")


def _compiled(entries: Entries) -> Lexicon:
    # Two words may share a code. Sorting by the word too lets the same one win in every run.
    words = ["", *sorted(entries.words() - {""}, key=lambda word: (code(word), word))]
    row = {word: at for at, word in enumerate(words)}
    lemmas = {word: row[lemma] for word, lemma in entries.lemmas.items() if lemma in row and lemma != word}
    properties = {}
    for name, values in sorted((entries.properties | {"lemma": lemmas}).items()):
        array = np.array([values.get(word, 0) for word in words])
        properties[name] = array.astype(np.min_scalar_type(array.max()))
    return Lexicon(np.array([code(word) for word in words]), properties)
