from random import Random

import pytest
from nltk.metrics.agreement import AnnotationTask

from crfcoref.crossdoc.statistics import LinkStatistics
from crfcoref.review.agreement import alpha, cases
from crfcoref.scoring.links import score_links


def _passonneau(one, other):
    return 0 if one == other else 0.33 if one < other or other < one else 0.67 if one & other else 1


@pytest.mark.parametrize("seed", range(6))
def test_alpha_equals_nltks(seed):
    random = Random(seed)
    verdicts = [{("d", at, at): random.choice("abcde") for at in range(12)} for _ in range(2 + seed % 2)]
    labels = [
        (reviewer, place, frozenset(other for other in verdict if verdict[other] == verdict[place]))
        for reviewer, verdict in enumerate(verdicts)
        for place in verdict
    ]
    assert alpha(verdicts) == pytest.approx(AnnotationTask(labels, _passonneau).alpha())


def test_reviewers_agree_whatever_they_call_their_entities():
    verdicts = [{("d", at, at): id for at, id in enumerate(ids)} for ids in ("aab", "xxa")]
    assert alpha(verdicts) == 1
    assert [case.is_disputed for case in cases(verdicts)] == [False, False]


def _statistics(documents):
    statistics = LinkStatistics()
    list(statistics.counted(documents))
    return statistics.report()


def _one_each(annotated, names, ids):
    return annotated(*(f"[{name}|person|{id}] sang." for name, id in zip(names, ids, strict=True)))


@pytest.mark.parametrize(
    ("response", "recall", "precision"),
    [("aabc", 1, 1), ("abcd", 1 / 2, 1), ("aabb", 1, 3 / 4), ("aaab", 1, 5 / 9)],
)
def test_an_isolated_entity_earns_nothing_when_right_and_costs_when_wrong(
    annotated, response, recall, precision
):
    key, given = (_one_each(annotated, ["Ann", "Annie", "Tom", "Sam"], ids) for ids in ("aabc", response))
    figures = score_links(key, given)["bcub_linked"]
    assert (figures["recall"], figures["precision"]) == pytest.approx((recall, precision))


@pytest.mark.parametrize("unit", ["references", "mentions"])
def test_the_usual_b_cubed_counts_isolated_entities(annotated, unit):
    key, given = (_one_each(annotated, ["Ann", "Annie", "Tom", "Sam"], ids) for ids in ("aabc", "abcd"))
    assert score_links(key, given, unit)["bcub"]["recall"] == 3 / 4


def test_perplexities_with_and_without_isolated_entities(annotated):
    report = _statistics(_one_each(annotated, ["Ann Lee", "Lee", "Lee", "Tom Lee", "Sam"], "aabbc"))
    assert report["without_isolated"] == pytest.approx(
        {
            "variation_perplexity": 2,
            "ambiguity_perplexity": 2**0.5,
            "recall": 1 / 2,
            "precision": 2**-0.5,
            "f1": 2 / (2 + 2**0.5),
        }
    )
    assert report["with_isolated"]["variation_perplexity"] == pytest.approx(2**0.8)
    assert report["ambiguity"] == {"shortened name": 1}
    assert report["types"]["PER"] == {
        "entities": 3,
        "references": 5,
        "crossing_entities": 2,
        "crossing_references": 4,
    }


@pytest.mark.parametrize(
    ("names", "kind"),
    [
        (["浙江省", "浙江"], "omission"),
        (["上海", "沪"], "alias or metonymy"),
        (["Schenectady", "Schnectady"], "typo"),
        (["United Nations", "UN"], "abbreviation"),
        (["Mohammed", "Muhammad"], "spelling or translation"),
    ],
)
def test_kinds_of_variation(annotated, names, kind):
    assert _statistics(_one_each(annotated, names, "aa"))["variation"] == {kind: 1}
