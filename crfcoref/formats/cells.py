"""Rows of CSV whose cells a spreadsheet shows and does not run."""

import re
from collections.abc import Iterable

from crfcoref.formats.json.records import dumps

_FORMULA = re.compile(r"'*\s*(?![-+]?[\d.,]+(?:[eE][-+]?\d+)?\Z)[-=+@＝＋－＠]")
# A spreadsheet may take any of these for the delimiter.
_NEEDS_QUOTES = re.compile(r'[",;|\s]')


def guarded(text: str) -> str:
    """Put an apostrophe before text that would be taken for a formula."""
    return "'" + text if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def as_row(values: Iterable[object]) -> str:
    return ",".join(map(_cell, values)) + "\n"


def _cell(value: object) -> str:
    text = "" if value is None else guarded(value) if isinstance(value, str) else dumps(value)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
