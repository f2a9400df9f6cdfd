import numpy as np
import pytest

from crfcoref.crf import decoding, prior
from crfcoref.crf.crfsuite import Regime, train_crf
from crfcoref.crf.examples import Examples
from crfcoref.crf.labels import Labels
from crfcoref.crf.prior import starting_from
from crfcoref.crf.ranking import train_ranker
from crfcoref.crf.table import Table, column
from crfcoref.crf.templates import Templates


class Items(Table):
    def __init__(self, words, length=1):
        super().__init__(len(words), np.full(len(words) // length, length))
        self.words = np.array(words)

    @column
    def word(self):
        return self.words

    @column
    def parity(self):
        return self.words % 2


def labeller(words, labels, base=None, lines="U1:%x[0,word]", length=1):
    with starting_from(base):
        examples = Examples.of(Templates.parse(lines), [Items(words, length)])
        return train_crf(examples, list(labels), Regime(0, 1, 50, all_labels=True))


def test_a_stage_moves_only_as_far_as_its_data_reaches():
    base = labeller([1, 2, 3] * 100, "abc" * 100)
    few, many = (labeller([1] * count, "b" * count, base) for count in (5, 2000))
    assert few.classify(Items([1, 2, 3])).tolist() == list("abc")
    assert many.classify(Items([1, 2, 3])).tolist() == list("bbc")


def test_new_labels_and_templates_are_learned_beside_the_old():
    base = labeller([2, 4] * 100, "ab" * 100)
    crf = labeller([2, 7] * 1000, "az" * 1000, base, "U1:%x[0,word]\nU2:%x[0,parity]\nB", length=2)
    assert crf.labels == ("a", "b", "z")
    assert crf.classify(Items([9])).tolist() == ["z"]
    assert crf.scores(Items([4]))[0, 1] > crf.scores(Items([2]))[0, 1] + 2


def test_from_a_blank_prior_a_chain_reaches_crfsuites_optimum(monkeypatch):
    random, lines = np.random.default_rng(0), "U1:%x[0,word]\nB"
    words = random.integers(4, size=400)
    labels = np.array(list("abc"))[(words + random.integers(2, size=400).cumsum() // 3) % 3].tolist()
    reference = labeller(words, labels, None, lines, 8)
    blank = labeller(words, labels, None, lines, 8)
    blank.weights[:] = blank.transitions[:] = 0
    monkeypatch.setattr(prior, "_FEW_DECISIONS", 0)
    monkeypatch.setattr("crfcoref.crf.correction._EASE", 2)
    found = labeller(words, labels, blank, lines, 8)
    assert found.marginals(Items(words, 8)) == pytest.approx(reference.marginals(Items(words, 8)), abs=0.01)


def test_the_partition_sums_over_every_path():
    scores, moves = np.random.default_rng(0).normal(size=(2, 3, 3))
    pairs = scores[1][:, None] + moves + scores[2]
    expected = np.log(np.exp(scores[0]).sum()) + np.log(np.exp(pairs).sum())
    assert decoding.log_partition(scores, moves, np.array([1, 2])) == pytest.approx(expected)


def test_a_ranker_keeps_what_the_new_data_says_nothing_of():
    def ranker(words, base=None):
        with starting_from(base):
            examples = Examples.of(Templates.parse("U1:%x[0,word]"), [Items(words)])
            return train_ranker(examples, np.arange(len(words)) // 2, np.arange(len(words)) % 2 == 0)

    crf = ranker([2, 1] * 2000, ranker([1, 2, 3, 4] * 50))
    assert (crf.rank(Items([1, 2, 3, 4]), np.array([0, 0, 1, 1])) > 0.8).tolist() == [
        False,
        True,
        True,
        False,
    ]


def test_a_ranker_keeps_the_questions_that_the_new_data_does_not_ask():
    def ranker(questions, base=None):
        with starting_from(base):
            examples = Examples.of(Templates.parse("U1:%x[0,word]"), [Items([1, 2] * 20)])
            return train_ranker(examples, np.arange(40) // 2, np.arange(40) % 2 == 0, questions=questions)

    base = ranker(Labels(("first", "second"), np.arange(40) // 20))
    crf = ranker(Labels(("second",), np.zeros(40, np.int64)), base)
    assert crf.labels == base.labels
    assert (crf.scores(Items([1, 2]))[:, 0] == base.scores(Items([1, 2]))[:, 0]).all()
