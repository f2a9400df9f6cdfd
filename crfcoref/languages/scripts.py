"""Noticing text that is plainly not in a model's script."""

from __future__ import annotations

import logging
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache

from crfcoref.document import Document
from crfcoref.languages.language import Language

log = logging.getLogger(__name__)

_SAMPLE = 300
_FEWEST_LETTERS = 6
_LEAST_SHARE = 0.85
_LETTERS_PER_HAN = 4
"""A Chinese character says about as much as this many letters, so a few foreign names do not outweigh it."""
_ADVICE = {"Han": "Use --lang zh.", "Latin": "Use --lang en or --lang pt."}
_NO_MODEL = "No model for --lang reads it, so train one: see docs/adding-a-language.md."


@cache
def _script(letter: str) -> str:
    name = unicodedata.name(letter, "unknown").removeprefix("FULLWIDTH ").split()[0]
    return "Han" if name == "CJK" else name.capitalize()


def script_of(text: str) -> str | None:
    """Return the script that nearly all of a text's letters are in, judging by its start and its middle."""
    middle = max(len(text) // 2, _SAMPLE)
    sample = text[:_SAMPLE] + text[middle : middle + _SAMPLE]
    weights = Counter(map(_script, filter(str.isalpha, sample)))
    weights["Han"] *= _LETTERS_PER_HAN
    if weights["Hiragana"] + weights["Katakana"] > weights["Han"] / 20:
        weights["Japanese"] = weights.pop("Hiragana", 0) + weights.pop("Katakana", 0) + weights.pop("Han")
    ((script, weight),) = weights.most_common(1)
    return script if weight >= max(_FEWEST_LETTERS, _LEAST_SHARE * weights.total()) else None


def warn_of_other_scripts(documents: Sequence[Document], language: Language) -> None:
    """Log one warning for a batch. A language's script is that of its pronouns."""
    own = _script(next(iter(language.pronouns), "a")[0])
    foreign = [
        (document, script)
        for document in documents
        if not (own == "Latin" and document.text.isascii())
        and (script := script_of(document.text)) not in (None, own)
    ]
    if foreign:
        document, script = foreign[0]
        log.warning(
            '%s%s: the text is in %s script, which the model for "%s" cannot read. %s',
            document.id or "the input",
            f" and {len(foreign) - 1:,} more" * (len(foreign) > 1),
            script,
            language.code,
            _ADVICE.get(script or "", _NO_MODEL),
        )
