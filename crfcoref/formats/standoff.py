"""Offsets that another program counted in a text."""

import codecs
import re

from crfcoref.formats.source import Source

_TWO_LETTERS = re.compile(r"[A-Za-z]{2}")


def fits(text: str, start: int, end: int) -> bool:
    """Tell whether a span is within the text, cuts no word, and has no space at an edge."""
    edges = text[start : start + 1], text[end - 1 : end]
    return end <= len(text) and not cuts_word(text, start, end) and not any(map(str.isspace, edges))


def cuts_word(text: str, start: int, end: int) -> bool:
    return any(at and _TWO_LETTERS.match(text, at - 1) for at in (start, end))


def countings(source: Source) -> list[str]:
    """Return the text as annotation tools may have counted it, starting with the text as it is.

    Some count a CRLF as one character, and some count the byte order mark, here stood in for by a space.
    """
    text = source.text()
    texts = [text, text.replace("\r\n", "\n")] if "\r\n" in text else [text]
    with source.path.open("rb") as file:
        marked = file.read(3) == codecs.BOM_UTF8
    return texts + [" " + text for text in texts if marked]
