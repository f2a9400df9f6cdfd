"""What the rules need to know about each mention's words, in any script."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Bools, Ints, pick
from crfcoref.coref.candidates import sharing_key
from crfcoref.coref.mentions.table import Mentions
from crfcoref.crf.labels import codes
from crfcoref.crf.table import lazy

_BITS = 61
_SAME_OPENING = 5


class Wording:
    """Arrays over mentions. In a script without case, such as Chinese, characters count as words."""

    def __init__(self, mentions: Mentions) -> None:
        self.mentions, self.tokens = mentions, mentions.tokens
        self._caseless = self.tokens.casing.among("caseless")

    @lazy
    def _token_bits(self) -> Ints:
        bits, words = 1 << self.tokens.lemma % _BITS, self.tokens.vocabulary.tokens
        rows = self._caseless.nonzero()[0]
        bits[rows] = [sum({1 << ord(letter) % _BITS for letter in words[row]}) for row in rows.tolist()]
        return bits

    @lazy
    def words(self) -> Ints:
        """Its content words, as bits. Two words may share a bit."""
        mentions = self.mentions
        bits = np.append(self._token_bits * mentions.is_content, 0)
        return np.bitwise_or.reduceat(bits, np.stack([mentions.first, mentions.last + 1], 1).ravel())[::2]

    @lazy
    def modifiers(self) -> Ints:
        """The same for the adjectives, nouns and numerals that hang from its head."""
        tokens, mentions = self.tokens, self.mentions
        modifying = tokens.relation.among("amod", "compound", "nummod", "nmod", "flat") & mentions.is_content
        bits = np.zeros(tokens.size + 1, np.int64)
        np.bitwise_or.at(bits, tokens.heads[modifying], self._token_bits[modifying])
        return bits[mentions.heads]

    @lazy
    def numerals(self) -> Ints:
        return self.mentions.bits(self.tokens.category.among("NUM"))

    @lazy
    def possessor(self) -> Ints:
        """The family of its possessive pronoun, or 0."""
        mentions = self.mentions
        family = mentions.phrases.pronoun_field("family")
        return pick(family.codes * ~family.among("-"), mentions.determiner)

    @lazy
    def heads(self) -> Ints:
        """Its head, a noun in apposition and a person's given name, [mention, 3]; 0 where it has none."""
        mentions = self.mentions
        given = mentions.names.first_word * mentions.nature.among("person")
        heads = np.stack([mentions.key, pick(self.tokens.lemma, mentions.noun), given], 1)
        return heads * mentions.is_phrase[:, None]

    @lazy
    def is_caseless(self) -> Bools:
        return self._caseless[self.mentions.heads] & self.mentions.is_phrase & ~self.mentions.coordinated

    @lazy
    def spelling(self) -> list[str]:
        """Its name or else its head, if that is caseless, and "" otherwise."""
        phrases, words, found = (
            self.mentions.phrases,
            self.tokens.vocabulary.tokens,
            [""] * self.mentions.size,
        )
        for row in self.is_caseless.nonzero()[0].tolist():
            head = self.mentions.heads[row]
            found[row] = "".join(words[phrases.name_start[head] : phrases.name_end[head] + 1])
        return found

    @lazy
    def described(self) -> Ints:
        """The mention that it stands in apposition to, or -1."""
        tokens, mentions = self.tokens, self.mentions
        return self._earlier(np.where(tokens.relation.among("appos"), tokens.heads, -1)[mentions.heads])

    @lazy
    def subject(self) -> Ints:
        """The X of "X is Y" for a mention that is the Y, or -1."""
        tokens = self.tokens
        copular = tokens.first_child(tokens.relation.among("cop")) >= 0
        # Some treebanks make the copula the head, and Y its object.
        governed = tokens.relation.among("obj", "xcomp") & pick(
            tokens.word_class.among("copula"), tokens.heads
        )
        subject = np.select([copular, governed], [tokens.subject, pick(tokens.subject, tokens.heads, -1)], -1)
        denied = tokens.first_child(tokens.word_class.among("negative", "negation")) >= 0
        plain = ~denied & (tokens.case < 0) & ~(governed & pick(denied, tokens.heads))
        return self._earlier(np.where(plain, subject, -1)[self.mentions.heads])

    def _earlier(self, tokens: Ints) -> Ints:
        mentions = self.mentions
        others = mentions.at(tokens)
        return np.where(
            mentions.is_phrase & pick(mentions.is_phrase, others) & (others < mentions.rows), others, -1
        )

    def constructions(self) -> list[tuple[Ints, Ints]]:
        """Return the pairs that only the rules compare: appositions, predicates and short forms of names."""
        found = [
            ((others >= 0).nonzero()[0], others[others >= 0]) for others in (self.described, self.subject)
        ]
        if (named := self.is_caseless & self.mentions.kind.among("name")).any():
            openings = codes(spelling[:1] for spelling in self.spelling)
            found.append(sharing_key(self.mentions, named, _SAME_OPENING, openings))
        return found
