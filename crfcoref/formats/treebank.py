"""A treebank's tokens and trees, laid over the raw text that they were made from."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from crfcoref.arrays import starts_of
from crfcoref.document import Tokens
from crfcoref.errors import InputError
from crfcoref.formats.layout import locate
from crfcoref.formats.source import Source

log = logging.getLogger(__name__)

_LETTER = re.compile(r"[^\W_]")
_MARK = r"(?:[^\w\s]|_)"
_QUOTES = {"``": '"', "''": '"'}


def tokens_for(raw: Source, text: str) -> Tokens | None:
    """Return the tokens and trees of a text in a `raw` folder, if a `ptb` folder beside that has them."""
    path = _trees_path(raw.path.absolute())
    if path is None:
        return None
    from crfcoref.formats import ptb  # imports NLTK, which is slow

    (treebank,) = ptb.read(raw.companion(path))
    tokens = treebank.tokens
    assert tokens is not None and tokens.tags is not None and tokens.trees is not None
    bounds = tokens.sentence_bounds()
    placed = list(_placed([tokens.words[first:stop] for first, stop in bounds], text))
    lost = [first for (first, _), offsets in zip(bounds, placed, strict=True) if not offsets]
    if 2 * len(lost) > len(bounds):
        raise InputError(f"{locate(treebank, lost[0])}: this tree's words are not in {raw}")
    if lost:
        log.warning(
            "%s: left out %d tree(s) whose words are not in %s", locate(treebank, lost[0]), len(lost), raw
        )
    rows = [
        row
        for (first, _), offsets in zip(bounds, placed, strict=True)
        for row in range(first, first + len(offsets))
    ]
    starts, ends = np.array([pair for offsets in placed for pair in offsets], np.int64).reshape(-1, 2).T
    return replace(
        tokens,
        starts=starts,
        ends=ends,
        words=[tokens.words[row] for row in rows],
        tags=[tokens.tags[row] for row in rows],
        sentence_starts=starts_of(np.array([len(offsets) for offsets in placed if offsets], np.int64)),
        trees=[tree for tree, offsets in zip(tokens.trees, placed, strict=True) if offsets],
    )


def _trees_path(raw: Path) -> Path | None:
    candidates = (
        place.with_name(raw.name.removesuffix(".txt") + ending)
        for folder in raw.parents
        if folder.name == "raw"
        for place in (folder.with_name("ptb") / raw.relative_to(folder), folder.with_name("ptb") / raw.name)
        for ending in (".mrg", ".ptb")
    )
    return next(filter(Path.is_file, candidates), None)


def _placed(sentences: Sequence[list[str]], text: str) -> Iterator[list[tuple[int, int]]]:
    """Yield each sentence's offsets, or none if it is not in the text.

    Only letters and digits are compared, since a treebank respells quotes, dashes and slashes.
    """
    offsets = [letter.start() for letter in _LETTER.finditer(text)]
    letters, done, end = "".join(_LETTER.findall(text)), 0, 0
    for words in sentences:
        found = letters.find("".join(_LETTER.findall("".join(words))), done)
        if found < 0:
            yield []
            continue
        if found > done:
            end = max(offsets[found - 1] + 1, text.rfind("\n", 0, offsets[found]))
        done, spans = found, []
        for word in words:
            word = _QUOTES.get(word, word)
            own = [letter.start() for letter in _LETTER.finditer(word)]
            if own:
                start = offsets[done]
                while start > max(end, offsets[done] - own[0]) and not text[start - 1].isspace():
                    start -= 1
                done += len(own)
                end = _after_marks(text, offsets[done - 1] + 1, len(word) - own[-1] - 1)
            else:
                start = end
                while text[start : start + 1].isspace():
                    start += 1
                end = _after_marks(text, start, len(word))
            spans.append((start, end))
        yield spans


def _after_marks(text: str, start: int, most: int) -> int:
    """Return the end of at most `most` punctuation marks from `start`."""
    return start + len(re.findall(f"^{_MARK}*", text[start : start + most])[0])
