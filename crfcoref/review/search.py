"""Finding names by the letters that people type for them."""

from __future__ import annotations

import re
import unicodedata

from crfcoref.crossdoc.names import fold

_LATIN_BEYOND_ASCII = re.compile("[\u00c0-\u024f]")
_BASE_LETTERS = re.compile(r"LATIN SMALL (?:LETTER|LIGATURE) (?:DOTLESS )?([A-Z]{1,2})(?: WITH .*)?")


def searchable(text: str) -> str:
    """Drop case and accents, and the strokes and ligatures that Unicode does not take apart: ł, ø, æ."""
    return _LATIN_BEYOND_ASCII.sub(_base_letters, fold(text))


def _base_letters(letter: re.Match[str]) -> str:
    base = _BASE_LETTERS.fullmatch(unicodedata.name(letter[0]))
    return base[1].lower() if base else letter[0]
