"""Predicates and appositions: GUM links them, LitBank only marks them, and OntoNotes does neither."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from crfcoref.coref.mentions.descriptions import APPOSITIONS, PREDICATES, SCHEME, described
from crfcoref.coref.mentions.phrases import Phrases
from crfcoref.document import Document
from crfcoref.languages import CODES, language_of, shipped_language
from crfcoref.model import Model
from crfcoref.syntax.pipeline import given_syntax
from crfcoref.training.stage import Run

log = logging.getLogger(__name__)

_TRAIT, _TABLE = "appositions_are_mentions", "traits.txt"
_FEWEST = 3


class Usage(NamedTuple):
    """Counts of the descriptions whose host is a mention."""

    total: int
    marked: int
    linked: int

    @property
    def are_marked(self) -> bool:
        return self.marked >= _FEWEST and 2 * self.marked > self.total

    @property
    def are_often_marked(self) -> bool:
        return self.marked >= _FEWEST and 7 * self.marked > self.total

    @property
    def are_linked(self) -> bool:
        return self.are_marked and 10 * self.linked > 7 * self.total


def adopt_scheme(run: Run) -> None:
    """Set the models to treat descriptions and singletons as the parsed corpus mostly does."""
    documents, model = run.documents, run.model
    sizes = [len(chain.mentions) for document in documents for chain in document.chains]
    usages, language = dict(_usages(documents, model)), model.language
    for kind, usage in usages.items():
        log.info("of %d %s, the corpus marks %d and links %d", usage.total, kind, usage.marked, usage.linked)
    native = language.code in CODES and _TRAIT in shipped_language(language.code).traits
    # A base that already tells mentions from other phrases can learn which of the appositions count.
    marked = usages[APPOSITIONS].are_often_marked if run.adapts else usages[APPOSITIONS].are_marked
    if (marked or native) != (_TRAIT in language.traits):
        traits = " ".join(sorted(language.traits ^ {_TRAIT}))
        language = language_of(language.code, language.tables | {_TABLE: f"{traits}\n"})
    for own in run.models:
        own.about["singletons"] = 10 * sizes.count(1) > len(sizes)
        own.language, own.about[SCHEME] = language, [kind for kind in usages if usages[kind].are_linked]


def _usages(documents: Sequence[Document], model: Model) -> Iterator[tuple[str, Usage]]:
    phrases = Phrases(given_syntax(documents, model, entities=True))
    spans = [[mention for chain in document.chains for mention in chain.mentions] for document in documents]
    sizes = [len(chain.mentions) for document in documents for chain in document.chains]
    entity = np.full(phrases.tokens.size + 1, -1)
    starts, stops = phrases.tokens.segments.rows_of(spans)
    whole = stops > starts
    entity[phrases.head_of(starts[whole], stops[whole])] = np.arange(len(sizes)).repeat(sizes)[whole]
    for kind in (APPOSITIONS, PREDICATES):
        hosts = entity[described(phrases, kind)]
        own, hosts = entity[:-1][hosts >= 0], hosts[hosts >= 0]
        yield kind, Usage(len(hosts), int((own >= 0).sum()), int((own == hosts).sum()))
