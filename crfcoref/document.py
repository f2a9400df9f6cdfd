"""A text and its annotations. Offsets are code points into the text, end exclusive."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from crfcoref.arrays import Ints

Offsets = tuple[int, int]

REWRITE_THRESHOLD = 0.6
"""The confidence below which a pronoun is left alone, where no model has chosen its own."""


@dataclass(slots=True)
class Span:
    start: int
    end: int
    text: str


Node = tuple[int, int, int]
"""A CoNLL-U node: its sentence, its word's number and, for an empty node, the number after the dot."""


@dataclass(slots=True, frozen=True)
class Nodes:
    """Where a mention lies in a treebank. Offsets cannot tell a zero, or one half of a contraction."""

    words: tuple[Node, ...]
    head: Node
    dependencies: frozenset[tuple[str, str]] = frozenset()
    """The parents and relations of a head that is an empty node."""
    head_stated: bool = True
    """False if the file gives no head, and this one is the dependency tree's."""


@dataclass(slots=True)
class Mention(Span):
    """A phrase that refers to something."""

    head: Span | None = None
    kind: str | None = None
    """"name", "nominal", "pronoun", "coordination" or "event"."""
    parts: tuple[Span, ...] = ()
    """The pieces of a discontinuous mention; empty for an ordinary one."""
    nodes: Nodes | None = field(default=None, compare=False, repr=False)
    """Set on a mention that was read from CorefUD."""


@dataclass(slots=True)
class Entity(Span):
    """A proper name, with its type."""

    type: str


@dataclass(slots=True)
class Chain:
    """The mentions of one entity, in text order."""

    mentions: list[Mention]
    name: str | None = None
    aliases: list[str] = field(default_factory=list)
    type: str | None = None
    gender: str | None = None
    entity: str | None = None
    """An identity that holds across documents."""


@dataclass(slots=True)
class Alternative(Span):
    """A runner-up for a pronoun's antecedent."""

    confidence: float


@dataclass(slots=True)
class Pronoun(Span):
    anaphoric: bool
    confidence: float
    """The probability that `antecedent` is right or, without one, that there is none."""
    antecedent: Span | None = None
    alternatives: list[Alternative] = field(default_factory=list)
    antecedents: list[Span] = field(default_factory=list)
    """The parts of a split antecedent. Such a pronoun joins no chain."""
    chain: int | None = None
    """An index into the document's chains."""


@dataclass(slots=True)
class Quotation(Span):
    speaker: Span | None = None
    chain: int | None = None
    """The speaker's chain, as an index into the document's chains."""
    addressee: int | None = None
    """The chain of the person who is spoken to."""
    confidence: float = 1.0
    """The probability that `chain` is the speaker's; 0 where a model has found no speaker."""


@dataclass(slots=True)
class Relation:
    """A discourse relation. A discontinuous connective or argument is several spans."""

    connective: list[Span]
    """Empty in an implicit relation."""
    sense: str
    """Two levels of PDTB 3, as in "Temporal.Asynchronous". A corpus's sense is as the corpus has it."""
    arg1: list[Span]
    arg2: list[Span]
    type: str = "Explicit"
    """"Explicit", "AltLex" or "Implicit". A corpus may have others."""
    other_senses: list[str] = field(default_factory=list)
    full_sense: str = field(default="", compare=False)
    """The sense with its third level where it has one, as in "Temporal.Asynchronous.Precedence"."""
    confidence: float | None = field(default=None, compare=False)
    """The probability that there is such a relation, with this `sense`. A corpus gives none."""

    def __post_init__(self) -> None:
        self.full_sense = self.senses[0]

    @property
    def senses(self) -> list[str]:
        """All its senses in full. Where `sense` has been corrected, that overrules `full_sense`."""
        refines = not self.sense or self.full_sense.startswith(f"{self.sense}.")
        return [self.full_sense if refines else self.sense, *self.other_senses]

    @property
    def start(self) -> int:
        """Where its connective begins, or else its Arg2."""
        spans = self.connective or self.arg2 or self.arg1
        return spans[0].start if spans else 0


@dataclass(slots=True)
class Replacement(Span):
    """A pronoun, and the words that can stand in its place."""

    replacement: str
    chain: int | None
    confidence: float
    """The probability that `replacement` names the right entity."""
    sure: bool | None = field(default=None, compare=False)
    """Whether that reaches the model's own threshold."""

    def passes(self, threshold: float | None) -> bool:
        if threshold is None and self.sure is not None:
            return self.sure
        return self.confidence >= (REWRITE_THRESHOLD if threshold is None else threshold)


@dataclass(slots=True)
class Edit:
    """One change in rewritten text: `source` is in the document, `output` in the rewritten text."""

    source: Span
    output: Span
    chain: int | None
    confidence: float


@dataclass(slots=True, eq=False)
class Tokens:
    """A document's words and syntax. Every field but the sentences' has one entry per token."""

    starts: Ints
    ends: Ints
    words: list[str]
    """Usually the text between the offsets; a part of a contraction may be spelled otherwise."""
    sentence_starts: Ints
    """The index of each sentence's first token."""
    tags: list[str] | None = None
    """The treebank's own tags (XPOS), or universal ones where it has no others."""
    heads: Ints | None = None
    """The index of each token's head, counted over the document; -1 for a root."""
    deprels: list[str] | None = None
    speakers: list[str] | None = None
    """Empty where the speaker is unknown."""
    trees: list[str] | None = None
    """Each sentence's constituency tree, in brackets."""
    universal_tags: list[str] | None = None
    """Universal Dependencies' parts of speech (UPOS)."""

    def __len__(self) -> int:
        return len(self.words)

    def sentence_bounds(self) -> list[tuple[int, int]]:
        """Return each sentence's first token and the token after its last."""
        firsts = self.sentence_starts.tolist()
        return list(zip(firsts, [*firsts[1:], len(self)], strict=False))


@dataclass(slots=True)
class Document:
    text: str
    id: str = ""
    tokens: Tokens | None = None
    entities: list[Entity] = field(default_factory=list)
    chains: list[Chain] = field(default_factory=list)
    pronouns: list[Pronoun] = field(default_factory=list)
    quotations: list[Quotation] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    replacements: list[Replacement] = field(default_factory=list)
    """In text order, never overlapping."""
    fields: dict[str, Any] = field(default_factory=dict)
    """The user's other fields, passed through untouched."""
    layout: object = None
    """Whatever else the document's file held. Only `crfcoref.formats` looks inside."""
    labelling: Literal["complete", "sparse", "partial", "pronouns", "item", "model"] = "complete"
    """What training may take its labels for. In a "sparse" one a pronoun in no chain may have an antecedent,
    and in a "partial" one so may any phrase. "pronouns" is partial, with pronouns for things labelled too.
    An "item" labels one pronoun and its candidates, as GAP's do.
    """

    def span(self, start: int, end: int) -> Span:
        return Span(start, end, self.text[start:end])

    @property
    def sentences(self) -> list[Span]:
        if self.tokens is None:
            return []
        starts, ends = self.tokens.starts.tolist(), self.tokens.ends.tolist()
        return [self.span(starts[first], ends[stop - 1]) for first, stop in self.tokens.sentence_bounds()]

    def edits(self, start: int = 0, end: int | None = None, *, threshold: float | None = None) -> list[Edit]:
        """Return the changes that `resolved` makes with the same arguments."""
        start, end, _ = slice(start, end).indices(len(self.text))
        edits, shift = [], -start
        for item in self.replacements:
            if start <= item.start and item.end <= end and item.passes(threshold):
                at = item.start + shift
                output = Span(at, at + len(item.replacement), item.replacement)
                edits.append(Edit(self.span(item.start, item.end), output, item.chain, item.confidence))
                shift = output.end - item.end
        return edits

    def resolved(self, start: int = 0, end: int | None = None, *, threshold: float | None = None) -> str:
        """Return the text, or one passage of it, with pronouns replaced by their referents.

        By default, the threshold of confidence is the model's own.
        """
        pieces = []
        for edit in self.edits(start, end, threshold=threshold):
            pieces += [self.text[start : edit.source.start], edit.output.text]
            start = edit.source.end
        return "".join([*pieces, self.text[start:end]])
