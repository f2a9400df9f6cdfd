"""A text's overlapping windows, and what is kept of the encoder's work on each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from crfcoref.arrays import Array, Floats, Ints, ranges, starts_of
from crfcoref.encoder.settings import Settings

_VECTOR_SCALE = 20  # an average value; the few dimensions that are over six times larger are clipped


class Window(NamedTuple):
    pieces: Ints
    sizes: Ints
    """Each token's number of pieces."""
    quotas: Ints
    """For each token, with how many partners its attention is kept. One with none is nobody's partner."""
    reaches: Ints
    """For each token, how far after it a partner may lie."""
    own: Ints
    """The tokens that this window answers for."""


class Encoded(NamedTuple):
    """A window's own tokens, and their pairs in order."""

    vectors: Array
    """int8, [token, dimension]"""
    tokens: Ints
    offsets: Ints
    """From each pair's token to its partner."""
    attention: Array
    """uint8, [pair, direction, head]: the square root of that from the token to the partner, and back."""


def spans_of_windows(
    bounds: Ints, first: int, stop: int, settings: Settings
) -> Iterator[tuple[slice, slice]]:
    """Yield the tokens that each window of a text reads, and those that it answers for.

    The text is the tokens `first..stop`, and `bounds` counts the pieces before each token.
    """
    done = first
    while done < stop:
        start = max(int(bounds.searchsorted(bounds[done] - settings.before)), first)
        end = min(int(bounds.searchsorted(bounds[start] + settings.window - 2, "right")) - 1, stop)
        own = stop if end == stop else int(bounds.searchsorted(bounds[end] - settings.after))
        yield slice(start, end), slice(done, own)
        done = own


def condense(window: Window, states: Floats, layers: Sequence[Floats]) -> Encoded:
    """`states` is [piece, dimension] and each layer's attention [head, from, to], with the two marks."""
    firsts, sizes = starts_of(window.sizes) + 1, window.sizes
    vectors = np.add.reduceat(states[:-1], firsts)[window.own]
    vectors *= _VECTOR_SCALE / (np.abs(vectors).mean(1, keepdims=True) + 1e-9)
    vectors = np.rint(vectors).clip(-127, 127).astype(np.int8)
    if not layers:
        return Encoded(vectors, firsts[:0], firsts[:0], np.zeros((0, 2, 0), np.uint8))
    tokens, partners = _strongest_pairs(window, firsts, layers)
    # Every piece of a token with every piece of its partner.
    counts = sizes[tokens] * sizes[partners]
    pair, cell = ranges(0 * counts, counts)
    ours, theirs = np.divmod(cell, sizes[partners][pair]) + firsts[np.stack([tokens, partners])][:, pair]
    cells = np.stack([ours * len(states) + theirs, theirs * len(states) + ours])
    taken = np.concatenate([layer.reshape(len(layer), -1).take(cells, 1) for layer in layers])
    sums = np.add.reduceat(taken, starts_of(counts), 2) / sizes[np.stack([tokens, partners])].astype("f4")
    return Encoded(
        vectors,
        tokens - window.own[0],
        partners - tokens,
        np.ascontiguousarray(np.rint(np.sqrt(sums) * 255).astype(np.uint8).T),
    )


def _strongest_pairs(window: Window, firsts: Ints, layers: Sequence[Floats]) -> tuple[Ints, Ints]:
    """Pair each own token with its quota of those to which any head ties it most."""
    strongest = np.max([layer.max(0) for layer in layers], 0)[:-1, :-1]
    strongest = np.maximum.reduceat(np.maximum(strongest, strongest.T), firsts)[window.own]
    strongest = np.maximum.reduceat(strongest, firsts, 1)
    offsets = np.arange(len(firsts)) - window.own[:, None]
    eligible = (offsets != 0) & (offsets <= window.reaches[window.own, None]) & (window.quotas > 0)
    strongest *= eligible
    last_place = np.clip(window.quotas[window.own], 1, len(firsts))
    least = np.sort(strongest, 1)[np.arange(len(offsets)), -last_place]
    chosen = eligible & (strongest >= least[:, None])
    tokens, partners = (chosen & (chosen.cumsum(1) <= window.quotas[window.own, None])).nonzero()
    return window.own[tokens], partners
