"""The table that the linker's templates read: one row for each pair of groups that might be one entity."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from crfcoref.arrays import Bools, Floats, Ints, bucket
from crfcoref.crf.labels import Labels
from crfcoref.crf.table import Table, anchor, block, column, lazy
from crfcoref.crossdoc.groups import Groups
from crfcoref.crossdoc.vectors import dots, indicators

_LIKENESS = (0.01, 0.025, 0.05, 0.08, 0.12, 0.18, 0.27, 0.4)


def _agreement(one: Ints, other: Ints) -> Labels:
    stated = (one != 0) & (other != 0)
    return Labels.select("-", same=stated & (one == other), differ=stated, one=(one != 0) | (other != 0))


class GroupPairs(Table):
    """One row for each pair of groups of references that might be one entity."""

    targets = {"groups": Groups}  # noqa: RUF012

    def __init__(self, groups: Groups, left: Ints, right: Ints, *, first_pass: bool = False) -> None:
        super().__init__(len(left))
        self.groups, self.forms, self._first_pass = groups, groups.forms, first_pass
        letters = self.forms.letters[groups.name]
        if groups.evidence.every_mention:
            letters = letters * ~self.forms.shape.among("pronoun")[groups.name]
        swap = letters[left] > letters[right]
        self._short, self._long = np.where(swap, right, left), np.where(swap, left, right)

    @anchor("groups")
    def short(self) -> Ints:
        """The group with the shorter name."""
        return self._short

    @anchor("groups")
    def long(self) -> Ints:
        """The group with the longer name."""
        return self._long

    def _of_names(self, values: Ints) -> Labels:
        return _agreement(values[self.groups.name[self.short]], values[self.groups.name[self.long]])

    def _dots(self, vectors: csr_array) -> Floats:
        return dots(vectors, self.short, self.long)

    @column
    def first_pass(self) -> Bools:
        """Whether each new reference is still a group of its own."""
        return np.full(self.size, self._first_pass)

    @column
    def relation(self) -> Labels:
        """How the two usual names are related: "same", "acronym", "end" (a surname) and so on."""
        return self.forms.relations(self.groups.name[self.short], self.groups.name[self.long])

    @column
    def match(self) -> Labels:
        """The relation in broad kinds, counting synonyms and the groups' other names too."""
        relation = self.relation
        return Labels.select(
            "-",
            same=relation.among("same", "same_core"),
            synonym=self.referents.among("same"),
            close=relation.among("spelling", "typo", "plural", "fuller", "reordered"),
            acronym=relation.among("acronym", "clipped"),
            alias=self.shares_name & ~relation.among("other_mark", "same_end", "same_start"),
            part=relation.among("end", "start", "inside"),
        )

    @lazy
    def is_possible(self) -> Bools:
        distinct = self.referents.among("differ") & ~self.match.among("same", "acronym")
        # Without types or shared words, nothing tells 墨西哥 in 墨西哥鸡肉卷 from a surname in a full name.
        unfounded = self.match.among("part", "acronym") & self.type.among("-") & (self.context == 0)
        return ~(self.match.among("-") | distinct | unfounded) | self.groups.evidence.every_mention

    @column
    def shares_name(self) -> Bools:
        """Whether they have a name in common that is not rare in either."""
        return self._dots(self.groups.identities) > 0.15

    @column
    def referents(self) -> Labels:
        """Whether the lexicon has the two names for the "same" thing, they "differ", or it has only "one"."""
        return self._of_names(self.forms.referent)

    @column
    def numbers(self) -> Labels:
        """Whether the digits in the names are the "same", they "differ", or only "one" has any."""
        return self._of_names(self.forms.numbers)

    @column
    def types(self) -> Labels:
        """Whether the types are the "same", they "differ", or only "one" is known."""
        return _agreement(self.groups.type.ids[self.short], self.groups.type.ids[self.long])

    @column
    def type(self) -> Labels:
        """The type that both have, or that one has where the other has none; else "mixed"."""
        types = self.groups.type
        either = np.maximum(types.ids[self.short], types.ids[self.long])
        return Labels((*types.names, "mixed"), np.where(self.types.among("differ"), len(types.names), either))

    @column
    def genders(self) -> Labels:
        """Whether the genders are the "same", they "differ", or only "one" is known."""
        return _agreement(self.groups.gender[self.short], self.groups.gender[self.long])

    @lazy
    def _shared_documents(self) -> Floats:
        return self._dots(self.groups.documents)

    @column
    def together(self) -> Ints:
        """The number of documents that have both, in steps."""
        return bucket(self._shared_documents, 1, 2, 4)

    @column
    def overlap(self) -> Ints:
        """The share of the rarer one's documents that have the other too, in steps."""
        counts = np.diff(self.groups.documents.indptr)
        return bucket(self._shared_documents / np.minimum(counts[self.short], counts[self.long]), 0.3, 0.7)

    @column
    def qualified(self) -> Ints:
        """How many of the two names mostly have a word before them."""
        return self.groups.is_qualified[self.short].astype(np.int64) + self.groups.is_qualified[self.long]

    @lazy
    def topic_cosine(self) -> Floats:
        return self._dots(self.groups.topics)

    @lazy
    def window_cosine(self) -> Floats:
        return self._dots(self.groups.windows)

    @column
    def topic(self) -> Ints:
        """How alike their documents are, in steps."""
        return bucket(self.topic_cosine, *_LIKENESS)

    @column
    def window(self) -> Ints:
        """How alike the words near their mentions are, in steps."""
        return bucket(self.window_cosine, *_LIKENESS[1::2], 0.6)

    @column
    def context(self) -> Ints:
        """Both likenesses together, in four broad steps."""
        return bucket(self.topic_cosine + self.window_cosine / 2, 0.05, 0.12, 0.3)

    @column
    def text_length(self) -> Ints:
        """How much text the one with less has, in steps. Headlines may share no word, and yet agree."""
        lengths = self.groups.text_length
        return bucket(np.minimum(lengths[self.short], lengths[self.long]), 30, 70)

    @column
    def rivals(self) -> Labels:
        """Whether the long name is the "only" one that the short could stand for, the "best", or "worse"."""
        fits = self.match.among("part", "acronym", "alias")
        likeness = (self.topic_cosine + self.window_cosine) * fits
        best, count = np.zeros(self.groups.size, np.float32), np.bincount(self.short, fits, self.groups.size)
        np.maximum.at(best, self.short, likeness)
        return Labels.select(
            "worse", none=~fits, only=count[self.short] == 1, best=likeness >= best[self.short]
        )

    @block
    def cosines(self) -> Floats:
        """The square roots of both likenesses."""
        return np.sqrt(np.stack([self.topic_cosine, self.window_cosine], 1))

    # The rest serves the linking of descriptions and pronouns.

    @column
    def heads(self) -> Labels:
        """Whether the usual wordings have the "same" head or a "synonym", or "some" others do."""
        senses = self.groups.aliases @ self.forms.senses
        return Labels.select(
            "-",
            same=self._of_names(self.forms.head).among("same"),
            synonym=self._of_names(self.forms.sense).among("same"),
            some=self._dots(senses) > 0,
        )

    @column
    def classes(self) -> Labels:
        """Whether WordNet has the heads in the "same" broad class, or they "differ" in it."""
        return self._of_names(self.forms.noun_class)

    @column
    def wording(self) -> Ints:
        """How alike the mentions' own words are, in steps."""
        return bucket(self._dots(self.groups.summed(self.groups.evidence.wordings)), 0.01, 0.2, 0.4, 0.6, 0.9)

    @column
    def before(self) -> Ints:
        """How alike the two words before the mentions are, in steps."""
        return bucket(self._dots(self.groups.summed(self.groups.evidence.before)), 0.02, 0.15, 0.4, 0.8)

    @column
    def after(self) -> Ints:
        """How alike the two words after the mentions are, in steps."""
        return bucket(self._dots(self.groups.summed(self.groups.evidence.after)), 0.02, 0.15, 0.4, 0.8)

    @column
    def story(self) -> Ints:
        """How alike their documents are, in four broad steps; 4 if they share one."""
        return np.where(self.together > 0, 4, bucket(self.topic_cosine, 0.08, 0.16, 0.27))

    @column
    def distance(self) -> Ints:
        """For two single mentions of a document, the places from the long to the short, in steps; else 0."""
        groups = self.groups
        steps = groups.first[self.short] - groups.first[self.long]
        single = (groups.sizes[self.short] == 1) & (groups.sizes[self.long] == 1)
        return np.sign(steps) * bucket(np.abs(steps), 1, 2, 3, 5, 9) * (single & (self.together > 0))

    @column
    def gap(self) -> Labels:
        """The short text between two mentions that follow each other."""
        gap, first = self.groups.evidence.gap, self.groups.first
        between = gap.ids[np.maximum(first[self.short], first[self.long])]
        return Labels((*gap.names, "-"), np.where(np.abs(self.distance) == 1, between, len(gap.names)))

    @column
    def apposed(self) -> Ints:
        """How often a mention of one follows a mention of the other after at most a comma, in steps."""
        groups = self.groups
        own = indicators(groups.group, groups.size)
        later = groups.evidence.gap.among("", ",").nonzero()[0]
        counts = own[later].T @ own[later - 1]
        return bucket(csr_array(counts + counts.T)[self.short, self.long], 1, 2)
