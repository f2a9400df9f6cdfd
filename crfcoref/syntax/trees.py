"""Token columns that need the dependency tree: first its arcs, then their labels and the named entities."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Bools, Ints, bucket, pick, roots_of
from crfcoref.crf.labels import Labels
from crfcoref.crf.spans import Spans
from crfcoref.crf.table import anchor, column, lazy
from crfcoref.document import Document
from crfcoref.syntax.batch import Segments
from crfcoref.syntax.words import Tagged


def has_trees(document: Document) -> bool:
    tokens = document.tokens
    return bool(tokens and tokens.tags and tokens.deprels and tokens.heads is not None)


def _without_subtype(deprel: str) -> str:
    return deprel.partition(":")[0]


class Attached(Tagged):
    def __init__(self, segments: Segments, tags: Labels, heads: Ints) -> None:
        super().__init__(segments, tags)
        self.heads = heads

    def first_child(self, marks: Bools) -> Ints:
        """Return each token's first marked dependent, or -1."""
        children = np.full(self.size + 1, -1)
        marked = marks.nonzero()[0][::-1]
        children[self.heads[marked]] = marked
        return children[:-1]

    def last_child(self, marks: Bools) -> Ints:
        """Return each token's last marked dependent, or -1."""
        children = np.full(self.size + 1, -1)
        marked = marks.nonzero()[0]
        children[self.heads[marked]] = marked
        return children[:-1]

    def climb(self, onward: Bools) -> Ints:
        """From each token, go up the tree for as long as the token is marked. Return where that ends."""
        return roots_of(np.where(onward & (self.heads >= 0), self.heads, np.arange(self.size)))

    def edge(self, children: Ints) -> Ints:
        """From each token, go down through `children` to the end."""
        return roots_of(np.where(children >= 0, children, np.arange(self.size)))

    @lazy
    def precedes_head(self) -> Bools:
        return np.arange(self.size) < self.heads

    @anchor()
    def parent(self) -> Ints:
        """Its head."""
        return self.heads

    @anchor()
    def left_child(self) -> Ints:
        """Its first dependent to the left, punctuation aside."""
        return self.first_child(self.precedes_head & ~self.category.among("PUNCT"))

    @anchor()
    def right_child(self) -> Ints:
        """Its last dependent to the right, punctuation aside."""
        return self.last_child(~self.precedes_head & ~self.category.among("PUNCT"))

    @anchor()
    def left_edge(self) -> Ints:
        """The first token of its subtree."""
        return self.edge(self.first_child(self.precedes_head))

    @anchor()
    def right_edge(self) -> Ints:
        """The last token of its subtree."""
        return self.edge(self.last_child(~self.precedes_head))

    @anchor()
    def marker(self) -> Ints:
        """Its first dependent that is a preposition or particle."""
        return self.first_child(self.category.among("ADP", "PART", "SCONJ"))

    @anchor()
    def left_nominal(self) -> Ints:
        """Its last dependent to the left that is a noun or pronoun."""
        return self.last_child(self.precedes_head & self.category.among("NOUN", "PROPN", "PRON"))

    @anchor()
    def left_verb(self) -> Ints:
        """Its last dependent to the left that is a verb."""
        return self.last_child(self.precedes_head & self.is_verb)

    @anchor()
    def next_sibling(self) -> Ints:
        """The next dependent of its head."""
        order = self.heads.argsort(kind="stable")
        siblings = np.full(self.size, -1)
        siblings[order[:-1]] = np.where(self.heads[order[:-1]] == self.heads[order[1:]], order[1:], -1)
        return np.where(self.heads >= 0, siblings, -1)

    @anchor()
    def previous_sibling(self) -> Ints:
        """The dependent of its head before it."""
        siblings = np.full(self.size + 1, -1)
        siblings[self.next_sibling] = np.arange(self.size)
        return siblings[:-1]

    @column
    def side(self) -> Labels:
        """Whether it is the root, or before or after its head."""
        return Labels.select("after", root=self.heads < 0, before=self.precedes_head)

    @column
    def arc_length(self) -> Ints:
        """The distance to its head, in steps."""
        return bucket(np.abs(self.heads - np.arange(self.size)), 2, 3, 5, 9) * (self.heads >= 0)


class Parsed(Attached):
    """Tokens with all that the front end knows. The later stages start from here."""

    def __init__(
        self, segments: Segments, tags: Labels, heads: Ints, deprels: Labels, entities: Spans
    ) -> None:
        super().__init__(segments, tags, heads)
        self._deprels = deprels
        self.entities = entities

    @column
    def deprel(self) -> Labels:
        """Its relation to its head, such as nsubj:pass."""
        return self._deprels

    @column
    def relation(self) -> Labels:
        """The same without a subtype: nsubj."""
        return self.deprel.mapped(_without_subtype)

    @lazy
    def entity(self) -> Ints:
        """The named entity that each token is in, or -1."""
        return self.entities.owners(self.size)

    @column
    def entity_type(self) -> Labels:
        """The type of the named entity that it is in, or "-"."""
        types = self.entities.types
        return Labels((*types.names, "-"), pick(types.ids, self.entity, len(types.names)))

    @anchor()
    def subject(self) -> Ints:
        """Its subject."""
        return self.first_child(self.relation.among("nsubj", "expl"))

    @anchor()
    def object(self) -> Ints:
        """Its direct object."""
        return self.first_child(self.relation.among("obj"))

    @anchor()
    def case(self) -> Ints:
        """Its preposition, possessive ending or subordinating word."""
        return self.first_child(self.relation.among("case", "mark"))

    @anchor()
    def auxiliary(self) -> Ints:
        """Its first auxiliary or copula."""
        return self.first_child(self.relation.among("aux", "cop"))

    @anchor()
    def root(self) -> Ints:
        """The root of its sentence."""
        return self.climb(self.heads >= 0)
