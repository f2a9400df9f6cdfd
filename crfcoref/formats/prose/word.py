"""The prose of a Word file with its changes accepted: the body, its tables and boxes, and then its notes."""

from __future__ import annotations

import logging
import zlib
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from lxml import etree

from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats.kinds import OLD_OFFICE
from crfcoref.formats.prose.paragraphs import document_of
from crfcoref.formats.source import Source
from crfcoref.limits import LARGEST_UNPACKED, TOO_LARGE

log = logging.getLogger(__name__)

_PARAGRAPH, _RUN, _TEXT, _VANISH, _PROPERTIES, _VALUE = map(
    qn, ("w:p", "w:r", "w:t", "w:vanish", "w:rPr", "w:val")
)
_SIGNS = {qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:tab"): "\t", qn("w:noBreakHyphen"): "-"}
_UNSEEN = (
    *map(qn, ("w:del", "w:moveFrom", "w:rt", "w:pPr")),
    # A text box comes twice: once more for old programs.
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)
_NOTES = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)


def read(source: Source) -> Iterator[Document]:
    data = source.data()
    if data.startswith(OLD_OFFICE):
        raise InputError(f"{source}: this Word file is encrypted, or older than .docx. Save a plain .docx.")
    try:
        with ZipFile(BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
                raise InputError(f"{source}: {TOO_LARGE}")
            if member := archive.testzip():
                raise BadZipFile(member)
        file = docx.Document(BytesIO(data))
        notes = [link.target_part for link in file.part.rels.values() if link.reltype in _NOTES]
        roots = [file.element, *(parse_xml(part.blob) for part in notes)]
    except (BadZipFile, EOFError, KeyError, RuntimeError, ValueError, etree.LxmlError, zlib.error):
        raise InputError(f"{source}: this is no Word file, or it is damaged.") from None
    document = document_of((text for root in roots for text in _paragraphs(root)), source)
    if not document.text:
        log.warning("%s: this Word file has no text. If it is scanned, run it through OCR first.", source)
    yield document


def _paragraphs(root: Any) -> Iterator[str]:
    """python-docx's own `text` misses insertions, fields, content controls and boxes."""
    etree.strip_elements(root, *_UNSEEN)
    for paragraph in root.iter(_PARAGRAPH):
        runs = (run for run in paragraph.iter(_RUN) if next(run.iterancestors(_PARAGRAPH)) is paragraph)
        yield "".join(map(_text, runs)).replace("\xad", "")


def _text(run: Any) -> str:
    pieces = []
    for child in run:
        if child.tag == _TEXT:
            pieces.append(child.text or "")
        elif child.tag == _PROPERTIES:
            if any(mark.get(_VALUE) not in ("0", "false", "off") for mark in child.iterchildren(_VANISH)):
                return ""
        else:
            pieces.append(_SIGNS.get(child.tag, ""))
    return "".join(pieces)
