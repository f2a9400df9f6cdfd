"""The prose of a web page: what a reader sees, without the site's own header, menus and footer."""

from __future__ import annotations

import codecs
import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from lxml import etree

from crfcoref.document import Document
from crfcoref.formats.prose.paragraphs import document_of
from crfcoref.formats.source import ReadOptions, Source

log = logging.getLogger(__name__)


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_BLOCKS = _names(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure "
    "footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table td th tr ul"
)
_UNSEEN = _names(
    "audio button canvas datalist dialog iframe nav noframes noscript object rp rt script select style "
    "svg template textarea title video annotation"
)
_AROUND = _names("aside footer header")
"""These belong to the site, unless they stand within the content."""
_CONTENT = _names("article main section")
_SITE_ROLES = _names("banner contentinfo navigation search")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_CHARSET = re.compile(rb"""<(?:meta[^<>]*charset|\?xml[^<>]*encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "utf-16": "utf-8",
}
"""What browsers take these names to mean."""
_SPACE = re.compile(r"[ \t\r\n\f]+")
_BREAK = re.compile(r" *\n *")
_HEAD_BYTES = 4096


def read(source: Source) -> Iterator[Document]:
    data = source.data()
    if source.options.encoding == ReadOptions().encoding:
        source = replace(source, options=replace(source.options, encoding=_declared_encoding(data)))
    parser = etree.HTMLParser(target=_Prose(), encoding="utf-8", huge_tree=True, no_network=True)
    page = source.decoded(data).encode()
    document = document_of(etree.fromstring(page, parser) if page.strip() else (), source)
    if not document.text:
        log.warning("%s: the page has no prose. If a script fills it in, save it from a browser.", source)
    yield document


def _declared_encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if not data.startswith(codecs.BOM_UTF8) and (declared := _CHARSET.search(data, 0, _HEAD_BYTES)):
        with suppress(LookupError):
            name = codecs.lookup(declared[1].decode()).name
            return _SUPERSETS.get(name, name)
    return "utf-8"


class _Setting(NamedTuple):
    hidden: bool = False
    in_content: bool = False
    preformatted: bool = False


class _Prose:
    """Takes the parser's events. With no tree built, no page is too deep."""

    def __init__(self) -> None:
        self._settings = [_Setting()]
        self._paragraphs: list[str] = []
        self._pieces: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        outer, role = self._settings[-1], attributes.get("role")
        hidden = (
            outer.hidden
            or tag in _UNSEEN
            or (tag in _AROUND and not outer.in_content)
            or role in _SITE_ROLES
            # LibreOffice writes a running head so.
            or (tag == "div" and attributes.get("title") in _AROUND)
            # A page that a script reveals hides its whole body.
            or (tag not in ("html", "body") and _is_hidden(attributes))
        )
        if tag in _BLOCKS and not hidden:
            self._end_paragraph()
        elif tag == "br" and not hidden:
            self._pieces.append("\n")
        in_content = outer.in_content or tag in _CONTENT or role == "main"
        self._settings.append(_Setting(hidden, in_content, outer.preformatted or tag == "pre"))

    def end(self, tag: str) -> None:
        if tag in _BLOCKS and not self._settings[-1].hidden:
            self._end_paragraph()
        self._settings.pop()

    def data(self, text: str) -> None:
        setting = self._settings[-1]
        if not setting.hidden:
            self._pieces.append(text if setting.preformatted else _SPACE.sub(" ", text))

    def close(self) -> list[str]:
        self._end_paragraph()
        return self._paragraphs

    def _end_paragraph(self) -> None:
        text = "".join(self._pieces).replace("\xad", "")
        if not self._settings[-1].preformatted:
            text = _BREAK.sub("\n", re.sub("  +", " ", text))
        self._paragraphs.append(text)
        self._pieces = []


def _is_hidden(attributes: Mapping[str, str]) -> bool:
    return attributes.get("hidden") not in (None, "until-found") or bool(
        _HIDING_STYLE.search(attributes.get("style", ""))
    )
