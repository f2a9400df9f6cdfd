import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crfcoref import Document, Tagger
from crfcoref.errors import ModelError
from crfcoref.explain import explain_relations
from crfcoref.formats import read, write
from crfcoref.training.train import train

NAMES = ["Ann", "Bob", "Eve", "Max", "Ida", "Tom"]
KINDS = [
    ("{{{} fell}}. [The floor was wet]. It was noon.", "Contingency.Cause.Reason", "Implicit"),
    ("It was noon. {{{} ran}} [to catch the bus].", "Contingency.Purpose.Arg2-as-goal", "Implicit"),
    ("{{{} was ill}}. <That is why> [we left].", "Contingency.Cause.Result", "AltLex"),
    ("{{{} ate}} <before> [we left].", "Temporal.Asynchronous.Precedence", "Explicit"),
    ("{{{} ate}} <after> [we left].", "Temporal.Asynchronous.Succession", "Explicit"),
]


@pytest.fixture(scope="module")
def passage(marked):
    def document(name, kind):
        markup, sense, type = kind
        result = marked(markup.format(name), sense)
        result.relations[0] = replace(result.relations[0], type=type, sense=sense.rpartition(".")[0])
        return result

    return document


@pytest.fixture(scope="module")
def model(tagger, passage):
    corpus = []
    for name in NAMES * 3:
        corpus.append(whole := Document(""))
        for part in (passage(name, kind) for kind in KINDS):
            (relation,) = part.relations
            for span in (*relation.connective, *relation.arg1, *relation.arg2):
                span.start, span.end = span.start + len(whole.text), span.end + len(whole.text)
            whole.text += part.text + "\n\n"
            whole.relations.append(relation)
    return train("discourse", corpus, tagger.model, from_scratch=True)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind[1])
def test_each_type_of_relation_is_learned_with_its_third_level(model, passage, kind):
    key = passage("Joe", kind)
    found = Tagger(model, stages=["implicit"])(key.text).relations
    assert found == key.relations
    assert (found[0].full_sense, found[0].type) == kind[1:] and 0 < found[0].confidence <= 1


def test_only_explicit_relations_are_found_by_default(model, passage):
    text = " ".join(passage("Joe", kind).text for kind in KINDS)
    every = Tagger(model, stages="all")(text).relations
    assert {one.type for one in every} == {"Explicit", "Implicit", "AltLex"}
    assert Tagger(model)(text).relations == [one for one in every if one.type == "Explicit"]


def test_a_model_without_the_stage_says_so(model):
    stages = {name: crf for name, crf in model.stages.items() if name != "implicit"}
    with pytest.raises(ModelError, match='no "implicit" stage'):
        Tagger(replace(model, stages=stages), stages=["implicit"])


PIECES = [
    "Ann fell",
    "The floor was wet",
    "to catch the bus",
    "That is why",
    "before",
    ".",
    ". ",
    "\n\n",
    '"',
]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=10).map(" ".join), min_size=1, max_size=3))
def test_relations_are_whole_in_order_and_within_their_own_text(model, texts):
    tagger = Tagger(model, stages=["implicit"])
    for text, document in zip(texts, tagger.pipe(texts), strict=True):
        assert (
            document.relations
            == tagger(text).relations
            == sorted(document.relations, key=lambda one: one.start)
        )
        for one in document.relations:
            assert one.arg1 and one.arg2 and bool(one.connective) == (one.type != "Implicit")
            spans = sorted((span.start, span.end) for span in (*one.connective, *one.arg1, *one.arg2))
            edges = [edge for span in spans for edge in span]
            assert edges == sorted(edges) and edges[-1] <= len(text)


@pytest.mark.parametrize("name", ["a.jsonl", "a.conllu"])
def test_every_type_comes_back_from_a_file(model, passage, tmp_path, name):
    document = Tagger(model, stages=["implicit"])(" ".join(passage("Joe", kind).text for kind in KINDS))
    write([document], tmp_path / name)
    (again,) = read(tmp_path / name)
    assert [one.full_sense for one in again.relations] == [one.full_sense for one in document.relations]
    assert [replace(one, sense="") for one in again.relations] == [
        replace(one, sense="") for one in document.relations
    ]


def test_a_corrected_sense_overrules_the_full_one(passage):
    (relation,) = passage("Joe", KINDS[3]).relations
    relation.sense = "Comparison.Contrast"
    assert relation.senses == ["Comparison.Contrast"]


@pytest.mark.parametrize(
    ("kind", "first"), [(KINDS[1], "implicit"), (KINDS[2], "altlex"), (KINDS[3], "connective")]
)
def test_an_explanation_is_of_the_relation_that_tagging_gives(model, passage, kind, first):
    text = passage("Joe", kind).text
    (case,) = explain_relations(model, text, implicit=True)
    (relation,) = Tagger(model, stages=["implicit"])(text).relations
    assert (case.relation, case.relation.confidence) == (relation, relation.confidence)
    assert next(iter(case.stages)) == first and case.stages[first].reasons[0].weight > 0


def test_explain_picks_a_relation_by_its_connective(run, tmp_path):
    (tmp_path / "a.txt").write_text("I stayed because it rained. She left because she was bored.")
    case = json.loads(run("explain", "a.txt", "--relation", "because:2", "--json").out)
    assert case["relation"]["arg2"][0]["text"] == "she was bored"
    assert case["stages"]["arg2"][0]["span"]["text"] == "she was bored"
    assert "Arg1: I stayed" in run("explain", "a.txt", "--relation", "9").out
    assert 'no relation "unless"' in run("explain", "a.txt", "--relation", "unless").err
