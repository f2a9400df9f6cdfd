import pytest

from crfcoref.crf.features import Features
from crfcoref.crf.templates import Templates
from crfcoref.errors import TemplateError


def keys(text, table):
    return Features(Templates.parse(text, "toy.tpl"), type(table)).keys(table)[:, 0].tolist()


def test_rows_share_a_key_exactly_when_their_values_are_equal(toy):
    found = keys("U1:%x[0,initial]/%x[1,word]", toy([["ant", "bee", "ape", "bee", "ape", "cat"]]))
    assert found[:2] == found[2:4]
    assert len(set(found)) == 4


def test_keys_do_not_depend_on_the_size_of_the_table(toy):
    features = Features(Templates.parse("Ubias\nU1:%x[0,word]\nU2:%x[-1,word]/%x[0,initial]/%x[1,word]"), toy)
    words = ["ant", "bee", "cat"]
    assert features.keys(toy([words])).tolist() == features.keys(toy([words] * 50))[:3].tolist()


def test_an_offset_stops_at_the_edge_of_its_sequence(toy):
    found = keys("U1:%x[-1,word]", toy([["ant", "bee"], ["cat", "bee", "ant"]]))
    assert found[0] == found[2]
    assert found[2] != found[4]


def test_an_anchor_reaches_the_row_that_it_names(toy):
    table = toy([["ant", "bee", "cat", "deer"]])
    assert keys("U1:%x[two_back+1,word]", table)[2:] == keys("U1:%x[-1,word]", table)[2:]


def test_the_letters_of_an_identifier_name_its_group():
    assert [t.group for t in Templates.parse("Ulex12:%x[0,a]\nU07:%x[0,1]").unigrams] == ["lex", ""]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("U2:%x[0,wrod]", 'no column named "wrod". Did you mean "word"'),
        ("U2:%x[two_bak,word]", 'no anchor named "two_bak"'),
        ("U2:%x[0,word", "a macro must have the form"),
        ("U2:%x[9,word]", "reaches past the limit"),
        ("B2:%x[0,word]", "no equivalent"),
        ("X2:%x[0,word]", "a line must start with"),
        ("U2:%x[0,word]/%x[0,measures]", "must stand alone"),
    ],
)
def test_a_faulty_line_is_named(toy, line, message):
    with pytest.raises(TemplateError, match=f"toy.tpl:2: .*{message}"):
        keys(f"U1:%x[0,word]\n{line}", toy([["ant"]]))
