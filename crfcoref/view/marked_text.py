"""A text in HTML, with an element for each mark. Marks may nest and cross."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from itertools import pairwise
from typing import NamedTuple

# A browser lays out only the blocks that are on the screen, which keeps a novel quick.
_BLOCK = re.compile(r".{1500}[^\n]{0,20000}\S{0,100}\s?", re.DOTALL)
_NOT_IN_HTML = re.compile("[\x00\ud800-\udfff]")


class Mark(NamedTuple):
    start: int
    end: int
    attributes: str


def escaped(text: str) -> str:
    """Return HTML that has a character for each of the text's, so that a script can count offsets."""
    return _NOT_IN_HTML.sub("\ufffd", escape(text)).replace("\r", "&#13;")


def marked_text(
    text: str,
    marks: Iterable[Mark],
    role_changes: Mapping[int, set[str]] | None = None,
    passage: tuple[int, int] | None = None,
) -> str:
    """A mark that crosses another's end is cut in two. Text in a role gets it in `data-roles`."""
    (start, stop), role_changes = passage or (0, len(text)), role_changes or {}
    opening, empty = defaultdict(list), defaultdict(list)
    for mark in sorted(marks, key=lambda mark: -mark.end):
        if mark.start == mark.end and start <= mark.start < stop:
            empty[mark.start].append(f"<span {mark.attributes}></span>")
        elif mark.start < stop and mark.end > start:
            opening[max(mark.start, start)].append(mark)
    breaks = set(_block_starts(text, start, stop))
    ends = (mark.end for marks in opening.values() for mark in marks if mark.end < stop)
    pieces, roles = ["<div>"], set[str]()
    stack: list[Mark] = []
    for at, following in pairwise(sorted({start, stop, *opening, *empty, *ends, *role_changes, *breaks})):
        depth = 0 if at in breaks else next((n for n, item in enumerate(stack) if item.end == at), len(stack))
        cut = [mark for mark in stack[depth:] if mark.end > at]
        pieces += ["</span>" * (len(stack) - depth), "</div><div>" * (at in breaks), *empty.get(at, ())]
        stack[depth:] = cut + opening.get(at, [])
        pieces += [f"<span {mark.attributes}>" for mark in stack[depth:]]
        roles ^= role_changes.get(at, set())
        words = escaped(text[at:following])
        pieces.append(f'<span data-roles="{" ".join(sorted(roles))}">{words}</span>' if roles else words)
    return "".join([*pieces, "</span>" * len(stack), "</div>"])


def _block_starts(text: str, start: int, stop: int) -> Iterator[int]:
    while (block := _BLOCK.match(text, start, stop)) and block.end() < stop:
        start = block.end()
        yield start
