"""The words that linking knows: those of words.txt, and the English model's."""

from __future__ import annotations

from pathlib import Path

from crfcoref.languages import FOLDER
from crfcoref.languages.language import Language, read_tables

_ENGLISH = Language("en", read_tables(FOLDER / "en"))
_ROWS = [line.split() for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines()]


def _own(*classes: str) -> list[str]:
    return [word for name, *words in _ROWS if name in classes for word in words]


def _words_of(*classes: str) -> frozenset[str]:
    english = (word.rstrip(".") for word, name in _ENGLISH.word_classes.items() if name in classes)
    return frozenset([*english, *_own(*classes)])


def _pairs(name: str) -> dict[str, str]:
    return {word: other.replace("_", " ") for word, other in (pair.split("=") for pair in _own(name))}


ARTICLES, PARTICLES = _words_of("article"), _words_of("particle", "article")
JOINING = PARTICLES.difference(_own("parting"))
"""The particles that a name runs on over."""
TITLES = _words_of("title", "male_title", "female_title")
ABBREVIATIONS = TITLES.union(_own("name_abbreviation"))
PRONOUNS = _words_of("pronoun") | set(_ENGLISH.pronouns)
DETERMINERS = _words_of("determiner", "definite", "indefinite", "demonstrative", "quantifier") | ARTICLES
WEEKDAYS, CALENDAR = _words_of("weekday"), _words_of("weekday", "calendar")
(OF,), (ON,) = _own("affiliation"), _own("before_weekday")
LEGAL_FORMS, DIVISIONS = _words_of("company_suffix"), _words_of("division")
MARKS = {word: word for word in _words_of("han_division", "name_suffix")} | _pairs("same_suffix")
SPELLED_OUT = _pairs("spelled_out")
TITLE_GENDERS = dict.fromkeys(_words_of("male_title"), "m") | dict.fromkeys(_words_of("female_title"), "f")
WORD_GENDERS = dict.fromkeys(_own("masculine"), "m") | dict.fromkeys(_own("feminine"), "f")
