import numpy as np
import pycrfsuite
import pytest

from crfcoref.crf import crfsuite
from crfcoref.crf.crfsuite import Regime, attributes, train_crf
from crfcoref.crf.examples import Examples
from crfcoref.crf.index import KeyIndex
from crfcoref.crf.ranking import train_ranker
from crfcoref.crf.spans import Codec
from crfcoref.crf.store import load_crf, save_crf
from crfcoref.crf.templates import Templates
from crfcoref.errors import ModelError, TrainingError

WORDS = ["ant", "bee", "cat", "camel", "bison", "ape", "dodo", "deer", "crow"]
CHAIN = "U1:%x[0,word]\nU2:%x[-1,initial]/%x[0,initial]\nU3:%x[two_back,word]\nB\n"


def noisy_corpus(count=120):
    random = np.random.default_rng(3)
    sequences = [random.choice(WORDS, random.integers(1, 12)).tolist() for _ in range(count)]
    labels = [
        "OBI"[(WORDS.index(word) + (random.random() < 0.3)) % 3] for words in sequences for word in words
    ]
    return sequences, labels


@pytest.mark.parametrize("text", [CHAIN, CHAIN + "U4:%x[0,measures]"], ids=["categorical", "real"])
def test_labels_and_marginals_equal_pycrfsuites(toy, text):
    sequences, labels = noisy_corpus()
    table = toy(sequences)
    examples = Examples.of(Templates.parse(text), [table])
    crf = train_crf(examples, labels, Regime())
    estimator = crfsuite.fit(examples, labels, Regime())
    expected_labels, expected_marginals = [], []
    with pycrfsuite.Tagger().open(estimator.modelfile.name) as reference:
        for items in attributes(examples):
            expected_labels += [crf.labels[int(label)] for label in reference.tag(items)]
            expected_marginals += [
                [reference.marginal(str(label), at) for label in range(3)] for at in range(len(items))
            ]
    assert crf.best_path(table).tolist() == expected_labels
    np.testing.assert_allclose(crf.marginals(table), expected_marginals, atol=1e-4)


@pytest.fixture
def trained(toy):
    sequences, labels = noisy_corpus()
    table = toy(sequences)
    return train_crf(Examples.of(Templates.parse(CHAIN), [table]), labels, Regime()), table


def test_a_sequences_labels_do_not_depend_on_its_batch(trained, toy):
    crf, table = trained
    alone = [label for words in noisy_corpus()[0] for label in crf.best_path(toy([words])).tolist()]
    assert crf.best_path(table).tolist() == alone


def test_a_mask_forbids_labels(trained):
    crf, table = trained
    allowed = np.ones((table.size, 3), bool)
    allowed[::2, crf.labels.index("O")] = False
    assert "O" in crf.best_path(table).tolist()[::2]
    assert "O" not in crf.best_path(table, allowed=allowed).tolist()[::2]
    assert crf.marginals(table, allowed=allowed)[~allowed].max() < 1e-6


def test_the_grammar_keeps_a_span_from_opening_with_i(trained):
    crf, table = trained

    def stray(labels):
        return labels.among("I") & ((table.rows_before == 0) | np.roll(labels.among("O"), 1))

    assert stray(crf.best_path(table)).any()
    assert not stray(crf.best_path(table, Codec("BIO").grammar(crf.labels))).any()


def test_a_saved_stage_scores_as_before(trained, tmp_path):
    crf, table = trained
    save_crf(crf, tmp_path, "toy")
    np.testing.assert_allclose(load_crf(tmp_path, "toy").scores(table), crf.scores(table), atol=0.01)


def test_truncated_weights_are_reported(trained, tmp_path):
    save_crf(trained[0], tmp_path, "toy")
    weights = tmp_path / "weights" / "toy.npz"
    weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(ModelError, match=r"toy\.npz: the model is damaged"):
        load_crf(tmp_path, "toy")


def test_templates_edited_after_training_are_reported(trained, tmp_path):
    save_crf(trained[0], tmp_path, "toy")
    (tmp_path / "templates" / "toy.tpl").write_text("U1:%x[1,word]\n")
    with pytest.raises(ModelError, match="not the templates that the weights were trained with"):
        load_crf(tmp_path, "toy")


def test_no_examples_is_an_error_and_not_a_crash():
    with pytest.raises(TrainingError, match="no examples"):
        Examples.of(Templates.parse(CHAIN), [])


def test_a_ranker_picks_the_right_row_or_none(toy):
    table = toy([["ant", "bee"], ["cat", "ant"], ["bee", "cat"]] * 20)
    right = np.array([True, False, False, True, False, False] * 20)
    examples = Examples.of(Templates.parse("U1:%x[0,word]"), [table])
    probabilities = train_ranker(examples, table.sequence, right, l2=0.1).rank(table, table.sequence)
    assert probabilities[right].min() > 0.9
    assert probabilities[~right].max() < 0.05


def test_the_index_finds_its_keys_and_no_others():
    keys = np.random.default_rng(0).integers(-(2**63), 2**63, 40_000)
    index = KeyIndex(keys[:20_000])
    assert index.find(keys).tolist() == [*range(1, 20_001), *[0] * 20_000]
