import pickle

import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn_crfsuite import CRF

from crfcoref.crf.templates import Templates
from crfcoref.errors import InputError, TrainingError
from crfcoref.sequence import Labeller
from crfcoref.sequence.estimator import SequenceCRF
from crfcoref.sequence.scores import score_labels

TEMPLATES = "U0:%x[0,0]\nU1:%x[-1,1]/%x[0,1]\nB"


@pytest.fixture(scope="module")
def labeller(tagged):
    rows, labels = tagged
    return Labeller.train(rows[:100], labels[:100], Templates.parse(TEMPLATES))


def test_it_labels_as_sklearn_crfsuite_does_with_the_same_features(tagged, labeller):
    def features(rows):
        before = ["_B-1", *(row[1] for row in rows)]
        return [[f"0:{row[0]}", f"1:{other}/{row[1]}"] for row, other in zip(rows, before, strict=False)]

    rows, labels = tagged
    crf = CRF(c1=0.1, c2=0.1, max_iterations=80, all_possible_transitions=True)
    crf.fit(map(features, rows[:100]), labels[:100])
    theirs = [crf.predict_single(features(own)) for own in rows[100:]]
    assert score_labels(theirs, labeller.tag(rows[100:]))["labels"]["f1"] > 0.99


def test_a_batch_gives_what_its_sequences_give_alone(tagged, labeller):
    rows = [[], *tagged[0][100:]]
    assert labeller.tag(rows) == [labeller.tag([own])[0] for own in rows]
    assert labeller.tag([]) == []


def test_marginals_sum_to_one(tagged, labeller):
    (rows,) = labeller.marginals(tagged[0][:1])
    assert [sum(row.values()) for row in rows] == pytest.approx([1] * len(tagged[0][0]), abs=1e-4)


def test_it_survives_saving_and_pickling(tagged, labeller, tmp_path):
    rows = tagged[0][:20]
    expected = labeller.tag(rows)
    labeller.save(tmp_path / "model")
    assert Labeller.load(tmp_path / "model").tag(rows) == expected
    assert pickle.loads(pickle.dumps(labeller)).tag(rows) == expected


@pytest.mark.parametrize(
    ("sequences", "cause"),
    [
        ([["a", "b"]], "list of cells"),
        ([[["a"]]], "sequence 0 has a row of 1 columns"),
        ([[["a", 1]]], "not 1"),
        ([[["a", ["b"]]]], r"not \['b'\]"),
    ],
)
def test_rows_that_do_not_fit_are_refused(labeller, sequences, cause):
    with pytest.raises(InputError, match=cause):
        labeller.tag(sequences)


@pytest.mark.parametrize(
    ("rows", "labels", "cause"),
    [([], [], "no training data"), ([[["a"]]], [], "1 sequences"), ([[["a"]]], [["x", "y"]], "but 2 labels")],
)
def test_data_that_crfsuite_would_take_or_crash_on_is_refused(rows, labels, cause):
    with pytest.raises(TrainingError, match=cause):
        SequenceCRF().fit(rows, labels)


def test_scikit_learn_can_search_and_cross_validate(tagged):
    estimator = SequenceCRF(TEMPLATES, iterations=10)
    search = GridSearchCV(clone(estimator), {"templates": ["U:%x[1,1]", TEMPLATES]}, cv=2).fit(*tagged)
    assert search.best_params_ == {"templates": TEMPLATES}
    assert cross_val_score(estimator, *tagged, cv=2).mean() == pytest.approx(search.best_score_)


def test_spans_are_read_as_conlleval_reads_them():
    key = [["B-A", "I-A", "O", "B-B", "B-B"], ["S-A"]]
    scores = score_labels(key, [["I-A", "I-A", "O", "B-B", "I-B"], ["B-A"]])
    assert (scores["spans"]["recall"], scores["spans"]["precision"]) == pytest.approx((2 / 4, 2 / 3))
    assert scores["labels"]["f1"] == pytest.approx(3 / 6)
