import pytest

from crfcoref.crossdoc.names import Name, relation
from crfcoref.crossdoc.naming import with_names
from crfcoref.document import Chain, Document, Entity, Mention


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("the U.N.", "UN", "same"),
        ("São Paulo", "SAO PAULO", "same"),
        ("Acme Corp.", "Acme", "same_core"),
        ("State of Ohio", "Ohio", "same_core"),
        ("Troy police chief Ann Lee", "Dr. Ann Lee", "same_core"),
        ("浙江省", "浙江", "same_core"),
        ("吉林省", "吉林市", "other_mark"),
        ("Mr. Lee", "Mrs. Lee", "other_mark"),
        ("Mohammed Aziz", "Muhammad Aziz", "spelling"),
        ("Schenectady", "Schnectady", "typo"),
        ("World Health Organization", "WHO", "acronym"),
        ("Partido dos Trabalhadores", "PT", "acronym"),
        ("北京大学", "北大", "acronym"),
        ("J. Smith", "John Smith", "fuller"),
        ("U.S. Senate", "Senate of the United States", "reordered"),
        ("Ann Lee", "Lee", "end"),
        ("Ann Lee", "Tom Lee", "same_end"),
        ("Apollo 11", "Apollo 12", "same_start"),
        ("Lisbon", "Oslo", "none"),
    ],
)
def test_relation_of_two_names(one, other, expected):
    one, other = Name.of(one, person=True), Name.of(other, person=True)
    assert relation(one, other) == relation(other, one) == expected


def _names(text, *chains, entities=()):
    def span(part):
        return text.index(part), text.index(part) + len(part), part

    document = Document(
        text,
        chains=[Chain([Mention(*span(part)) for part in parts]) for parts in chains],
        entities=[Entity(*span(part), kind) for part, kind in entities],
    )
    return [(chain.name, chain.aliases) for chain in with_names(document).chains]


def test_a_chain_is_known_by_its_longest_name():
    text = "Ann Lee left. Ms Lee said she was tired."
    entities = [("Ann Lee", "person"), ("Ms Lee", "person")]
    assert _names(text, ["Ann Lee", "Ms Lee", "she"], entities=entities) == [("Ann Lee", ["Ms Lee"])]


def test_a_name_outside_any_chain_gets_one_but_dates_and_offices_do_not():
    entities = [("President", "person"), ("Oslo Friday", "place"), ("May 5", "time")]
    assert _names("The President was in Oslo Friday, May 5.", entities=entities) == [("Oslo", [])]


def test_capitals_tell_names_where_nothing_else_does():
    text = "Police said that Lee of example.org/lee met the police chief in Chicago, Illinois"
    assert _names(text, ["Police"], ["Lee"], ["Chicago, Illinois"])[:2] == [(None, []), ("Lee", [])]
