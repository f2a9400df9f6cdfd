"""Each objective must learn what no linear model can: whether two hidden values have the same sign."""

import itertools

import numpy as np
import pytest

from crfcoref.crf import decoding
from crfcoref.crf.crfsuite import Regime, train_crf
from crfcoref.crf.examples import Examples
from crfcoref.crf.features import Features
from crfcoref.crf.ranking import train_ranker
from crfcoref.crf.sources import source
from crfcoref.crf.store import load_crf, save_crf
from crfcoref.crf.table import Table, anchor, column
from crfcoref.crf.templates import Templates
from crfcoref.errors import TemplateError

VECTOR = "#! epochs = 8\n#! units = 32\n#! dropout = 0\nU1:%x[0,vector]\nU2:%x[0,flag]"


class Points(Table):
    def __init__(self, seed, size=3000, lengths=None):
        super().__init__(size, lengths)
        self.values = np.random.default_rng(seed).integers(-60, 60, (size, 4)).astype(np.int8)
        self.agree = (self.values[:, 0] > 0) == (self.values[:, 1] > 0)

    @column
    def flag(self):
        return self.values[:, 2] > 0

    @anchor()
    def nowhere(self):
        return np.full(self.size, -1)

    @source
    def vector(self, rows):
        return self.values[rows] + 64

    @source
    def gap(self, rows, others):
        return self.values[rows] - self.values[others]


def classifier(templates=VECTOR):
    tables = [Points(0), Points(1)]
    labels = np.concatenate([table.agree for table in tables]).astype(str).tolist()
    return train_crf(Examples.of(Templates.parse(templates), tables), labels, Regime())


def test_a_classifier_learns_through_the_projection_and_survives_saving(tmp_path):
    crf, new = classifier(), Points(2, 9000)
    assert (crf.classify(new).among("True") == new.agree).mean() > 0.93
    save_crf(crf, tmp_path, "stage")
    assert load_crf(tmp_path, "stage").scores(new) == pytest.approx(crf.scores(new), abs=0.01)


def test_a_ranker_learns_to_choose_a_right_row_or_none():
    old, new, groups = Points(0, 9000), Points(1, 9000), np.arange(9000) // 3
    crf = train_ranker(Examples.of(Templates.parse(f"{VECTOR}\n#! epochs = 16"), [old]), groups, old.agree)
    chosen, possible = crf.rank(new, groups).reshape(-1, 3), new.agree.reshape(-1, 3)
    assert (chosen * possible).sum(1)[possible.any(1)].mean() > 0.85
    assert chosen.sum(1)[~possible.any(1)].mean() < 0.4


def test_a_labeller_learns_transitions_too():
    """Every second label repeats the one before, which its own row knows nothing of."""
    old, new = (Points(seed, 8000, np.full(4000, 2)) for seed in (0, 1))
    labels = old.agree[::2].repeat(2).astype(str).tolist()
    for table in (old, new):
        table.values[1::2] = 0
    crf = train_crf(Examples.of(Templates.parse(f"{VECTOR}\nB"), [old]), labels, Regime())
    assert (crf.best_path(new).among("True") == new.agree[::2].repeat(2)).mean() > 0.93


def test_expected_transitions_are_those_of_all_paths():
    random = np.random.default_rng(0)
    scores, transitions = random.normal(size=(4, 3)), random.normal(size=(3, 3))
    wanted, found = np.zeros((2, 3, 3))
    for path in map(np.array, itertools.product(range(3), repeat=3)):
        moves = path[:-1], path[1:]
        np.add.at(wanted, moves, np.exp(scores[[1, 2, 3], path].sum() + transitions[moves].sum()))
    decoding.marginals(scores, transitions, np.array([1, 3]), found)
    assert found == pytest.approx(2 * wanted / wanted.sum())


@pytest.mark.parametrize("size", [3, 5000])
def test_a_macro_that_leads_nowhere_reads_zeros(size):
    table, templates = (
        Points(0, size, np.array([size])),
        Templates.parse("U1:%x[0,gap]/%x[-1,gap]\nU2:%x[nowhere,vector]"),
    )
    ((gaps, nothing),) = Features(templates, Points).inputs(table, [slice(None)])
    assert gaps.values[gaps.places].tolist() == [[0] * 4, *np.diff(table.values, axis=0).tolist()]
    assert not nothing.values.any()


@pytest.mark.parametrize("line", ["U:%x[0,gap]", "U:%x[0,vector]/%x[0,flag]", "U:%x[0,vector]/%x[1,vector]"])
def test_a_misused_source_is_shown_its_form(line):
    with pytest.raises(TemplateError, match=r"templates:1: .* must be just %x\[ROW,"):
        Features(Templates.parse(line), Points)
