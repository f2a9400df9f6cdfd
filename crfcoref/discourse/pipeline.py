"""The discourse stages in order, from a batch's syntax to its relations."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import attrgetter

import numpy as np

from crfcoref.arrays import Floats
from crfcoref.crf.decoding import softmax
from crfcoref.crf.labels import Labels
from crfcoref.discourse.arguments import Arg1, Arg2, reads_words
from crfcoref.discourse.connectives import Connectives, find_connectives
from crfcoref.discourse.extents import Extents, find_argument
from crfcoref.discourse.findings import Findings
from crfcoref.discourse.implicit import Sites
from crfcoref.discourse.parts import Parts
from crfcoref.discourse.scope import Scope
from crfcoref.discourse.senses import choose_senses
from crfcoref.discourse.tokens import Clausal
from crfcoref.document import Document, Relation
from crfcoref.errors import InputError
from crfcoref.model import Model
from crfcoref.syntax.trees import Parsed

STAGES = ("connective", "sense", "arg2", "scope", "arg1", "extent", "relation-confidence")
"""Those that explicit relations need."""

CONSTITUENCY = "constituency"
"""The card's entry that is true if the discourse stages learned from constituency trees."""

Trees = Sequence[Sequence[str] | None]
"""Each text's `Tokens.trees`."""


def find_relations(
    parsed: Parsed, model: Model, trees: Trees | None = None, *, implicit: bool = False
) -> list[list[Relation]]:
    """Return each text's relations, in the order of their connectives."""
    tokens = token_table(parsed, model, trees)
    return relations_of(analyse(tokens, model, implicit=implicit), tokens, model)


def relations_of(findings: Iterable[Findings], tokens: Clausal, model: Model) -> list[list[Relation]]:
    texts: list[list[Relation]] = [[] for _ in range(len(tokens.segments.batch))]
    for found in findings:
        for text, relation in found.relations(model.stages.get("relation-confidence")):
            texts[text].append(relation)
    return [sorted(relations, key=attrgetter("start")) for relations in texts]


def analyse(tokens: Clausal, model: Model, *, implicit: bool) -> list[Findings]:
    """Return the relations of each type. The explicit ones are the same with `implicit` and without."""
    explicit = _signalled("Explicit", *find_connectives(tokens, model["connective"]), model)
    if not implicit:
        return [explicit]
    found, pieces = [explicit], explicit.connectives.pieces
    if "altlex" in model.stages:
        phrases, chances = find_connectives(tokens, model["altlex"])
        owners, rows = phrases.parts.rows()
        free = np.bincount(owners, pieces.connective_of[rows] >= 0, phrases.size) == 0
        found.append(_signalled("AltLex", phrases.only(free), chances[free], model))
    sites = Sites.among(pieces, *((one.connectives, one.arguments[0]) for one in found if one.arguments))
    return [*found, _implicit(*sites.classify(model["implicit"]), model)]


def _signalled(type: str, connectives: Connectives, chances: Floats, model: Model) -> Findings:
    senses, of_sense = find_senses(connectives, model)
    if "arg2" not in model.stages or not connectives.size:
        return Findings(type, connectives, senses, (), connective=chances, sense=of_sense)
    arg2, of_arg2 = find_arg2(connectives, senses, model)
    arg1, of_scope, of_arg1 = find_arg1(connectives, senses, arg2, model)
    steps = {"connective": chances, "sense": of_sense, "arg2": of_arg2, "scope": of_scope, "arg1": of_arg1}
    return Findings(type, connectives, senses, (arg1, arg2), **steps)


def _implicit(sites: Sites, senses: Labels, chances: Floats, model: Model) -> Findings:
    def best(extents: Extents) -> tuple[Parts, Floats]:
        inside, chances = extents.choose(extents.scores(model["extent"]))
        return extents.rows.parts(inside), chances

    if not sites.size:
        return Findings("Implicit", sites, senses, ())
    arg2, of_arg2 = best(sites.arg2_candidates(senses))
    arg1, of_arg1 = best(sites.arg1_candidates(senses, arg2))
    return Findings("Implicit", sites, senses, (arg1, arg2), sense=chances, arg2=of_arg2, arg1=of_arg1)


def trees_of(documents: Sequence[Document]) -> Trees:
    return [document.tokens.trees if document.tokens else None for document in documents]


def token_table(parsed: Parsed, model: Model, trees: Trees | None) -> Clausal:
    """Show the stages the kind of tree that they learned from."""
    if not model.about.get(CONSTITUENCY):
        return Clausal(parsed)
    brackets = [tree for text in trees or () for tree in text or ()]
    if len(brackets) != len(parsed.lengths):
        raise InputError(
            "This model's discourse stages learned from constituency trees, and the input has none. "
            "Give it trees, or train the stages on the corpus without them."
        )
    return Clausal(parsed, brackets)


def find_senses(connectives: Connectives, model: Model) -> tuple[Labels, Floats]:
    if "sense" not in model.stages:
        return Labels(("",), np.zeros(connectives.size, np.int64)), np.ones(connectives.size)
    return choose_senses(model["sense"].labels, softmax(model["sense"].scores(connectives)))


def find_arg2(connectives: Connectives, senses: Labels, model: Model) -> tuple[Parts, Floats]:
    crf = model["arg2"]
    rows = Arg2(connectives, senses, by_word=reads_words(crf.templates))
    return find_argument(rows, crf, model.stages.get("extent"))


def find_arg1(
    connectives: Connectives, senses: Labels, arg2: Parts, model: Model
) -> tuple[Parts, Floats, Floats]:
    """Return Arg1, the probability of its sentence, and its probability within that."""
    crf, sentences = model["arg1"], None
    of_scope: Floats = np.ones(connectives.size)
    if not reads_words(crf.templates):
        sentences, of_scope = Scope(connectives, arg2).choose(model["scope"])
    arg1, chances = find_argument(Arg1(connectives, senses, arg2, sentences), crf, model.stages.get("extent"))
    return arg1, of_scope, chances
