"""Chinese text with invented names in the place of some pronouns.

No space or capital shows where a name ends, and a treebank has few names before everyday verbs. A pronoun is
found reliably, and stands wherever a name could.
"""

from __future__ import annotations

import random
from collections import Counter
from itertools import accumulate
from pathlib import Path

import numpy as np

from crfcoref.arrays import counts_before
from crfcoref.document import Document, Entity, Tokens
from crfcoref.languages import shipped_language
from crfcoref.training.lexicon import zh

_SHARE = 0.7
_NO_NAME_BEFORE = ("们", "俩", "妈的")


class Renamer:
    def __init__(self, lexicons: Path) -> None:
        classes = shipped_language("zh").word_classes
        known = [word for word, _, tag in zh.dictionary(lexicons) if tag == "nr" and len(word) == 3]
        self._surnames = Counter(word[0] for word in known if classes.get(word[0]) == "surname")
        self._words = zh.namelike_words(lexicons)
        uses = zh.name_characters(lexicons)
        self._characters, self._totals = list(uses), list(accumulate(map(sum, uses.values())))
        self._random = random.Random(0)

    def name(self) -> tuple[str, str]:
        """Return a surname, and a given name: a word, or one or two characters that names have."""
        choices = self._random.choices
        surname = choices(list(self._surnames), list(self._surnames.values()))[0]
        if length := self._random.choice((0, 0, 1, 2, 2)):
            return surname, "".join(choices(self._characters, cum_weights=self._totals, k=length))
        return surname, self._random.choice(self._words)

    def renamed(self, document: Document) -> Document:
        """Return its words, trees and named entities. As in the treebank, a surname hangs from the rest."""
        old, text = document.tokens, document.text
        assert old is not None and old.tags and old.deprels and old.heads is not None
        names = {
            at: self.name()
            for at, word in enumerate(old.words)
            if word in ("他", "她")
            and not text[old.ends[at] :][:2].startswith(_NO_NAME_BEFORE)
            and not any(entity.start <= old.starts[at] < entity.end for entity in document.entities)
            and self._random.random() < _SHARE
        }
        rows = np.array(list(names), np.int64)
        grown = np.zeros(len(text), np.int64)
        grown[old.starts[rows]] = [len(surname + given) - 1 for surname, given in names.values()]
        moved = np.arange(len(text) + 1) + counts_before(grown)
        characters = list(text)
        for at, name in names.items():
            characters[old.starts[at]] = "".join(name)
        text = "".join(characters)

        source = np.sort(np.append(np.arange(len(old)), rows))
        firsts = source.searchsorted(np.arange(len(old)))
        lasts, surnames = np.append(firsts[1:], len(source)) - 1, firsts[rows]
        starts, ends = moved[old.starts][source], moved[old.ends][source]
        heads = np.where(old.heads >= 0, lasts[old.heads], -1)[source]
        words, tags, deprels = (np.array(each, object)[source] for each in (old.words, old.tags, old.deprels))
        starts[surnames + 1] = ends[surnames] = starts[surnames] + 1
        words[surnames], words[surnames + 1] = np.array(list(names.values()), object).reshape(-1, 2).T
        tags[surnames] = tags[surnames + 1] = "NNP"
        heads[surnames], deprels[surnames] = surnames + 1, "compound"

        spans = [(moved[entity.start], moved[entity.end], entity.type) for entity in document.entities]
        spans += [(starts[at], ends[at + 1], "person") for at in surnames]
        tokens = Tokens(
            starts, ends, list(words), firsts[old.sentence_starts], list(tags), heads, list(deprels)
        )
        entities = [Entity(int(start), int(end), text[start:end], kind) for start, end, kind in sorted(spans)]
        return Document(text, document.id, tokens, entities)
