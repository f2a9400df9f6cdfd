"""References gathered into the entities found so far, each described by its names and contexts."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array, hstack

from crfcoref.arrays import Array, Bools, Floats, Ints, best_in_groups, bucket
from crfcoref.crf.labels import Labels, codes
from crfcoref.crf.table import Table, anchor, column, lazy
from crfcoref.crossdoc.blocking import candidate_pairs
from crfcoref.crossdoc.forms import FAINT, TERM, Forms
from crfcoref.crossdoc.references import TYPES, References
from crfcoref.crossdoc.vectors import dots, indicators, rows_of, strongest, unit, with_values
from crfcoref.lexicon import Lexicon

_PRIOR_DOCUMENTS = 100
"""How many documents the lexicon's frequencies count for. They make a small corpus behave as a large one."""
_RAREST = 1 / 200
_TOPIC_TERMS, _WINDOW_TERMS = 100, 60
_NEARBY = 8


class Evidence:
    """The references as arrays and weighted vectors."""

    def __init__(self, references: References, lexicon: Lexicon, *, every_mention: bool = False) -> None:
        self.every_mention = every_mention
        self.forms = Forms(references.names, lexicon)
        self.document, self.name = np.array(references.document), np.array(references.name)
        self.type, self.gender = np.array(references.type), np.array(references.gender)
        self.is_qualified = np.array(references.is_qualified)
        self.gap = Labels(tuple(references.gaps), np.array(references.gap))
        width = len(references.terms)
        texts = references.texts.counts(width)
        spread = np.bincount(texts.indices, minlength=width)
        usual = lexicon.values("share", lexicon.rows(codes(TERM + term for term in references.terms))) / 255
        share = (spread + _PRIOR_DOCUMENTS * usual) / (texts.shape[0] + _PRIOR_DOCUMENTS)
        self._rarity = -np.log(share.clip(_RAREST, 0.99)).astype(np.float32)
        self._is_shared = spread > 1
        self.topics = self._weighted(texts, _TOPIC_TERMS)
        self.aliases = references.aliases.counts(self.forms.size)
        self.name_terms = references.name_terms.counts(width)
        self.windows = self._weighted(references.windows.counts(width), _WINDOW_TERMS)
        self._references, self._width = references, width

    def __len__(self) -> int:
        return len(self.name)

    def _weighted(self, counts: csr_array, most: int) -> csr_array:
        weights = (1 + np.log(counts.data)) * self._rarity[counts.indices]
        return unit(strongest(with_values(counts, weights), most))

    @lazy
    def wordings(self) -> csr_array:
        """Each reference's own terms."""
        return self._weighted(self.aliases @ self.name_terms, _WINDOW_TERMS)

    @lazy
    def before(self) -> csr_array:
        return self._weighted(self._references.before.counts(self._width), _WINDOW_TERMS)

    @lazy
    def after(self) -> csr_array:
        return self._weighted(self._references.after.counts(self._width), _WINDOW_TERMS)

    def keywords(self, vectors: csr_array, number: int) -> list[Ints]:
        """Draw terms from each row, so that two rows get the same one about as often as they are alike."""
        rows, random = rows_of(vectors), np.random.default_rng(0)
        weights = vectors.data**2 * self._is_shared[vectors.indices]
        drawn = []
        for _ in range(number):
            luck = 1 / random.exponential(size=vectors.shape[1]).astype(np.float32)
            drawn.append(np.zeros(vectors.shape[0], np.int64))
            if len(rows):
                winners = best_in_groups(weights * luck[vectors.indices], rows)
                drawn[-1][rows[winners]] = vectors.indices[winners]
        return drawn


class Groups(Table):
    """One row for each group of references."""

    targets = {"forms": Forms}  # noqa: RUF012
    default_anchor = "name"

    def __init__(self, evidence: Evidence, group: Ints) -> None:
        """`group` has each reference's group, numbered from 0 without gaps."""
        super().__init__(int(group.max()) + 1)
        self.evidence, self.forms, self.group = evidence, evidence.forms, group
        self.sizes = np.bincount(group)
        self.members = csr_array(indicators(group, self.size).T)
        self.first = self.members.indices[self.members.indptr[:-1]].astype(np.int64)

    def _vote(self, values: Ints, weights: Array) -> Ints:
        """Return each group's value with the most weight."""
        votes = csr_array((weights, (self.group, values)))
        return votes.indices[best_in_groups(votes.data, rows_of(votes))].astype(np.int64)

    @anchor("forms")
    def name(self) -> Ints:
        """The group's usual name. A person's full name counts for more than a bare surname."""
        evidence = self.evidence
        full = (self.forms.length[evidence.name] > 1) & (evidence.type == TYPES.index("person"))
        weights = np.where(full, 20.0, 1.0)
        if evidence.every_mention:
            shape = self.forms.shape[evidence.name]
            weights = np.where(shape.among("pronoun"), 0.01, np.where(shape.among("name"), 3.0, 1.0))
        return self._vote(evidence.name, weights + self.forms.letters[evidence.name] / 1e4)

    @column
    def type(self) -> Labels:
        """One of "person", "organization", "place" and "other", or "-" if the input does not say."""
        return Labels(TYPES, self._vote(self.evidence.type, 0.01 + (self.evidence.type > 0)))

    @column
    def gender(self) -> Ints:
        """1 for masculine, 2 for feminine, and 0 if nothing tells."""
        return self._vote(self.evidence.gender, 0.01 + (self.evidence.gender > 0))

    @column
    def is_qualified(self) -> Bools:
        """Whether the name mostly has a word before it, as in "southern Russia"."""
        return self.members @ self.evidence.is_qualified > self.sizes / 2

    @column
    def references(self) -> Ints:
        """The number of references, in steps."""
        return bucket(self.sizes, 2, 3, 6)

    @lazy
    def aliases(self) -> csr_array:
        """[group, name], with the commonest names only."""
        return strongest(self.members @ self.evidence.aliases, 8)

    @lazy
    def identities(self) -> csr_array:
        """[group, key]. A name such as "President" counts only where it is the usual one."""
        telling = self.aliases.multiply(~self.forms.is_ordinary | self.evidence.every_mention).tocsr()
        return unit((telling + indicators(self.name, self.forms.size)) @ self.forms.identities)

    @lazy
    def documents(self) -> csr_array:
        counts = self.members @ indicators(self.evidence.document, self.evidence.topics.shape[0])
        return strongest(counts, _TOPIC_TERMS).sign()

    def summed(self, vectors: csr_array) -> csr_array:
        return unit(strongest(self.members @ vectors, _TOPIC_TERMS))

    def _without_name(self, sums: csr_array) -> csr_array:
        """Namesakes share their name, which must not make their contexts look alike."""
        sums = strongest(sums, _TOPIC_TERMS)
        if not self.evidence.every_mention:
            sums = sums - sums.multiply((self.aliases @ self.evidence.name_terms).sign())
        return unit(sums)

    @lazy
    def topics(self) -> csr_array:
        return self._without_name(self.documents @ self.evidence.topics)

    @lazy
    def windows(self) -> csr_array:
        return self._without_name(self.members @ self.evidence.windows)

    @lazy
    def text_length(self) -> Floats:
        """The number of terms that describe the group's documents."""
        return np.diff(self.topics.indptr)

    def candidates(self, *, variants: bool) -> tuple[Ints, Ints]:
        """Return the pairs of groups to score: those of one name, and if asked those of related names."""
        evidence, forms = self.evidence, self.forms
        keys = (
            [self.identities.sign(), self.aliases.sign() @ forms.variants]
            if variants
            else [forms.identities[self.name]]
        )
        if evidence.every_mention:
            keys += [self.aliases @ forms.senses, self.aliases @ forms.pieces]
            keys += [self.members @ nearby for nearby in self._passages()]
        keywords = evidence.keywords(self.topics, 3)
        orders = [np.lexsort((keywords[at - 1], keywords[at])).argsort() for at in range(len(keywords))]
        orders.append(np.lexsort((self.type.ids, forms.core[self.name])).argsort())
        blocks = csr_array(hstack(keys, format="csr"))
        left, right = candidate_pairs(blocks, self.sizes, orders)
        if not variants or evidence.every_mention:
            return left, right
        # "Ann Lee" and "Tom Lee" are both in the block of "Lee", but need no comparing.
        related = dots(blocks, left, right) > FAINT / 2
        return left[related], right[related]

    def _passages(self) -> list[csr_array]:
        """Keys for overlapping runs of references in a document."""
        document = self.evidence.document
        places = np.arange(len(document)) - document.searchsorted(document)
        runs = (document * len(document) + (places + shift) // _NEARBY for shift in (0, _NEARBY // 2))
        return [indicators(np.unique(run, return_inverse=True)[1], len(document)) for run in runs]
