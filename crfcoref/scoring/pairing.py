"""Which response document answers which key document, and its annotations at the key's offsets."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from crfcoref.arrays import Ints, counts_before
from crfcoref.document import Document, Mention, Span, Tokens
from crfcoref.errors import InputError
from crfcoref.formats import locate, read
from crfcoref.formats.grid import Grid
from crfcoref.formats.layout import is_named_after_file
from crfcoref.scoring.responses import read_response

log = logging.getLogger(__name__)

Corpus = str | Path | Document | Iterable[Document]
Move = Callable[[Span], tuple[int, int]]
S = TypeVar("S", bound=Span)


def documents_of(corpus: Corpus) -> list[Document]:
    if isinstance(corpus, str | Path):
        return list(read(corpus))
    return [corpus] if isinstance(corpus, Document) else list(corpus)


def pair_documents(
    key: Corpus, response: Corpus, *, ignore_words: bool = False
) -> list[tuple[Document, Document]]:
    """Pair documents by id, in the key's order. Each response comes back with the key's text."""
    keys = documents_of(key)
    if not keys:
        raise InputError("the key has no documents")
    is_path = isinstance(response, str | Path)
    responses = read_response(Path(str(response)), keys) if is_path else documents_of(response)
    nameless = not any(document.id for document in keys) or not any(document.id for document in responses)
    lone = len(keys) == 1 and any(map(is_named_after_file, [*keys, *responses]))
    if len(keys) != len(responses) or not (nameless or lone):
        responses = _in_order_of(keys, responses)
    return [(one, _on_key_text(one, other, ignore_words)) for one, other in zip(keys, responses, strict=True)]


def _by_id(documents: list[Document]) -> dict[str, Document]:
    found: dict[str, Document] = {}
    for document in documents:
        if document.id in found:
            raise InputError(
                f'{locate(document)}: the id "{document.id}" was already used at {locate(found[document.id])}'
            )
        found[document.id] = document
    return found


def _in_order_of(keys: list[Document], responses: list[Document]) -> list[Document]:
    key_ids, unused = _by_id(keys), _by_id(responses)
    ordered = []
    for id, key in key_ids.items():
        # The neural resolvers add "_0" for a first part, and a text file's id keeps its ending.
        spellings = (id, id + "_0", id.removesuffix("_0"), id + ".txt")
        found = next(
            (name for name in spellings if name in unused and (name == id or name not in key_ids)), None
        )
        if found is None:
            raise InputError(f'{locate(key)}: the response has no document "{id}"')
        ordered.append(unused.pop(found))
    for id, extra in unused.items():
        raise InputError(f'{locate(extra)}: the key has no document "{id}"')
    return ordered


def _on_key_text(key: Document, response: Document, ignore_words: bool) -> Document:
    if key.text == response.text:
        return response
    both = key.tokens is not None and response.tokens is not None
    if both and _tokens(key).words == _tokens(response).words:
        return _moved(response, key, _by_token(key, response))
    if "".join(key.text.split()) == "".join(response.text.split()):
        return _moved(response, key, _by_character(key, response))
    if not both:
        raise _text_difference(key, response)
    _check_words(key, response, ignore_words)
    return _moved(response, key, _by_token(key, response))


def _tokens(document: Document) -> Tokens:
    return Grid(document).tokens


def _check_words(key: Document, response: Document, ignore_words: bool) -> None:
    """Refuse words that differ, unless the tokens plainly still stand in the same places."""
    grid, other = Grid(key), _tokens(response)
    ours, theirs = grid.tokens.words, other.words
    if len(ours) == len(theirs) and (ignore_words or {"_"} in (set(ours), set(theirs))):
        return
    differing = [at for at, (one, two) in enumerate(zip(ours, theirs, strict=False)) if one != two]
    at = differing[0] if differing else min(len(ours), len(theirs))
    expected, found = (f'"{words[at]}"' if at < len(words) else "no more words" for words in (ours, theirs))
    message = (
        f"{locate(response, at)}: the response has {found} where the key has {expected} ({locate(key, at)})"
    )
    if len(ours) != len(theirs):
        raise InputError(message)
    changed = counts_before(np.isin(np.arange(len(ours)), differing))
    runs = [run for cluster in grid.clusters(key.chains) for run in cluster]
    mentions_intact = runs and all(changed[first] == changed[last + 1] for first, last in runs)
    if not (
        mentions_intact
        and 2 * len(differing) < len(ours)
        and grid.tokens.sentence_bounds() == other.sentence_bounds()
    ):
        raise InputError(f"{message}. If only the spelling differs, use --ignore-words.")
    log.warning(
        "%s. %d word(s) differ, none in a key mention, so tokens are paired by position.",
        message,
        len(differing),
    )


def _text_difference(key: Document, response: Document) -> InputError:
    ours, theirs = ("".join(document.text.split()) for document in (key, response))
    same = next(
        (at for at, pair in enumerate(zip(ours, theirs, strict=False)) if pair[0] != pair[1]),
        min(len(ours), len(theirs)),
    )

    def describe(document: Document) -> tuple[str, str]:
        offset = int(np.append(_ink(document.text), len(document.text))[same])
        token = None if document.tokens is None else int(document.tokens.ends.searchsorted(offset, "right"))
        words = " ".join(document.text[offset : offset + 30].split())
        return locate(document, token), f'"{words}"' if words else "no more text"

    (key_place, expected), (place, found) = describe(key), describe(response)
    return InputError(f"{place}: the response has {found} where the key has {expected} ({key_place})")


def _ink(text: str) -> Ints:
    """Return the offsets of the characters that are not spaces."""
    return np.logical_not(np.fromiter(map(str.isspace, text), bool, len(text))).nonzero()[0]


def _by_token(key: Document, response: Document) -> Move:
    ours, theirs = Grid(key), Grid(response)

    def move(span: Span) -> tuple[int, int]:
        if run := theirs.run(span):
            return ours.starts[run[0]], ours.ends[run[1]]
        before = int(theirs.tokens.ends.searchsorted(span.start, "right"))
        return (ours.ends[before - 1],) * 2 if before else (0, 0)

    return move


def _by_character(key: Document, response: Document) -> Move:
    ours, theirs = _ink(key.text).tolist(), _ink(response.text)

    def move(span: Span) -> tuple[int, int]:
        first, stop = theirs.searchsorted([span.start, span.end]).tolist()
        end = ours[stop - 1] + 1 if stop else 0
        return ours[first] if first < stop else end, end

    return move


def _moved(response: Document, key: Document, move: Move) -> Document:
    """Return the annotations that are scored, moved onto the key's text."""

    def span(item: S) -> S:
        start, end = move(item)
        return replace(item, start=start, end=end, text=key.text[start:end])

    def spans(items: Iterable[S]) -> list[S]:
        return [span(item) for item in items]

    def mention(item: Mention) -> Mention:
        return replace(span(item), head=item.head and span(item.head), parts=tuple(spans(item.parts)))

    return replace(
        response,
        text=key.text,
        tokens=key.tokens if same_sentences(key, response) else None,
        chains=[replace(chain, mentions=list(map(mention, chain.mentions))) for chain in response.chains],
        entities=spans(response.entities),
        quotations=spans(response.quotations),
        relations=[
            replace(item, connective=spans(item.connective), arg1=spans(item.arg1), arg2=spans(item.arg2))
            for item in response.relations
        ],
        pronouns=[],
        replacements=[],
    )


def same_sentences(key: Document, response: Document) -> bool:
    """Tell whether both have tokens, as many in each sentence."""
    ours, theirs = key.tokens, response.tokens
    return ours is not None and theirs is not None and ours.sentence_bounds() == theirs.sentence_bounds()
