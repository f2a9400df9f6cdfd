"""What the encoder makes of a batch's tokens. It runs once, when a stage first asks."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Array, Bools, Ints, counts_before
from crfcoref.crf.table import lazy
from crfcoref.encoder.encoder import Encoder
from crfcoref.encoder.keeping import is_keeping, kept_or_new
from crfcoref.encoder.windows import Encoded, Window, spans_of_windows
from crfcoref.workload import WORKLOAD, time_left

log = logging.getLogger(__name__)

# All pairs' attention would take 70 kB a token. Most of it is close to 0, so the strongest is kept.
_PRONOUN_PARTNERS, _WORD_PARTNERS = 56, 12
_PRONOUN_REACH = 24
_NO_PAIR = np.iinfo(np.int64).max
_PIECES_TOGETHER = 400
_MOST_THREADS = 8
_BOOK = 100_000  # tokens; the later stages of so many need the encoder's memory
_SECONDS_BETWEEN_REPORTS = 30


class Text(NamedTuple):
    """Arrays over a batch's tokens, and each text's first token with a last entry past them all."""

    words: Sequence[str]
    ends: Ints
    """In characters."""
    spaced: Bools
    is_word: Bools
    is_pronoun: Bools
    document_bounds: Ints


class _Arrays(NamedTuple):
    vectors: Array
    keys: Ints
    attention: Array


class Encoding:
    def __init__(self, encoder: Encoder, text: Text) -> None:
        self.encoder, self._text = encoder, text
        self._quotas = np.where(text.is_pronoun, _PRONOUN_PARTNERS, _WORD_PARTNERS * text.is_word)

    def vectors(self, tokens: Ints) -> Array:
        return self._vectors[tokens]

    def attention(self, tokens: Ints, others: Ints) -> Array:
        """Return each head's attention from a token to the other, and back; 0 where it was not kept."""
        _, keys, attention = self._arrays
        wanted = self._keys(np.array([tokens, others]), np.array([others, tokens]))
        places = keys.searchsorted(wanted)
        ours, theirs = keys[places] == wanted
        values = np.zeros((len(tokens), *attention.shape[1:]), np.uint8)
        values[theirs] = attention[places[1][theirs], ::-1]
        values[ours] = attention[places[0][ours]]
        return values.reshape(len(values), attention[0].size)

    def ties(self, least: float) -> tuple[Ints, Ints]:
        """Return the tokens and partners between which some head has at least this attention."""
        _, keys, attention = self._arrays
        kept = keys.searchsorted(_NO_PAIR)
        strong = attention[:kept].max((1, 2), initial=0) >= 255 * least**0.5
        return np.divmod(keys[:kept][strong], len(self._quotas))

    def _keys(self, tokens: Ints, partners: Ints) -> Ints:
        return tokens * len(self._quotas) + partners

    @lazy
    def _vectors(self) -> Array:
        return (self._arrays if self.encoder.attending or is_keeping() else self._gathered(False)).vectors

    @lazy
    def _arrays(self) -> _Arrays:
        return self._gathered(True)

    def _gathered(self, attending: bool) -> _Arrays:
        from crfcoref.encoder.runner import release_runners, runner_of

        encode = partial(runner_of(self.encoder).encode, attending=attending)
        if is_keeping():
            encode = partial(kept_or_new, self.encoder, encode)
        arrays, done, room = None, 0, self._quotas.sum() * attending + 1
        for own, encoded in self._reported(_encoded(self._windows(), encode)):
            # Filled in place, since joining the windows' arrays would double a book's memory.
            arrays = arrays or _Arrays(
                np.empty((len(self._quotas), encoded.vectors.shape[1]), np.int8),
                np.full(room, _NO_PAIR),
                np.empty((room, *encoded.attention.shape[1:]), np.uint8),
            )
            pairs = slice(done, done := done + len(encoded.tokens))
            arrays.vectors[own], arrays.attention[pairs] = encoded.vectors, encoded.attention
            tokens = encoded.tokens + own.start
            arrays.keys[pairs] = self._keys(tokens, tokens + encoded.offsets)
        if len(self._quotas) > _BOOK:
            release_runners()
        assert arrays, "no stage runs on a batch without tokens"
        return arrays

    def _reported(self, windows: Iterator[tuple[slice, Encoded]]) -> Iterator[tuple[slice, Encoded]]:
        ends, reached = self._text.ends, 0
        start = reported = time.monotonic()
        for own, encoded in windows:
            before, reached, now = reached, int(ends[own.stop - 1]), time.monotonic()
            WORKLOAD.advance(reached - before)
            if now - reported > _SECONDS_BETWEEN_REPORTS:
                reported = now
                log.info(
                    "encoding %s tokens: %s", f"{len(ends):,}", time_left(own.stop, len(ends), now - start)
                )
            yield own, encoded

    def _windows(self) -> Iterator[tuple[slice, Window]]:
        from crfcoref.encoder.runner import runner_of

        text = self._text
        split = list(map(cache(runner_of(self.encoder).pieces), text.words, text.spaced.tolist()))
        sizes, pieces = np.fromiter(map(len, split), np.int64), np.fromiter(chain(*split), np.int64)
        bounds, reaches = counts_before(sizes), text.is_pronoun * _PRONOUN_REACH
        for first, stop in pairwise(text.document_bounds.tolist()):
            for read, own in spans_of_windows(bounds, first, stop, self.encoder.settings):
                ids, places = pieces[bounds[read.start] : bounds[read.stop]], np.arange(own.start, own.stop)
                yield own, Window(ids, sizes[read], self._quotas[read], reaches[read], places - read.start)


def _encoded(
    windows: Iterator[tuple[slice, Window]], encode: Callable[[Sequence[Window]], list[Encoded]]
) -> Iterator[tuple[slice, Encoded]]:
    """Encode the windows in order, on as many cores as the workers of --jobs leave free just then."""
    groups = _groups(windows)
    while taken := list(islice(groups, min(WORKLOAD.cores(), _MOST_THREADS))):
        owns, parts = zip(*taken, strict=True)
        if len(parts) == 1:
            results = [encode(parts[0])]
        else:
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(len(parts)) as threads:
                results = list(threads.map(encode, parts))
        yield from zip(chain(*owns), chain(*results), strict=True)


def _groups(windows: Iterator[tuple[slice, Window]]) -> Iterator[tuple[list[slice], list[Window]]]:
    """A whole window goes alone, and short documents together."""
    owns, group, size = [], [], 0
    for own, window in windows:
        owns.append(own)
        group.append(window)
        if (size := size + len(window.pieces)) >= _PIECES_TOGETHER:
            yield owns, group
            owns, group, size = [], [], 0
    if group:
        yield owns, group
