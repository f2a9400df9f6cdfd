"""The prose of a PDF: its lines in the order they were set, as paragraphs across columns and pages."""

from __future__ import annotations

import logging
import math
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double, c_ulong, c_ushort
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats.prose.paragraphs import document_of
from crfcoref.formats.source import Source
from crfcoref.limits import LONGEST_DOCUMENT, TOO_LONG

log = logging.getLogger(__name__)

_LOCK = threading.Lock()
"""PDFium takes one thread at a time."""
_BROKEN = "\ufffe"
"""PDFium's sign for a hyphen at the end of a line."""
_LINE = re.compile(rf"\S[^\r\n{_BROKEN}]*{_BROKEN}?")
_PLAIN = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", _BROKEN: "-", "\xad": "-"}
    # A glyph that its font does not name comes as its number.
    | dict.fromkeys(map(chr, range(32)), " ")
)
_NUMBER = re.compile(r"\d+|^[ivx]+$")
_PAGE_NUMBER = re.compile(r"\W*#(?: ?/ ?#)?\W*")
_SENTENCE_END = re.compile(r"""[.!?…:。！？]["'”’»」)）]*$""")
_MARGIN, _MARGIN_LINES = 0.15, 3
"""Running heads lie in this share of the page at either end, among so many lines."""


class Line(NamedTuple):
    """Lengths are in points, and rise upwards."""

    text: str
    page: int
    left: float
    right: float
    base: float
    size: float


def read(source: Source) -> Iterator[Document]:
    data = source.data()
    try:
        with _LOCK, closing(pypdfium2.PdfDocument(data)) as file:
            pages, heights = _pages(file, source)
    except pypdfium2.PdfiumError as error:
        locked = getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        cause = (
            "this PDF is encrypted. Save it without a password."
            if locked
            else "this is no PDF, or it is damaged."
        )
        raise InputError(f"{source}: {cause}") from None
    yield document_of(_paragraphs(_body(pages, heights)), source)


def _pages(file: Any, source: Source) -> tuple[list[list[Line]], list[float]]:
    pages, heights, pictures, size = [], [], [], 0
    for number in range(len(file)):
        with closing(file[number]) as page, closing(page.get_textpage()) as text:
            if (size := size + text.count_chars()) > LONGEST_DOCUMENT:
                raise InputError(f"{source}: {TOO_LONG}")
            pages.append(_rejoined(_lines(text, number)))
            heights.append(page.get_mediabox()[3])
            if len(pages[-1]) <= 1 and _is_picture(page):
                pictures.append(number + 1)
    if not any(pages) or len(pictures) == len(pages):
        raise InputError(f"{source}: this PDF has no text, and may be scanned. Run it through OCR first.")
    if pictures:
        log.warning(
            "%s: %d page(s) are pictures, such as page %d. Text on them needs OCR.",
            source,
            len(pictures),
            pictures[0],
        )
    return pages, heights


def _is_picture(page: Any) -> bool:
    width, height = page.get_size()
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return sum((right - left) * (top - bottom) for left, bottom, right, top in bounds) > width * height / 2


def _lines(page: Any, number: int) -> Iterator[Line]:
    text, done, units = page.get_text_range(), 0, 0
    for match in _LINE.finditer(text):
        line = match[0].rstrip()
        # PDFium counts in UTF-16.
        units += _units(text[done : match.start()])
        done = match.start()
        first, last = (
            raw.FPDFText_GetCharIndexFromTextIndex(page, at) for at in (units, units + _units(line) - 1)
        )
        plain = line.translate(_PLAIN).strip()
        if plain and min(first, last) >= 0 and not _is_artifact(page, first):
            # Either end may be a raised note's number.
            size, base = max(_size_and_base(page, first), _size_and_base(page, last))
            yield Line(plain, number, page.get_charbox(first)[0], page.get_charbox(last)[2], base, size)


def _size_and_base(page: Any, character: int) -> tuple[float, float]:
    matrix, base = raw.FS_MATRIX(), c_double()
    raw.FPDFText_GetMatrix(page, character, matrix)
    raw.FPDFText_GetCharOrigin(page, character, c_double(), base)
    return max(raw.FPDFText_GetFontSize(page, character) * math.hypot(matrix.c, matrix.d), 1), base.value


def _rejoined(pieces: Iterator[Line]) -> list[Line]:
    """PDFium also ends a line at a raised or lowered sign."""
    lines: list[Line] = []
    for piece in pieces:
        last = lines[-1] if lines else None
        if (
            last
            and abs(last.base - piece.base) < 0.6 * last.size
            and abs(piece.left - last.right) < last.size
        ):
            space = " " * (piece.left - last.right > 0.2 * last.size)
            size, base = max((last.size, last.base), (piece.size, piece.base))
            lines[-1] = Line(last.text + space + piece.text, last.page, last.left, piece.right, base, size)
        else:
            lines.append(piece)
    return lines


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _is_artifact(page: Any, character: int) -> bool:
    """A tagged PDF marks its running heads so."""
    item, name = raw.FPDFText_GetTextObject(page, character), (c_ushort * 16)()
    for at in range(raw.FPDFPageObj_CountMarks(item) if item else 0):
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(item, at), name, 32, c_ulong())
        if bytes(name).startswith("Artifact\0".encode("utf-16-le")):
            return True
    return False


def _body(pages: list[list[Line]], heights: list[float]) -> list[Line]:
    """Leave out page numbers, and what comes back at one height of the margins but for its numbers."""

    def wording(line: Line) -> tuple[str, int]:
        return _NUMBER.sub("#", line.text), round(line.base / 3)

    margins = [line for lines, height in zip(pages, heights, strict=True) for line in _margins(lines, height)]
    places = {(wording(line), line.page) for line in margins}
    usual = median(line.size for lines in pages for line in lines)

    def is_running(line: Line) -> bool:
        # Left and right pages may differ. "Chapter 2" comes back too, but larger or further on.
        repeated = any((wording(line), line.page + step) in places for step in (-2, -1, 1, 2))
        return line.size < 1.25 * usual and (repeated or bool(_PAGE_NUMBER.fullmatch(wording(line)[0])))

    running = set(filter(is_running, margins))
    return [line for lines in pages for line in lines if line not in running]


def _margins(lines: list[Line], height: float) -> Iterator[Line]:
    """Yield the few lines at a page's top and foot that a gap sets off from the rest."""
    rising = sorted(lines, key=lambda line: line.base)
    for inward, edge in ((rising, 0), (rising[::-1], height)):
        for count, (line, following) in enumerate(pairwise(inward[: _MARGIN_LINES + 1]), 1):
            if abs(line.base - edge) < _MARGIN * height and abs(line.base - following.base) > 1.7 * line.size:
                yield from inward[:count]


def _paragraphs(lines: list[Line]) -> Iterator[str]:
    steps = Counter(round((a.base - b.base) / b.size, 1) for a, b in pairwise(lines) if _wraps(a, b))
    leading = max(steps, key=steps.__getitem__, default=0)
    held: list[str] = []
    for at, line in enumerate(lines):
        held.append(line.text)
        if at + 1 == len(lines) or _ends_paragraph(lines, at, leading):
            yield _unwrapped(held)
            held = []


def _wraps(above: Line, line: Line) -> bool:
    return (
        above.page == line.page
        and 0 < above.base - line.base < 3.5 * line.size
        and not _SENTENCE_END.search(above.text[-9:])
    )


def _ends_paragraph(lines: list[Line], at: int, leading: float) -> bool:
    """`leading` is the usual step from a line to the next, in font sizes."""
    line, following = lines[at : at + 2]
    size, step = line.size, line.base - following.base
    finished = _SENTENCE_END.search(line.text[-9:])
    if abs(size - following.size) > (0.15 if following.text[0].islower() else 0.1) * size:
        return True
    if following.page == line.page and step > max(leading + 0.25, 1.45) * size:
        return bool(finished) or not following.text[0].islower()
    if following.text[0].islower():
        return False
    # The column is as wide as the lines near by that begin where this one does.
    near = (other for other in lines[max(at - 6, 0) : at + 7] if abs(other.left - line.left) < 4 * size)
    word = len(following.text.split()[0]) if " " in following.text else 1
    room = max(other.right for other in near) - line.right
    needed = (word + 2) * (following.right - following.left) / len(following.text) + size
    indented = 0.5 * size < following.left - line.left < 4 * size
    return room > needed or bool(finished and indented)


def _unwrapped(lines: list[str]) -> str:
    """A break stays after a hyphen, as only the tagger's lexicon can tell whose hyphen it is."""
    pieces = []
    for line, following in pairwise(lines):
        unspaced = min(line[-1], following[0]) >= "\u2e80"
        pieces += [line, "\n" if line[-1] in "-‐" else "" if unspaced or line[-1] == "—" else " "]
    return "".join([*pieces, lines[-1]])
