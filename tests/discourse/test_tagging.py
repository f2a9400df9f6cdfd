import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crfcoref import Tagger
from crfcoref.discourse import pipeline

TEXT = (
    "Mara sold her bike because it was old. However, she missed it.\n\n"
    "If it rains, then she takes the bus, and her brother, when he is late, joins her."
)
WORDS = ["and", "but", "if", "then", "because", "However", "so", "she", "left", "it", "rained"]
MARKS = [",", ".", "!", "(", ")", '"', "\n\n", "&", "—"]


def offsets(spans):
    return {offset for span in spans for offset in range(span.start, span.end)}


@pytest.mark.parametrize(
    ("markup", "sense"),
    [
        ("{Mara sold her bike} <because> [it was old].", "Contingency.Cause"),
        ("<Although> [the shop was shut], {we waited outside}.", "Comparison.Concession"),
        ("{The plan was cheap}. <Nevertheless>, [nobody liked it].", "Comparison.Concession"),
        ("{Tom wrote the music}. [He] <also> [painted the scenery].", "Expansion.Conjunction"),
        ("<If> [it rains], <then> {we will stay at home}.", "Contingency.Condition"),
        ("<On the one hand>, {the flat is cheap}. <On the other>, [it is damp].", "Comparison.Contrast"),
        ("{The shop ran out of flour}. <As a result>, [we baked nothing].", "Contingency.Cause"),
    ],
)
def test_a_relation_has_its_connective_sense_and_arguments(tagger, marked, markup, sense):
    key = marked(markup, sense)
    assert tagger(key.text).relations == key.relations


@pytest.mark.parametrize("text", ["", " \n", "...", "The cat slept.", "We bought salt and pepper."])
def test_a_text_with_no_connective_gives_an_empty_list(tagger, text):
    assert tagger(text).relations == []


def test_arg1_may_lie_further_back_than_one_sentence(tagger):
    promise = "The council promised to build a bridge over the river"
    (relation,) = tagger(f"{promise}.\n\nFigure 2\n\nHowever, the council never built the bridge.").relations
    assert [span.text for span in relation.arg1] == [promise]


def test_arg1_is_never_taken_from_another_text_of_the_batch(tagger):
    texts = ["The plan was cheap.", "However, nobody liked it.", TEXT, "", TEXT]
    found = [document.relations for document in tagger.pipe(texts)]
    assert found == [tagger(text).relations for text in texts]
    assert found[1] == [] and len(found[2]) >= 4


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS * 2 + MARKS), max_size=30).map(" ".join))
def test_every_connective_has_two_arguments_and_none_of_the_three_overlap(tagger, text):
    for relation in tagger(text).relations:
        parts = relation.connective, relation.arg1, relation.arg2
        assert all(parts) and relation.sense
        assert len(set.union(*map(offsets, parts))) == sum(len(offsets(spans)) for spans in parts)
        assert all(text[span.start : span.end] == span.text for spans in parts for span in spans)


def test_each_group_of_stages_skips_the_work_of_the_other(tagger, monkeypatch):
    alone = Tagger(tagger.model, stages=["discourse"])(TEXT)
    assert alone.relations == tagger(TEXT).relations and not alone.chains and not alone.pronouns
    monkeypatch.delattr(pipeline, "find_connectives")
    alone = Tagger(tagger.model, stages=["coref"])(TEXT)
    assert alone.chains and not alone.relations


def test_tag_gives_relations_as_json_in_the_view_and_as_a_pipe_file(run, tmp_path):
    (tmp_path / "a.txt").write_text("Mara sold her bike because it was old.")
    (relation,) = json.loads(run("tag", "a.txt").out)["relations"]
    assert relation["connective"] == [{"start": 19, "end": 26, "text": "because"}]
    assert "Contingency.Cause" in run("tag", "a.txt", "--to", "view").out
    assert run("tag", "a.txt", "--to", "pdtb", "-o", "pipes/").status == 0
    fields = next((tmp_path / "pipes").glob("*.pipe")).read_text().split("|")
    assert [fields[at] for at in (0, 1, 14, 20)] == ["Explicit", "19..26", "0..18", "27..37"]
    assert fields[8] == relation["full_sense"]
