import csv
import random

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scorch import scores as scorch

from crfcoref.errors import InputError
from crfcoref.scoring import score, score_clusters
from crfcoref.scoring.assignment import best_pairs


@pytest.mark.parametrize(
    ("metric", "key", "response", "recall", "precision"),
    [
        ("muc", "abc de fgh", "ab cde fgi", 0.6, 0.6),
        ("bcub", "ABCDE FG HIJKL", "ABCDE FGHIJKL", 1, 16 / 21),
        ("ceafm", "ABCDE FG", "ABCDE", 5 / 7, 1),
        ("ceafe", "ABCDE FG", "ABCDE", 0.5, 1),
        ("lea", "abc defg", "ab cd fghi", (3 * 1 / 3 + 4 * 1 / 6) / 7, (2 * 1 + 4 * 1 / 6) / 8),
        ("lea", "a b c", "a bc", 1 / 3, 1 / 3),
        ("mentions", "abc de", "ab x", 2 / 5, 2 / 3),
        ("bcub", "ab", "", 0, 0),
    ],
)
def test_worked_cases(metric, key, response, recall, precision):
    found = score_clusters(key.split(), response.split())[metric]
    assert (found["recall"], found["precision"]) == pytest.approx((recall, precision))


def test_a_mention_in_two_clusters_is_refused():
    with pytest.raises(InputError, match="two clusters"):
        score_clusters(["ab", "bc"], ["abc"])


@pytest.mark.parametrize("seed", range(30))
def test_random_chains_score_as_in_scorch(seed):
    chance = random.Random(seed)

    def partition():
        chains = [set() for _ in range(chance.randint(3, 12))]
        for mention in chance.sample(range(40), 30):
            chance.choice(chains).add(mention)
        return [chain for chain in chains if chain]

    key, response = partition(), partition()
    ours = score_clusters(key, response)
    metrics = scorch.muc, scorch.b_cubed, scorch.ceaf_m, scorch.ceaf_e, scorch.blanc
    for name, metric in zip(("muc", "bcub", "ceafm", "ceafe", "blanc"), metrics, strict=True):
        assert list(ours[name].values()) == pytest.approx(metric(key, response))
    assert ours["conll"]["f1"] == pytest.approx(scorch.conll2012(key, response))


def test_a_table_split_into_parts_has_the_same_best_total():
    chance = random.Random(0)
    weights = {(chance.randrange(900), chance.randrange(800)): chance.random() + 0.1 for _ in range(900)}
    table = np.zeros((900, 800))
    table[tuple(zip(*weights, strict=True))] = list(weights.values())
    best = table[linear_sum_assignment(table, maximize=True)].sum()
    assert sum(weights[pair] for pair in best_pairs(weights)) == pytest.approx(best)


def test_every_answer_of_the_reference_scorer(corpora):
    cases = corpora.parent / "scorer-cases"
    rows = list(csv.DictReader((cases / "expected.tsv").read_text().splitlines(), delimiter="\t"))
    assert rows
    for row in rows:
        found = score(cases / row["key"], cases / row["response"])[row["metric"]]
        assert found == pytest.approx({part: float(row[part]) for part in found}, abs=1e-5), row
