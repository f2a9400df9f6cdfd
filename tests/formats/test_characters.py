import re

import networkx
import pytest

from crfcoref import Character
from crfcoref.document import Chain, Document, Mention, Quotation
from crfcoref.errors import InputError
from crfcoref.formats import write
from crfcoref.formats.cast import read_cast
from crfcoref.formats.tables import rows

TEXT = (
    'Ida Lund met Otto & Son at Linwood. "Heavens, is it late?" asked Lund. "It is not," said Otto & Son. '
    '"Good," said Ida Lund. Mr. and Mrs. Lund slept.'
)


@pytest.fixture
def story():
    def chain(name, *aliases, type="person", gender=None):
        found = re.finditer("|".join(map(re.escape, (name, *aliases))), TEXT)
        return Chain([Mention(*m.span(), m[0], kind="name") for m in found], name, [*aliases], type, gender)

    chains = [
        chain("Otto & Son"),
        chain("Ida Lund", "Lund", gender="feminine"),
        chain("Linwood", type="place"),
        chain("Heavens"),
        chain("Mr."),
        chain("Mrs. Lund", gender="feminine"),
    ]
    chains[-1].aliases = ["Lund"]
    roles = [(1, 0), (0, 1), (1, 0)]
    speeches = zip(re.finditer('".*?"', TEXT), roles, strict=True)
    return Document(
        TEXT,
        "tale",
        chains=chains,
        quotations=[Quotation(*m.span(), m[0], None, *two) for m, two in speeches],
    )


def test_the_table_has_people_only_with_what_they_say(story):
    assert [list(row.values())[2:] for row in rows(story, "characters")] == [
        ["Ida Lund", "Lund", "feminine", 4, 2, 5],
        ["Otto & Son", None, None, 2, 1, 3],
        ["Mrs. Lund", None, "feminine", 1, 0, 0],
    ]


def test_networkx_opens_the_network_of_several_documents(story, tmp_path):
    write([story, story], tmp_path / "talk.graphml")
    graph = networkx.read_graphml(tmp_path / "talk.graphml")
    names = dict(graph.nodes(data="label"))
    edges = [(names[a], names[b], data["weight"], data["words"]) for a, b, data in graph.edges(data=True)]
    assert edges == [("Ida Lund", "Otto & Son", 2, 5), ("Otto & Son", "Ida Lund", 1, 3)] * 2


def test_the_table_comes_back_as_a_cast(story, tmp_path):
    write([story], tmp_path / "characters.csv")
    assert read_cast(tmp_path / "characters.csv") == [
        Character("Ida Lund", ["Lund"], "feminine"),
        Character("Otto & Son", []),
        Character("Mrs. Lund", [], "feminine"),
    ]


def test_a_spreadsheets_rows_of_one_name_are_one_character(tmp_path):
    (path := tmp_path / "cast.csv").write_bytes(
        "Name;Aliases;Gender\r\nZoë;Zo;\r\n;;\r\nZoë;Miss Ash|Ash;Feminine\r\n".encode("utf-8-sig")
    )
    assert read_cast(path) == [Character("Zoë", ["Zo", "Miss Ash", "Ash"], "feminine")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("cast.csv", "name,gender\nAnn,feminine\nBo,male\n", r'cast\.csv:3: the gender of "Bo"'),
        ("cast.csv", "name,aliases\nAnn,\nAnne,Ann\n", r'cast\.csv: "Ann" names both'),
        ("cast.csv", "who,aliases\nAnn,\n", r'cast\.csv:1: no column "name"\. A cast needs one; .*: who'),
        ("cast.json", '[{"name": "Ann"}, {"name": "Anne", "aliases": ["Ann"]}]', r'json: "Ann" names both'),
    ],
)
def test_a_faulty_cast_is_refused(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        read_cast(tmp_path / name)
