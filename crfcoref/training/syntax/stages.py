"""The front end's stages, and their examples."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from crfcoref.arrays import Bools, counts_before, starts_of
from crfcoref.crf.crf import Crf
from crfcoref.crf.crfsuite import Regime
from crfcoref.crf.features import Features
from crfcoref.crf.labels import Labels
from crfcoref.crf.spans import Spans
from crfcoref.crf.table import lazy
from crfcoref.crf.templates import Templates
from crfcoref.stages import Stage, declare
from crfcoref.syntax.batch import Segments
from crfcoref.syntax.parser import States
from crfcoref.syntax.pipeline import ENTITY_CODEC, segment
from crfcoref.syntax.segmenter import WORD_CODEC, Gaps, piece_runs, pieces_of, sentence_gaps, token_gaps
from crfcoref.syntax.tagging import tag
from crfcoref.syntax.trees import Attached, has_trees
from crfcoref.syntax.words import Tagged, Words
from crfcoref.training.folds import Fold
from crfcoref.training.stage import Group, Run
from crfcoref.training.syntax.contractions import with_contractions
from crfcoref.training.syntax.names import has_names, with_entities
from crfcoref.training.syntax.parser import train_parser
from crfcoref.training.syntax.projected_parser import train_projected_parser
from crfcoref.training.trainers import Labelled, Labeller


class Treebank(Fold):
    @lazy
    def segments(self) -> Segments:
        return segment(self.documents, self.model)

    @lazy
    def tagged(self) -> Attached:
        """The corpus's trees, over predicted tags."""
        return Attached(self.tokens.segments, tag(self.tokens.segments, self.model), self.tokens.heads)

    def token_gaps(self) -> Labelled:
        gold = self.segments
        pieces = pieces_of(gold.batch, self.model)
        if not self.templates["tokens"].transitions:
            gaps = token_gaps(pieces)
            return _splits(gaps, np.isin(pieces.starts[gaps.after], gold.starts))
        runs, opens = piece_runs(pieces), np.isin(pieces.starts, gold.starts)
        opens[starts_of(runs.lengths)] = True
        starts = opens.nonzero()[0]
        words = Spans.untyped(starts, np.append(starts[1:], runs.size))
        return Labelled(runs, WORD_CODEC.encode(words, runs.size).tolist())

    def sentence_gaps(self) -> Labelled:
        gold = self.segments
        gaps = sentence_gaps(
            Segments.of(gold.batch, gold.starts, gold.ends, gold.vocabulary.tokens, self.model)
        )
        return _splits(gaps, np.isin(gaps.after, counts_before(gold.lengths)))

    def tags(self) -> Labelled:
        return Labelled(Words(self.tokens.segments), self.tokens.tag.tolist())

    def arcs(self) -> Attached:
        return self.tagged

    def deprels(self) -> Labelled:
        return Labelled(self.tagged, self.tokens.deprel.tolist())

    def entities(self) -> Labelled:
        segments = self.segments
        names = [with_entities(document, self.model).entities for document in self.documents]
        spans = Spans(*segments.rows_of(names), Labels.of([name.type for own in names for name in own]))
        labels = ENTITY_CODEC.encode(spans, len(segments)).tolist()
        return Labelled(Tagged(segments, tag(segments, self.model)), labels)


def _splits(gaps: Gaps, splits: Bools) -> Labelled:
    return Labelled(gaps, Labels.select("join", split=splits).tolist())


def _learn_contractions(run: Run) -> None:
    if "contractions.txt" not in run.model.language.tables:
        language = with_contractions(run.model.language, list(filter(has_trees, run.documents)))
        for model in run.models:
            model.language = language


def _train_gaps(templates: Templates, parts: Iterable[Labelled]) -> Crf:
    return Labeller(Regime(l1=0.05, l2=1 if templates.transitions else 0.1, all_labels=True))(
        templates, parts
    )


def _train_arcs(templates: Templates, treebanks: Iterable[Attached]) -> Crf:
    train = train_projected_parser if Features(templates, States).projected else train_parser
    return train(list(treebanks), templates)


def _with_twins(regime: Regime, min_count: int = 1) -> dict:
    quick = replace(regime, iterations=30)
    return {"trainer": Labeller(regime, min_count), "twin_trainer": Labeller(quick, min_count)}


GROUP = Group(Treebank, has_trees, "tags and dependency trees", parsed=False)
_stage = partial(Stage, group="syntax", feeds="later groups", learns_from_teacher=True)
declare(
    _stage("tokens", Gaps, Treebank.token_gaps, _train_gaps, feeds="nothing", prepare=_learn_contractions),
    Stage("sentences", Gaps, Treebank.sentence_gaps, _train_gaps, "syntax"),
    _stage("tags", Words, Treebank.tags, **_with_twins(Regime(0.1, 0.15, 70)), feeds="next stages"),
    _stage("parser", States, Treebank.arcs, _train_arcs),
    _stage("deprels", Attached, Treebank.deprels, **_with_twins(Regime(0.2, 0.3, 50), min_count=2)),
    _stage(
        "entities",
        Tagged,
        Treebank.entities,
        Labeller(Regime(0.1, 0.5)),
        learns_from=has_names,
        without_examples="omit",
    ),
)
