"""The stretches of a Markdown text that are not prose: hidden from the tokenizer, and never rewritten."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator

from crfcoref.document import Replacement

Offsets = tuple[int, int]
HIDDEN = "\x00"
"""Stands for a character of markup. No token holds it."""

_FENCE = re.compile(r"^[ \t>]*(?:(?:[-*+]|\d{1,9}[.)]) +)?(`{3,}(?!`|.*`)|~{3,}(?!~))(.*)", re.MULTILINE)
_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n[\w-]+:.*?\n(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)", re.DOTALL)
_PARAGRAPH = re.compile(r"(?:^[^\S\n]*\S.*\n?)+", re.MULTILINE)
_INDENTED = re.compile(r"(?:(?: {4}| {0,3}\t).*\n?)+")
_LIST_ITEM = re.compile(r"^[ \t]*(?:[-*+]|\d{1,9}[.)]) +", re.MULTILINE)
_CODE_SIGN = re.compile(r"[={}<>#$\\|]|\w\(")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_BACKTICKS = re.compile(r"`+")
_DEFINITION = re.compile(r"^ {0,3}\[(?!\^)([^\[\]\n]+)\]:[ \t]*\S+(?:[ \t]+[\"'(].*)?[ \t\r]*$", re.MULTILINE)
_LABEL = re.compile(r"\[([^\[\]\n]+)\](?!\()")
_TARGET = re.compile(r"\]\((?:[^()\n]|\([^()\n]*\))*\)|\]\[[^\[\]\n]*\]")
_LINK = re.compile(r"(!?\[)([^\[\]]{0,500})(\]\((?:[^()\n]|\([^()\n]{0,500}\)){0,2000}\))")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3})([^\s*](?:[^*]{0,500}[^\s*])?)(\1)(?![\w*])")
_ITALICS = re.compile(r"\b_+|(?<!_)_+\b")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,40}m")
_URL = re.compile(r"(?:://|www\.)[^\s<>]+")
_TAG = re.compile(r"</?[A-Za-z][\w-]*(?:\s+[\w-]+=[^<>]*|\s*/?|[:@][^\s<>]*)>")
_ELEMENT_EDGE = re.compile(r"<(/?)(?:pre|code|script|style)\b|(-->)|<!--")


def in_prose(replacements: list[Replacement], text: str) -> list[Replacement]:
    """Return the replacements that touch no verbatim span."""
    if not replacements or not (spans := verbatim_spans(text)):
        return replacements
    starts, ends = [*(start for start, _ in spans), len(text)], [end for _, end in spans]
    return [item for item in replacements if item.end <= starts[bisect_right(ends, item.start)]]


def prose(text: str) -> str:
    """Return the text with HIDDEN in place of fenced code, colour codes, and the marks of links and emphasis.

    Indented code stays, as it may be verse or a letter.
    """
    text = blanked(text, list(_fenced(text)), HIDDEN)
    text = _COLOUR.sub(lambda match: HIDDEN * len(match[0]), text)
    for sign, pattern in (("](", _LINK), ("*", _EMPHASIS)):
        if sign in text:
            text = pattern.sub(lambda match: HIDDEN * len(match[1]) + match[2] + HIDDEN * len(match[3]), text)
    return text


def quoted(text: str, start: int, end: int) -> str:
    """Return a phrase of `prose` on one line, without emphasis, and in backticks if it is code."""
    if start and text[start - 1] == text[end : end + 1] == "`":
        return text[start - 1 : end + 1]
    return " ".join(_ITALICS.sub("", text[start:end].replace(HIDDEN, "")).split())


def verbatim_spans(text: str) -> list[Offsets]:
    """Return the code blocks, inline code, link targets, URLs and HTML tags, in order and merged.

    Any text may be given: prose has none. The time is linear in its length.
    """
    blocks = _merged([*_fenced(text), *_indented(text)])
    if front := _FRONT_MATTER.match(text):
        blocks = _merged([front.span(), *blocks])
    rest = blanked(text, blocks)
    code = list(_inline_code(rest))
    rest = blanked(rest, code)
    return _merged([*blocks, *code, *_links(rest), *_html(rest)])


def blanked(text: str, spans: list[Offsets], filler: str = " ") -> str:
    """Return the text with a filler in place of some spans, which are in order and do not overlap."""
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], filler * (end - start)]
        position = end
    return "".join([*pieces, text[position:]])


def _merged(spans: list[Offsets]) -> list[Offsets]:
    merged: list[Offsets] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _fenced(text: str) -> Iterator[Offsets]:
    opening = None
    for fence in _FENCE.finditer(text) if "```" in text or "~~~" in text else ():
        if opening is None:
            opening = fence
        elif fence[1].startswith(opening[1]) and not fence[2].strip():
            yield opening.start(), fence.end()
            opening = None
    # A lone row of tildes is more often a scene break than code that was cut off.
    if opening and opening[1][0] == "`":
        yield opening.start(), len(text)


def _indented(text: str) -> Iterator[Offsets]:
    """Yield the indented blocks, but for the further paragraphs of list items, and for indented prose."""
    if "    " not in text and "\t" not in text:
        return
    paragraphs = [match.span() for match in _PARAGRAPH.finditer(text)]
    blocks, margin = [], 0
    for start, end in paragraphs:
        paragraph = text[start:end].expandtabs(4)
        indent = len(paragraph) - len(paragraph.lstrip(" "))
        if indent >= margin + 4 and (block := _INDENTED.match(text, start, end)):
            blocks.append(block.span())
        elif items := _LIST_ITEM.findall(paragraph):
            margin = len(items[-1])
        elif indent < 2:
            margin = 0
    indents_its_prose = 2 * len(blocks) > len(paragraphs)
    yield from (block for block in blocks if not indents_its_prose or _CODE_SIGN.search(text, *block))


def _inline_code(text: str) -> Iterator[Offsets]:
    """Pair each run of backticks with the paragraph's next run of the same length."""
    runs = [match.span() for match in _BACKTICKS.finditer(text)] if "`" in text else []
    partners: list[int | None] = [None] * len(runs)
    waiting: dict[int, int] = {}
    for index, (start, end) in enumerate(runs):
        if index and _BLANK_LINE.search(text, runs[index - 1][1], start):
            waiting.clear()
        # Old typescripts open `speech' with a backtick, which cannot close code.
        opens_word = text[end : end + 1].isalnum() and not text[start - 1 : start].strip(" \t\r\n(-")
        if end - start in waiting and not opens_word:
            partners[waiting[end - start]] = index
        waiting[end - start] = index
    position = 0
    for (start, _), partner in zip(runs, partners, strict=True):
        if partner is not None and start >= position:
            position = runs[partner][1]
            yield start, position


def _links(text: str) -> Iterator[Offsets]:
    if "://" in text or "www." in text:
        targetless = _TARGET.sub(lambda match: " " * len(match[0]), text)
        yield from (match.span() for match in _URL.finditer(targetless))
    yield from ((match.start() + 1, match.end()) for match in _TARGET.finditer(text))
    if "]:" in text:
        definitions = list(_DEFINITION.finditer(text))
        yield from (match.span() for match in definitions)
        # In "[her page]" with no target of its own, the words are the target.
        labels = {match[1].lower() for match in definitions}
        yield from (match.span() for match in _LABEL.finditer(text) if match[1].lower() in labels)


def _html(text: str) -> Iterator[Offsets]:
    if "<" not in text:
        return
    yield from (match.span() for match in _TAG.finditer(text))
    start = None
    for edge in _ELEMENT_EDGE.finditer(text):
        if not (edge[1] or edge[2]):
            start = edge.start() if start is None else start
        elif start is not None:
            yield start, edge.end()
            start = None
