"""The stretches of a Markdown text that are not prose: hidden from the tokenizer, and never rewritten."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from crfcoref.document import Offsets, Replacement

HIDDEN = "\x00"
"""Stands for a character of markup. No token holds it."""

_SAMPLE = 2000
_FENCE = re.compile(r"^[ \t>]*(?:(?:[-*+]|\d{1,9}[.)]) +)?(`{3,}(?!`|.*`)|~{3,}(?!~))(.*)", re.MULTILINE)
_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n[\w-]+:.*?\n(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)", re.DOTALL)
_PARAGRAPH = re.compile(r"(?:^[^\S\n]*\S.*\n?)+", re.MULTILINE)
_INDENTED = re.compile(r"(?:(?: {4}| {0,3}\t).*\n?)+")
_LIST_ITEM = re.compile(r"^[ \t]*(?:[-*+]|\d{1,9}[.)]) +", re.MULTILINE)
_CODE_SIGN = re.compile(r"[={}<>\\|]|[#$](?!\d)|\w\((?!s\))|^[ \t]{0,40}//", re.MULTILINE)
_OPENS_SENTENCE = re.compile(r"""[-—–"'“‘«(_*.…\d\s]*([^\W\d_])""")
_ENDS_SENTENCE = re.compile(r"""[.!?…]["'”’»)_*]*(?:\s|\Z)|[。！？]|\b(?:[^\W\d_]{1,30},? ){5}""")
_MARKDOWN = re.compile(r"^#{1,6} \w|^```|\]\(", re.MULTILINE)
_QUOTE_MARKERS = re.compile(r"^[ \t]*>[> \t]*", re.MULTILINE)
# Encoded files: a data URI, one long run, or the lines of an e-mail's attachment.
_BLOB = re.compile(
    r"""data:[\w/+.;=-]{0,99},[^\s)"'>]{200,}|(?<![A-Za-z0-9+/=])"""
    r"(?:[A-Za-z0-9+/=]{1000,}|(?:[A-Za-z0-9+/]{60,76}\r?\n){8,}[A-Za-z0-9+/=]{60,76})"
)
_LONG_RUN = re.compile(r" [^ ]{200}")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_BACKTICKS = re.compile(r"`(?<!\w`(?=\w))`*")  # not the apostrophe of "didn`t"
_DEFINITION = re.compile(r"^ {0,3}\[(?!\^)([^\[\]\n]+)\]:[ \t]*\S+(?:[ \t]+[\"'(].*)?[ \t\r]*$", re.MULTILINE)
_LABEL = re.compile(r"\[([^\[\]\n]+)\](?!\()")
_TARGET = re.compile(r"\]\((?:[^()\n]|\([^()\n]*\))*\)|\]\[[^\[\]\n]*\]")
_LINK = re.compile(r"(!?\[)([^\[\]]{0,500})(\]\((?:[^()\n]|\([^()\n]{0,500}\)){0,2000}\))")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3})([^\s*](?:[^*]{0,500}[^\s*])?)(\1)(?![\w*])")
_STRUCK = re.compile(r"(?<![\w~])(~~)([^\s~](?:[^~]{0,500}[^\s~])?)(~~)(?![\w~])")
_STYLE = re.compile(r"</?(?:[biua]|em|strong|span|mark|cite|small)(?: [\w-]+=[^<>]{0,500})?>")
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
    """Return the text with HIDDEN in place of fenced code, encoded files, and the marks of quotations, links,
    emphasis and colour.

    Indented code stays, as it may be verse or a letter.
    """
    text, blobs = _without_blobs(text)
    text = blanked(text, list(_fenced(text)), HIDDEN)
    for sign, pattern in (("\x1b", _COLOUR), ("<", _STYLE), (">", _QUOTE_MARKERS)):
        if sign in text:
            text = pattern.sub(lambda match: HIDDEN * len(match[0]), text)
    for sign, pattern in (("](", _LINK), ("*", _EMPHASIS), ("~~", _STRUCK)):
        if sign in text:
            text = pattern.sub(lambda match: HIDDEN * len(match[1]) + match[2] + HIDDEN * len(match[3]), text)
    cuts = [0, *(place for place, _ in blobs)]
    pieces = [text[start:place] + HIDDEN * size for start, (place, size) in zip(cuts, blobs, strict=False)]
    return "".join([*pieces, text[cuts[-1] :]])


def verbatim_spans(text: str) -> list[Offsets]:
    """Return the code blocks, inline code, link targets, URLs and HTML tags, in order and merged.

    Any text may be given: prose has none. The time is linear in its length.
    """
    text, blobs = _without_blobs(text)
    blocks = _merged([*_fenced(text), *_indented(text)])
    if (front := _FRONT_MATTER.match(text)) and not _is_prose(front[0][3:]):
        blocks = _merged([front.span(), *blocks])
    rest = blanked(text, blocks)
    code = list(inline_code(rest))
    rest = blanked(rest, code)
    spans = _merged([*blocks, *code, *_links(rest), *_html(rest)])
    places, shifts = [place for place, _ in blobs], [0, *accumulate(size for _, size in blobs)]
    return [(a + shifts[bisect_right(places, a)], b + shifts[bisect_right(places, b)]) for a, b in spans]


def _without_blobs(text: str) -> tuple[str, list[tuple[int, int]]]:
    """Cut each encoded file down to one HIDDEN. Return also where the rest was, and its length."""
    if not _LONG_RUN.search(f" {text}"):
        return text, []
    pieces, blobs, position, length = [], [], 0, 0
    for blob in _BLOB.finditer(text):
        pieces.append(text[position : blob.start()] + HIDDEN)
        position, length = blob.end(), length + len(pieces[-1])
        blobs.append((length, blob.end() - blob.start() - 1))
    return "".join([*pieces, text[position:]]), blobs


def _is_prose(block: str) -> bool:
    """Whether a block that Markdown takes for code reads as sentences."""
    opening = _OPENS_SENTENCE.match(block)
    if not opening or opening[1].islower() or not _ENDS_SENTENCE.search(block):
        return False
    return 40 * len(_CODE_SIGN.findall(block)) < len(block.split())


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
    """A row of tildes is more often a scene break than a fence, unless it names a language or holds code."""
    opening = None
    for fence in _FENCE.finditer(text) if "```" in text or "~~~" in text else ():
        if opening is None or (opening[1][0] == "~" and _parts_scenes(opening, fence.start())):
            opening = fence
        elif fence[1].startswith(opening[1]) and not fence[2].strip():
            yield opening.start(), fence.end()
            opening = None
    if opening and opening[1][0] == "`":
        yield opening.start(), len(text)


def _parts_scenes(row: re.Match[str], stop: int) -> bool:
    following = row.string[row.end() : min(stop, row.end() + _SAMPLE)]
    return "~" in row[2] or (not row[2].strip().islower() and _is_prose(following))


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
    is_plain = indents_its_prose or not _MARKDOWN.search(text)
    for start, end in blocks:
        unsigned = indents_its_prose and not _CODE_SIGN.search(text, start, end)
        if not (unsigned or (is_plain and _is_prose(text[start:end]))):
            yield start, end


def inline_code(text: str) -> Iterator[Offsets]:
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
