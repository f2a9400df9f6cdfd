"""The corpus's distinct names, with what the lexicon knows of them and the keys that block them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, combinations_with_replacement, count

import numpy as np
from scipy.sparse import csr_array

from crfcoref.arrays import Bools, Ints
from crfcoref.crf.labels import Labels, codes
from crfcoref.crf.table import Table, column, lazy
from crfcoref.crossdoc.names import RELATIONS, Name, digits, fold, relation
from crfcoref.crossdoc.vectors import Bags
from crfcoref.crossdoc.words import CALENDAR, PARTICLES, PRONOUNS, TITLES
from crfcoref.lexicon import Lexicon

NAME, NOUN, TERM = "name:", "noun:", "term:"
"""What precedes each kind of entry in the lexicon."""
FAINT = 1e-4

_PLAIN_WORD = re.compile(r"\w+|[,(]")
_WORDS, _LETTERS = 10, 40
"""How much of a name makes keys."""
_RELATION_NUMBERS = {name: at for at, name in enumerate(RELATIONS)}


class Forms(Table):
    """One row for each distinct name or, where every mention is linked, each distinct wording."""

    def __init__(self, names: Sequence[Name], lexicon: Lexicon) -> None:
        super().__init__(len(names))
        self.names, self._lexicon = names, lexicon
        self._compared, self._relations = np.array([-1]), np.array([0])
        """The pairs compared so far, sorted, with the results. Each pass meets mostly the same ones."""

    def _each(self, value: Callable[[Name], int]) -> Ints:
        return np.fromiter(map(value, self.names), np.int64, self.size)

    def _look_up(self, property: str, kind: str, words: Iterable[str]) -> Ints:
        return self._lexicon.values(property, self._lexicon.rows(codes(kind + word for word in words)))

    @lazy
    def core(self) -> Ints:
        return codes(name.core for name in self.names)

    @lazy
    def letters(self) -> Ints:
        return self._each(lambda name: len(name.core))

    @lazy
    def referent(self) -> Ints:
        """The lexicon's number for what a well-known name usually stands for; 0 for other names."""
        whole = self._look_up("sense", NAME, (name.whole for name in self.names))
        return np.where(whole > 0, whole, self._look_up("sense", NAME, (name.core for name in self.names)))

    @column
    def is_known(self) -> Bools:
        """Whether the lexicon has the name."""
        return self.referent > 0

    @column
    def length(self) -> Ints:
        """The number of words, up to 3."""
        return self._each(lambda name: min(len(name.pieces), 3))

    @column
    def is_acronym(self) -> Ints:
        """0 if the name is not in capitals, or else its letters, up to 4."""
        return self._each(lambda name: name.is_acronym * min(len(name.core), 4))

    @column
    def is_ordinary(self) -> Bools:
        """Whether the name is also a common noun, as "Senate" is."""
        nouns = self._look_up("sense", NOUN, (name.core for name in self.names))
        return (nouns > 0) | (self._each(lambda name: TITLES.issuperset(name.words)) > 0)

    @lazy
    def _heads(self) -> list[str]:
        return [_head(name) for name in self.names]

    @lazy
    def sense(self) -> Ints:
        """The lexicon's number for the head noun's first meaning, or 0."""
        return self._look_up("sense", NOUN, self._heads)

    @column
    def head(self) -> Ints:
        """The last word before a preposition or a comma, in the singular."""
        return codes(head.removesuffix("s") if len(head) > 3 else head for head in self._heads)

    @column
    def noun_class(self) -> Ints:
        """WordNet's broad class of the name or its head."""
        named = self._look_up("class", NAME, (name.core for name in self.names))
        common = self._look_up("class", NOUN, self._heads)
        return np.where(self.shape.among("name") & (named > 0), named, common)

    @column
    def shape(self) -> Labels:
        """One of "pronoun", "date", "number", "name", "plural" and "noun"."""
        return Labels.of([_shape(name, head) for name, head in zip(self.names, self._heads, strict=True)])

    @column
    def pronoun(self) -> Labels:
        """A pronoun itself, and the shape of anything else."""
        shapes = self.shape.tolist()
        return Labels.of([n.whole if s == "pronoun" else s for n, s in zip(self.names, shapes, strict=True)])

    @lazy
    def numbers(self) -> Ints:
        """A code for the digits in the name; 0 if it has none."""
        return codes(digits(name.whole) for name in self.names)

    @lazy
    def identities(self) -> csr_array:
        """[name, key]. Names that share a key are the same but for trifles, or synonyms."""
        return _keyed(
            [name.core, referent] if referent else [name.core]
            for name, referent in zip(self.names, self.referent.tolist(), strict=True)
        )

    @lazy
    def pieces(self) -> csr_array:
        return _keyed(name.pieces for name in self.names)

    @lazy
    def senses(self) -> csr_array:
        return _keyed([sense or head] for sense, head in zip(self.sense.tolist(), self._heads, strict=True))

    @lazy
    def variants(self) -> csr_array:
        """[name, key]. Possible variants share a key. One for a shorter form of the name is FAINT."""
        known: set[object] = {key for name in self.names for key in (name.core, _ends(name))}
        keys = _keyed(chain(map(_own_keys, self.names), (_shortenings(name, known) for name in self.names)))
        keys = keys[: self.size].sign() + FAINT * keys[self.size :].sign()
        return keys[:, np.bincount(keys.indices, minlength=keys.shape[1]) > 1]

    def relations(self, left: Ints, right: Ints) -> Labels:
        pairs = left * self.size + right
        new, names = np.setdiff1d(pairs, self._compared), self.names
        ends = (divmod(pair, self.size) for pair in new.tolist())
        found = [_RELATION_NUMBERS[relation(names[one], names[other])] for one, other in ends]
        places = self._compared.searchsorted(new)
        self._compared = np.insert(self._compared, places, new)
        self._relations = np.insert(self._relations, places, found)
        return Labels(RELATIONS, self._relations[self._compared.searchsorted(pairs)])


def _keyed(rows: Iterable[Iterable[object]]) -> csr_array:
    numbers: dict[object, int] = defaultdict(count().__next__)
    bags = Bags()
    for keys in rows:
        bags.add([numbers[key] for key in keys])
    return bags.counts(len(numbers))


def _ends(name: Name) -> frozenset[str]:
    pieces = name.pieces
    return frozenset((pieces[0], pieces[-1]))


def _own_keys(name: Name) -> Iterator[object]:
    core, pieces = name.core, name.pieces
    yield from (core, _ends(name))
    if len(pieces) > 1:
        yield pieces[0][0], pieces[-1]
    if len(core) > 4:
        # Two names that are one edit apart become equal when each loses a letter, or one does.
        yield from (core[:at] + core[at + 1 :] for at in range(min(len(core), _LETTERS)))
        yield "sound", name.sound or core


def _shortenings(name: Name, known: set[object]) -> Iterator[object]:
    """Yield the keys of the `known` names that this one could be shortened to."""
    core, pieces = name.core, name.pieces
    parts = combinations_with_replacement(pieces[:_WORDS] + pieces[_WORDS:][-1:], 2)
    keys = [*map(frozenset, parts), *sorted(name.acronyms)]
    if name.is_han:
        keys += [core[0] + last for last in core[2:8]]
    elif len(pieces) == 1:
        keys += [core[:length] for length in range(2, 6)]
    return filter(known.__contains__, keys)


def _head(name: Name) -> str:
    words = _PLAIN_WORD.findall(fold(name.text[:200])) or [name.core]
    return next((words[at - 1] for at in range(1, len(words)) if _ends_phrase(words[at])), words[-1])


def _ends_phrase(word: str) -> bool:
    return word in ",(" or (word in PARTICLES and len(word) > 1)


def _shape(name: Name, head: str) -> str:
    if name.whole in PRONOUNS and not name.is_acronym:
        return "pronoun"
    if not CALENDAR.isdisjoint(name.words):
        return "date"
    if head[:1].isdigit():
        return "number"
    if name.is_han or any(word[:1].isupper() for word in name.text.split() if head in word.lower()):
        return "name"
    return "plural" if head.endswith("s") and not head.endswith("ss") else "noun"
