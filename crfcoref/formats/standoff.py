"""What brat and PDTB files share: they point into a text that is kept in another file."""

import codecs

from crfcoref.formats.source import Source


def countings(source: Source) -> list[str]:
    """Return the text as annotation tools may have counted it, starting with the text as it is.

    Some count a CRLF as one character, and some count the byte order mark, here stood in for by a space.
    """
    text = source.text()
    texts = [text, text.replace("\r\n", "\n")] if "\r\n" in text else [text]
    with source.path.open("rb") as file:
        marked = file.read(3) == codecs.BOM_UTF8
    return texts + [" " + text for text in texts if marked]
