"""What linking keeps of the documents: each reference's names and type, and the words around it."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

from crfcoref.crossdoc.formats.linked import ace_type, one_line
from crfcoref.crossdoc.names import HAN, Name, fold
from crfcoref.crossdoc.vectors import Bags
from crfcoref.crossdoc.words import DETERMINERS, WORD_GENDERS
from crfcoref.document import Chain, Document

TYPES = ("-", "person", "organization", "place", "other")
_TYPE_OF = {"PER": 1, "ORG": 2, "GPE": 3, "LOC": 3, "FAC": 3}
GENDERS = ("", "m", "f")
_GENDER_OF = {word: GENDERS.index(gender) for word, gender in WORD_GENDERS.items()}

# The lookahead makes pairs of Han characters overlap.
_TERM = re.compile(rf"(?=([{HAN}]{{2}}|(?<![^\W_{HAN}])[^\W_{HAN}]+))")
_STEM = 6
_WINDOW = 10
"""Words on either side of a mention."""
_MENTIONS, _NAMES = 20, 6
"""The most mentions and names that are read of a chain."""


def stem(word: str) -> str:
    return fold(word)[:_STEM]


def terms_of(text: str) -> list[str]:
    return [stem(word) for word in _TERM.findall(text)]


class References:
    """Every attribute with one entry for each reference is in the order in which they were added."""

    def __init__(self) -> None:
        self.terms: dict[str, int] = defaultdict(count().__next__)
        self._term_of_word: dict[str, int] = {}
        self.texts = Bags()
        """Each document's terms."""
        self.names: list[Name] = []
        self.name_terms = Bags()
        self._name_numbers: dict[tuple[str, bool], int] = {}
        self.document, self.name, self.type, self.gender, self.gap = (array("q") for _ in range(5))
        self.is_qualified = array("b")
        self.gaps: dict[str, int] = defaultdict(count().__next__)
        """Each short text that stands between a reference and the one before."""
        self.aliases, self.windows, self.before, self.after = Bags(), Bags(), Bags(), Bags()

    def __len__(self) -> int:
        return len(self.name)

    def add(self, document: Document, chains: Iterable[Chain]) -> None:
        """Add a document, with these chains as its references."""
        starts, terms = self._read(document.text)
        number, previous = len(self.texts), None
        self.texts.add(terms)
        for chain in chains:
            kind = _TYPE_OF.get(ace_type(chain.type), 4) if chain.type else 0
            texts = [chain.name or one_line(chain.mentions[0].text), *chain.aliases][:_NAMES]
            names = [self._name(text, kind <= 1) for text in texts]
            self.document.append(number)
            self.name.append(self._fullest(names, chain))
            self.aliases.add(names)
            self.type.append(kind)
            self.gender.append(_gender(chain) or GENDERS.index(self.names[names[0]].gender))
            self.is_qualified.append(_is_qualified(chain, texts))
            bounds = [
                (bisect_left(starts, mention.start), bisect_left(starts, mention.end))
                for mention in chain.mentions[:_MENTIONS]
            ]
            self.windows.add(
                term
                for first, stop in bounds
                for term in terms[max(first - _WINDOW, 0) : min(stop, first + 20) + _WINDOW]
            )
            self.before.add(term for first, _ in bounds for term in terms[max(first - 2, 0) : first])
            self.after.add(term for _, stop in bounds for term in terms[stop : stop + 2])
            start = chain.mentions[0].start
            near = previous is not None and start - previous < 12
            self.gap.append(self.gaps[document.text[previous:start].strip().lower() if near else "..."])
            previous = chain.mentions[0].end

    def _fullest(self, names: list[int], chain: Chain) -> int:
        """Return the commonest name, or a fuller form of it. The very longest is often a tagger's slip."""
        if len(names) == 1:
            return names[0]
        forms, mentions = self.names, chain.mentions[:_MENTIONS]
        uses = {name: sum(forms[name].text in mention.text for mention in mentions) for name in names}
        usual = forms[max(names, key=lambda name: (uses[name], len(forms[name].core)))]
        fuller = [
            name for name in names if usual.core in forms[name].core or usual.core in forms[name].acronyms
        ]
        return max(fuller, key=lambda name: (len(forms[name].words) > 1, uses[name], len(forms[name].core)))

    def _read(self, text: str) -> tuple[list[int], list[int]]:
        """Return each term's offset and number."""
        found, known = list(_TERM.finditer(text)), self._term_of_word
        words = [match[1] for match in found]
        for word in words:
            if word not in known:
                known[word] = self.terms[stem(word)]
        return [match.start() for match in found], [known[word] for word in words]

    def _name(self, text: str, person: bool) -> int:
        if (text, person) not in self._name_numbers:
            self._name_numbers[text, person] = len(self.names)
            self.names.append(Name.of(text, person=person))
            self.name_terms.add(self._read(text)[1])
        return self._name_numbers[text, person]


def _is_qualified(chain: Chain, names: list[str]) -> bool:
    """Tell whether a word always narrows the name down, as in "southern Russia"."""
    openings = (m.text.partition(name) for m in chain.mentions[:_MENTIONS] for name in names)
    return all(not DETERMINERS.issuperset(before.lower().split()) for before, name, _ in openings if name)


def _gender(chain: Chain) -> int:
    if chain.gender:
        return _GENDER_OF.get(chain.gender, 0)
    votes = [_GENDER_OF.get(mention.text.lower(), 0) for mention in chain.mentions if len(mention.text) < 4]
    return max((0, 1, 2), key=lambda gender: votes.count(gender) if gender else 0)
