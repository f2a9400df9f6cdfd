"""Training of the front end's stages. Each takes documents and its templates, and returns a CRF."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from crfcoref.arrays import Bools, counts_before, starts_of
from crfcoref.crf.crf import Crf
from crfcoref.crf.crfsuite import Regime, train_crf
from crfcoref.crf.examples import Examples
from crfcoref.crf.features import Features
from crfcoref.crf.labels import Labels
from crfcoref.crf.spans import Spans
from crfcoref.crf.table import Table
from crfcoref.crf.templates import Templates
from crfcoref.document import Document, Entity
from crfcoref.errors import TrainingError
from crfcoref.model import Model
from crfcoref.syntax.batch import Segments
from crfcoref.syntax.parser import States
from crfcoref.syntax.pipeline import ENTITY_CODEC, given_syntax, segment
from crfcoref.syntax.segmenter import WORD_CODEC, Gaps, piece_runs, pieces_of, sentence_gaps, token_gaps
from crfcoref.syntax.trees import Attached, Parsed
from crfcoref.syntax.words import Tagged, Words
from crfcoref.training.coref.gold import is_model_labelled
from crfcoref.training.course import Course
from crfcoref.training.folds import outside, with_predicted_syntax, with_predicted_tags
from crfcoref.training.syntax.contractions import with_contractions
from crfcoref.training.syntax.parser import train_parser
from crfcoref.training.syntax.projected_parser import train_projected_parser

TABLES: dict[str, type[Table]] = {
    "tokens": Gaps,
    "sentences": Gaps,
    "tags": Words,
    "parser": States,
    "deprels": Attached,
    "entities": Tagged,
}
Trainer = Callable[[Sequence[Document], Templates, Model], Crf]

_FOLD_ITERATIONS = 30
_ENTITY_TYPES = {
    **dict.fromkeys(("person", "per"), "person"),
    **dict.fromkeys(("organization", "org"), "organization"),
    **dict.fromkeys(("place", "loc", "gpe", "fac"), "place"),
    **dict.fromkeys(("time", "date"), "time"),
}


def has_trees(document: Document) -> bool:
    tokens = document.tokens
    return bool(tokens and tokens.tags and tokens.deprels and tokens.heads is not None)


def train(course: Course, *, whole_folds: bool) -> None:
    """Train the stages that the course asks for. Unless `whole_folds`, the folds learn only tags."""
    if set(course.templates).isdisjoint(TABLES):
        return
    model = course.model
    documents = [with_entities(document, model) for document in course.documents if has_trees(document)]
    if not documents:
        raise TrainingError("the front end learns from tags and dependency trees, and the corpus has none.")

    def teach(stage: str, fit: Trainer, fit_fold: Trainer | None = None) -> None:
        def fit_all(templates: Templates) -> Crf:
            crf = fit(documents, templates, model)
            for at, fold in enumerate(course.folds):
                others = outside(documents, at)
                usable = any(document.entities for document in others) if stage == "entities" else others
                wanted = fit_fold and usable and (whole_folds or stage == "tags")
                fold.stages[stage] = fit_fold(others, templates, fold) if fit_fold and wanted else crf
            return crf

        course.teach(stage, fit_all)

    if "tokens" in course.templates and "contractions.txt" not in model.language.tables:
        for one in (model, *course.folds):
            one.language = with_contractions(one.language, documents)
    teach("tokens", train_tokens)
    teach("sentences", train_sentences)
    teach("tags", train_tags, partial(train_tags, iterations=_FOLD_ITERATIONS))
    documents = with_predicted_tags(documents, course.folds)
    # The parser gains most from a teacher's trees. The folds do without, which saves time.
    taught = [document for document in course.extra if is_model_labelled(document) and has_trees(document)]
    taught = with_predicted_tags(taught, course.folds) if "parser" in course.templates else []
    teach("parser", lambda own, *rest: train_arcs([*own, *taught], *rest), train_arcs)
    teach("deprels", train_deprels, partial(train_deprels, iterations=_FOLD_ITERATIONS))
    if "entities" in course.templates:
        # Names are often labelled in a corpus of their own, without trees.
        named = [document for document in course.documents if document.entities and not has_trees(document)]
        parsed = with_predicted_syntax(named, course.folds)
        documents += [replace(one, tokens=other.tokens) for one, other in zip(named, parsed, strict=True)]
    if any(document.entities for document in documents) or len(course.templates) == 1:
        teach("entities", train_entities, train_entities)


def _train_gaps(gaps: Gaps, splits: Bools, templates: Templates) -> Crf:
    labels = Labels.select("join", split=splits).tolist()
    return train_crf(Examples.of(templates, [gaps]), labels, Regime(l1=0.05, l2=0.1, all_labels=True))


def train_tokens(documents: Sequence[Document], templates: Templates, model: Model) -> Crf:
    gold = segment(documents, model)
    pieces = pieces_of(gold.batch, model)
    if templates.transitions:
        runs, opens = piece_runs(pieces), np.isin(pieces.starts, gold.starts)
        opens[starts_of(runs.lengths)] = True
        starts = opens.nonzero()[0]
        labels = WORD_CODEC.encode(Spans.untyped(starts, np.append(starts[1:], runs.size)), runs.size)
        return train_crf(
            Examples.of(templates, [runs]), labels.tolist(), Regime(l1=0.05, l2=1, all_labels=True)
        )
    gaps = token_gaps(pieces)
    return _train_gaps(gaps, np.isin(pieces.starts[gaps.after], gold.starts), templates)


def train_sentences(documents: Sequence[Document], templates: Templates, model: Model) -> Crf:
    gold = segment(documents, model)
    gaps = sentence_gaps(Segments.of(gold.batch, gold.starts, gold.ends, gold.vocabulary.tokens, model))
    return _train_gaps(gaps, np.isin(gaps.after, counts_before(gold.lengths)), templates)


def train_tags(
    documents: Sequence[Document], templates: Templates, model: Model, iterations: int = 70
) -> Crf:
    tags = [tag for document in documents if document.tokens for tag in document.tokens.tags or ()]
    examples = Examples.of(templates, [Words(segment(documents, model))])
    return train_crf(examples, tags, Regime(l1=0.1, l2=0.15, iterations=iterations))


def train_arcs(documents: Sequence[Document], templates: Templates, model: Model) -> Crf:
    fit = train_projected_parser if Features(templates, States).projected else train_parser
    return fit(given_syntax(documents, model), templates)


def train_deprels(
    documents: Sequence[Document], templates: Templates, model: Model, iterations: int = 50
) -> Crf:
    treebank = given_syntax(documents, model)
    examples = Examples.of(
        templates, [Attached(treebank.segments, treebank.tag, treebank.heads)], min_count=2
    )
    return train_crf(examples, treebank.deprel.tolist(), Regime(l1=0.2, l2=0.3, iterations=iterations))


def train_entities(documents: Sequence[Document], templates: Templates, model: Model) -> Crf:
    if not (named := [document for document in documents if document.entities]):
        raise TrainingError("the corpus has no named entities, and no typed mentions.")
    tokens = given_syntax(named, model, entities=True)
    labels = ENTITY_CODEC.encode(tokens.entities, tokens.size).tolist()
    return train_crf(Examples.of(templates, [tokens]), labels, Regime(l1=0.1, l2=0.5))


def with_entities(document: Document, model: Model) -> Document:
    """Return the document with named entities: its own, or else the names within its typed mentions."""
    typed = [(mention, chain.type) for chain in document.chains if chain.type for mention in chain.mentions]
    if document.entities or not typed:
        return document
    tokens = given_syntax([document], model, entities=True)
    starts, stops = tokens.segments.rows_of([[mention for mention, _ in typed]])
    names = {
        name: _ENTITY_TYPES.get(kind.lower(), "other")
        for start, stop, (_, kind) in zip(starts.tolist(), stops.tolist(), typed, strict=True)
        for name in _name_within(tokens, start, stop, kind)
    }
    entities, free = [], 0
    for (start, stop), kind in sorted(names.items(), key=lambda item: (item[0][0], -item[0][1])):
        if start >= free:
            span = document.span(int(tokens.segments.starts[start]), int(tokens.segments.ends[stop - 1]))
            entities.append(Entity(span.start, span.end, span.text, kind))
            free = stop
    return replace(document, entities=entities)


def _name_within(tokens: Parsed, start: int, stop: int, kind: str) -> Iterator[tuple[int, int]]:
    """Yield the run of capitalised words around a mention's head, if the head is a proper noun."""
    span = slice(start, stop)
    proper = tokens.category[span].among("PROPN")
    heads = ((tokens.heads[span] < start) | (tokens.heads[span] >= stop)).nonzero()[0]
    if not len(heads) or not proper[heads[0]]:
        return
    capital = tokens.casing[span].among("capital", "upper") & tokens.category[span].among(
        "ADJ", "NOUN", "VERB"
    )
    named = proper | (capital & ~tokens.place[span].among("first"))
    linking = tokens.category[span].among("ADP", "DET", "PART") & (_ENTITY_TYPES.get(kind) != "person")
    linking |= ~tokens.spaced[span] & ~np.append(tokens.spaced[span][1:], True)  # a hyphen
    run = (~named & ~linking).cumsum()
    inside = (named & (run == run[heads[0]])).nonzero()[0]
    yield start + int(inside[0]), start + int(inside[-1]) + 1
