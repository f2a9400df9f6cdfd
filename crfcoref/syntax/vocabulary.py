"""A batch's distinct words. Whatever depends on spelling alone is worked out once for each."""

from __future__ import annotations

import re
import struct
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from itertools import count

import numpy as np

from crfcoref.arrays import Bools, Ints
from crfcoref.crf.labels import Labels, code, codes_of_names
from crfcoref.crf.table import lazy
from crfcoref.model import Model

SPELLINGS = (
    "word",
    "lower",
    "shape",
    "casing",
    "prefix1",
    "prefix3",
    "suffix1",
    "suffix2",
    "suffix3",
    "suffix4",
)
CASINGS = ("lower", "capital", "upper", "digit", "symbol", "caseless")

_PACK = struct.Struct(f"{len(SPELLINGS)}q").pack
_TYPOGRAPHY = str.maketrans({"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "…": "...", "\xad": ""})
_ESCAPES = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "--": "—", "---": "—"}
_SHAPES = bytes.maketrans(
    b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", b"x" * 26 + b"X" * 26 + b"d" * 10
)
_REPEATS = re.compile("(?<=xx)x+|(?<=XX)X+|(?<=dd)d+")
_LONGEST_WORD = 64


def normalised(word: str) -> str:
    """Return one spelling for a word's typographic variants."""
    if not word.isascii():
        word = unicodedata.normalize("NFC", word).translate(_TYPOGRAPHY)
    return _ESCAPES.get(word, word)


def _casing(word: str) -> str:
    if word.islower():
        return "lower"
    if word[:1].isupper():
        return "upper" if len(word) > 1 and word.isupper() else "capital"
    if word[:1].isdigit():
        return "digit"
    return "caseless" if word[:1].isalpha() else "symbol"


@lru_cache(maxsize=1 << 16)
def _spell(raw: str) -> tuple[str, bytes]:
    """Return a word in lower case, and its packed values for SPELLINGS."""
    word = normalised(raw)
    lower = word.lower()
    shape = unicodedata.normalize("NFD", word).encode("ascii", "ignore").translate(_SHAPES).decode()
    return lower, _PACK(
        code(word),
        code(lower),
        code(_REPEATS.sub("", shape)),
        CASINGS.index(_casing(word)),
        code(word[:1]),
        code(lower[:3]),
        code(lower[-1:]),
        code(lower[-2:]),
        code(lower[-3:]),
        code(lower[-4:]),
    )


class Vocabulary:
    def __init__(self, words: list[str], model: Model) -> None:
        self.model, self.language, self.lexicon = model, model.language, model.lexicon
        self.tokens = words
        entries = dict(zip(dict.fromkeys(words), count()))
        self.ids = np.fromiter(map(entries.__getitem__, words), np.int64, len(words))
        spelled = [_spell(word[:_LONGEST_WORD]) for word in self.language.plain(entries)]
        self.lower = [lower for lower, _ in spelled]
        packed = np.frombuffer(b"".join([values for _, values in spelled]), np.int64)
        self.spellings = dict(zip(SPELLINGS, packed.reshape(-1, len(SPELLINGS)).T.copy(), strict=True))
        self._spelled: dict[tuple[str, ...], Bools] = {}

    def spelled(self, words: tuple[str, ...]) -> Bools:
        if words not in self._spelled:
            lower, wanted = self.spellings["lower"], codes_of_names(words)
            self._spelled[words] = lower == wanted if len(words) == 1 else (lower == wanted[:, None]).any(0)
        return self._spelled[words]

    @lazy
    def lexicon_rows(self) -> Ints:
        return self.lexicon.rows(self.spellings["lower"])

    @lazy
    def cased_lexicon_rows(self) -> Ints:
        """The entry of the word as it is written, or else in lower case."""
        rows = self.lexicon.rows(self.spellings["word"])
        return np.where(rows > 0, rows, self.lexicon_rows)

    @lazy
    def word_class(self) -> Labels:
        return self._look_up(*self.language.numbered_classes)

    @lazy
    def pronoun(self) -> Labels:
        """The word itself if it is in the pronoun table, or else "-"."""
        return self._look_up(*self.language.numbered_pronouns)

    def _look_up(self, names: tuple[str, ...], ids: Mapping[str, int]) -> Labels:
        return Labels(names, np.array([ids.get(word, 0) for word in self.lower], np.int64))
