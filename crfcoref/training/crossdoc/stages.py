"""Training of the stages that link entities across documents."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np

from crfcoref.arrays import Bools, Floats
from crfcoref.crf.crf import Crf
from crfcoref.crf.examples import Examples
from crfcoref.crf.labels import Labels
from crfcoref.crf.ranking import train_ranker
from crfcoref.crf.templates import Templates
from crfcoref.crossdoc.formats.linked import ace_type
from crfcoref.crossdoc.groups import Evidence
from crfcoref.crossdoc.methods import MENTIONS_STAGE, NAMES_STAGE, Judge, judge_of, learned
from crfcoref.crossdoc.naming import single_mentions, with_names
from crfcoref.crossdoc.pairs import GroupPairs
from crfcoref.crossdoc.references import References
from crfcoref.crossdoc.vectors import dots, indicators
from crfcoref.document import Document
from crfcoref.errors import TrainingError
from crfcoref.lexicon import Lexicon
from crfcoref.stages import Stage, declare
from crfcoref.training.crossdoc import disguises
from crfcoref.training.folds import Fold
from crfcoref.training.stage import Group

_ROUNDS = 3


@dataclass(frozen=True, eq=False)
class _Corpus:
    """A corpus to link, with its answers. The arrays have one entry for each reference."""

    evidence: Evidence
    entities: Labels
    """Empty where the corpus gives none."""
    local: Bools
    """Whether the entity's id holds only within a story, so that one name under two ids proves nothing."""

    @classmethod
    def of(cls, documents: Sequence[Document], lexicon: Lexicon, *, every_mention: bool = False) -> _Corpus:
        references, entities, local = References(), [], []
        for document in documents:
            chains = single_mentions(document) if every_mention else with_names(document).chains
            chains = [chain for chain in chains if chain.name]
            references.add(document, chains)
            entities += [chain.entity or "" for chain in chains]
            in_story = "topic" in document.fields and not every_mention
            local += [in_story and ace_type(chain.type) != "PER" for chain in chains]
        if not any(entities):
            raise TrainingError("no chain of the corpus has an entity id to learn from.")
        evidence = Evidence(references, lexicon, every_mention=every_mention)
        return cls(evidence, Labels.of(entities), np.array(local))

    def answers(self, pairs: GroupPairs) -> tuple[Bools, Bools]:
        """Return whether each pair is mostly one entity, and whether the corpus tells."""
        groups, given = pairs.groups, ~self.entities.among("")
        counts = groups.members.multiply(given).tocsr() @ indicators(
            self.entities.ids, len(self.entities.names)
        )
        known = groups.members @ given
        right = dots(counts, pairs.short, pairs.long) > known[pairs.short] * known[pairs.long] / 2
        local = groups.members @ self.local > groups.sizes / 2
        doubtful = (local[pairs.short] | local[pairs.long]) & ~pairs.match.among("-", "part")
        labelled = np.sign(known[pairs.short]) + np.sign(known[pairs.long])
        # Where one of two equal names has no id, it was more often overlooked than judged to differ.
        needed = 1 + pairs.match.among("same", "synonym")
        return right, right | ((labelled >= needed) & ~doubtful)


def _named(fold: Fold) -> Iterator[_Corpus]:
    documents, lexicon, random = fold.documents, fold.model.lexicon, Random(0)
    # Ids from two corpora cannot be compared.
    for corpus in ([d for d in documents if ("topic" in d.fields) == stories] for stories in (False, True)):
        if not any(chain.entity for document in corpus for chain in document.chains):
            continue
        headlines = [part for document in corpus for part in disguises.as_headlines(document, random)]
        copies = [
            corpus,
            disguises.with_namesakes(corpus, random, share=0.4)[0],
            [disguises.as_tagged(disguises.with_variants(d, random, 0.2), random) for d in corpus],
            [disguises.without_types(d) for d in disguises.with_namesakes(corpus, random, share=0.4)[0]],
            disguises.with_namesakes(headlines, random, share=0.3)[0],
            [disguises.without_types(disguises.with_variants(d, random, 0.1)) for d in headlines],
        ]
        yield from (_Corpus.of(copy, lexicon) for copy in copies if copy)


def _mentioned(fold: Fold) -> Iterator[_Corpus]:
    complete = [d for d in fold.documents if all(chain.entity for chain in d.chains)]
    yield _Corpus.of(complete, fold.model.lexicon, every_mention=True)


def _train(l2: float, templates: Templates, folds: Iterable[Iterable[_Corpus]]) -> Crf:
    """Link the corpora, first by their answers and then by the model so far, and learn from each pass."""
    corpora, crf = [corpus for fold in folds for corpus in fold], None
    for _ in range(_ROUNDS):
        seen = [item for corpus in corpora for item in _passes(corpus, judge_of(crf) if crf else None)]
        examples = Examples.of(templates, [pairs for pairs, _, _ in seen], min_count=3)
        right, told = (np.concatenate([item[at] for item in seen]) for at in (1, 2))
        examples = examples.only(told)
        crf = train_ranker(examples, np.arange(len(examples)), right[told], l2=l2, iterations=80)
    assert crf
    return crf


def _passes(corpus: _Corpus, judge: Judge | None) -> list[tuple[GroupPairs, Bools, Bools]]:
    seen = []

    def watch(pairs: GroupPairs) -> Floats:
        right, told = corpus.answers(pairs)
        seen.append((pairs, right, told & pairs.is_possible))
        return judge(pairs) if judge else right * np.random.default_rng(0).uniform(0.5, 1, pairs.size)

    learned(corpus.evidence, np.full(len(corpus.evidence), -1), watch)
    return seen


def _has_entities(document: Document) -> bool:
    return any(chain.entity for chain in document.chains)


GROUP = Group(Fold, _has_entities, "entity ids", lambda document: True, parsed=False, in_all=False)
declare(
    Stage(NAMES_STAGE, GroupPairs, _named, partial(_train, 6.0), "crossdoc"),
    Stage(MENTIONS_STAGE, GroupPairs, _mentioned, partial(_train, 10.0), "crossdoc"),
)
