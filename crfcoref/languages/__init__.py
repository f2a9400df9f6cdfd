"""What differs between languages: a few tables, and optionally one small module."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

from crfcoref.languages.language import Language, read_tables

FOLDER = Path(__file__).parent
_MODULES = {"en": "English", "pt": "Portuguese", "zh": "Chinese"}
CODES = tuple(_MODULES)


def language_of(code: str, tables: Mapping[str, str]) -> Language:
    """Return the language with these tables, and with its module's spelling rules if it has any."""
    kind = getattr(import_module(f"{__name__}.{code}"), _MODULES[code]) if code in _MODULES else Language
    return kind(code, tables)


def shipped_language(code: str) -> Language:
    return language_of(code, read_tables(FOLDER / code))
