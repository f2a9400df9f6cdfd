import pytest

from crfcoref import Tagger


@pytest.fixture(scope="module")
def every(tagger):
    return Tagger(tagger.model, stages=["implicit"])


@pytest.mark.parametrize(("word", "third"), [("before", "Precedence"), ("after", "Succession")])
def test_before_and_after_differ_at_the_third_level(tagger, word, third):
    (relation,) = tagger(f"Nina watered the plants {word} she cooked dinner.").relations
    assert (relation.sense, relation.full_sense) == (
        "Temporal.Asynchronous",
        f"Temporal.Asynchronous.{third}",
    )


@pytest.mark.parametrize(
    "text", ["A strike affecting buses and trams has angered commuters.", "Research and Development"]
)
def test_and_between_nouns_is_no_connective(tagger, text):
    assert tagger(text).relations == []


def test_attribution_is_no_argument(tagger):
    (relation,) = tagger('"If the box is empty, there is no delay," the driver said.').relations
    assert [span.text for span in relation.arg1] == ["there is no delay"]


def test_a_plain_relation_is_surer_than_a_tangled_one(tagger):
    (plain,) = tagger("Mara sold her bike because it was old.").relations
    tangled = tagger(
        "Well, we went, I mean we tried, you know, to go, as they said, it was far, so."
    ).relations
    assert (
        0.5 < plain.confidence < 1 and tangled and all(one.confidence < plain.confidence for one in tangled)
    )


def test_a_purpose_is_found_without_a_connective(every):
    (relation,) = every("Omar drove into town to buy some nails.").relations
    assert (relation.type, relation.sense) == ("Implicit", "Contingency.Purpose")
    assert [span.text for span in relation.arg2] == ["to buy some nails"]


def test_a_phrase_may_do_a_connectives_work(every):
    (relation,) = every("The pond had frozen. That is why the ducks left.").relations
    assert (relation.type, relation.full_sense) == ("AltLex", "Contingency.Cause.Result")
    assert [span.text for span in relation.connective] == ["That is why"]
