"""Finds many 64-bit keys at once, through a perfect hash.

Tagging time goes mostly to cache misses, and this costs one a key. Some of a key's bits choose a
bucket. The bucket's multiplier, found by trial, sends each of its keys to a slot of its own. A slot
holds the key's low bits and its place.
"""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Array, Ints
from crfcoref.errors import TrainingError

_PLACE_BITS = np.uint64(25)
_MOST_KEYS = 1 << int(_PLACE_BITS)


class KeyIndex:
    """Distinct keys whose bits are evenly spread."""

    def __init__(self, keys: Ints, multipliers: Array | None = None) -> None:
        """`multipliers` are those of an earlier index of the same keys, which saves finding them again."""
        if len(keys) >= _MOST_KEYS:
            raise TrainingError(f"the templates give more than {_MOST_KEYS:,} features. Use fewer.")
        self.keys = keys
        slot_bits = (len(keys) * 3 // 2 + 8).bit_length()
        self._shift = np.uint64(64 - slot_bits)
        self._bucket_mask = (1 << max(len(keys).bit_length() - 1, 0)) - 1
        self.multipliers = self._search(1 << slot_bits) if multipliers is None else multipliers
        self._entries = np.zeros(1 << slot_bits, np.uint64)
        places = np.arange(1, len(keys) + 1, dtype=np.uint64)
        self._entries[self._slots(keys, self.multipliers)] = keys.view(np.uint64) << _PLACE_BITS | places

    def _buckets(self, keys: Ints) -> Ints:
        buckets = keys >> 20
        buckets &= self._bucket_mask
        return buckets

    def _slots(self, keys: Ints, multipliers: Array) -> Ints:
        slots = keys.view(np.uint64) * multipliers.take(self._buckets(keys), mode="clip")
        slots >>= self._shift
        return slots.view(np.int64)

    def _search(self, slot_count: int) -> Array:
        """Place the fullest buckets first, while there is still room for them."""
        buckets = self._buckets(self.keys)
        multipliers = np.ones(self._bucket_mask + 1, np.uint16)
        sizes = np.bincount(buckets)[buckets]
        taken, claims = np.zeros(slot_count, bool), np.zeros(slot_count, np.int32)
        random = np.random.RandomState(0)  # the generator whose stream numpy promises to keep
        for size in np.unique(sizes)[::-1]:
            waiting = (sizes == size).nonzero()[0]
            waiting = waiting[buckets[waiting].argsort(kind="stable")].reshape(-1, size)  # [bucket, key]
            while len(waiting):
                multipliers[buckets[waiting[:, 0]]] = random.randint(1 << 15, size=len(waiting)) * 2 + 1
                slots = self._slots(self.keys[waiting], multipliers)
                claims[slots] = waiting
                placed = ((claims[slots] == waiting) & ~taken[slots]).all(1)
                taken[slots[placed]] = True
                waiting = waiting[~placed]
        return multipliers

    def find(self, wanted: Ints) -> Ints:
        """Return each key's place counted from 1, or 0 for a key that is not here."""
        places = self._entries.take(self._slots(wanted, self.multipliers), mode="clip")
        places ^= wanted.view(np.uint64) << _PLACE_BITS
        places *= places < _MOST_KEYS
        return places.view(np.int64)
