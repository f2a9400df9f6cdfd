import pytest

from crfcoref.document import Chain, Document, Mention
from crfcoref.errors import InputError
from crfcoref.formats import read
from crfcoref.scoring import Settings, score

WORDS = {"1": "the 3", "2": "old 3", "3": "dog 4", "4": "ran 0", "5": "home 4"}


@pytest.fixture
def sentence(tmp_path):
    """Make "the old dog ran home" with `Entity=` values by node, and empty nodes with their dependencies."""

    def make(entities, empty=None):
        rows = ["# newdoc id = a", "# global.Entity = eid-etype-head"]
        for id in sorted(WORDS | (empty or {}), key=float):
            word, head = WORDS.get(id, "_ _").split()
            misc = f"Entity={entities[id]}" if id in entities else "_"
            rows.append(
                "\t".join([id, word, "_", "_", "_", "_", head, "dep", (empty or {}).get(id, "_"), misc])
            )
        (tmp_path / "a.conllu").write_text("\n".join(rows))
        return next(read(tmp_path / "a.conllu"))

    return make


def recalls(key, response):
    return [
        score(key, response, Settings(match))["mentions"]["recall"] for match in ("exact", "partial", "head")
    ]


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ({"1": "(e1-x-3", "3": "e1)"}, [1, 1, 1]),
        ({"1": "(e1-x-1", "3": "e1)"}, [1, 1, 0]),
        ({"3": "(e1-x-1)"}, [0, 1, 1]),
        ({"1": "(e1-x-1", "2": "e1)"}, [0, 0, 0]),
        ({"2": "(e1-x-2", "4": "e1)"}, [0, 0, 1]),
        ({"1": "(e1[1/2]-x-2)", "3": "(e1[2/2]-x-2)"}, [0, 1, 1]),
    ],
)
def test_exact_partial_and_head_match(sentence, response, expected):
    assert recalls(sentence({"1": "(e1-x-3", "3": "e1)"}), sentence(response)) == expected


def test_a_key_mention_takes_only_the_response_that_covers_most_of_it(sentence):
    key = sentence({"1": "(e1-x-3", "3": "e1)", "5": "(e1-x-1)"})
    response = sentence({"2": "(e1-x-2", "3": "(e2-x-1)e1)", "5": "(e1-x-1)"})
    scores = score(key, response, Settings("head"))
    assert (scores["muc"]["f1"], scores["mentions"]["precision"]) == (1, 2 / 3)


def test_zeros_are_paired_by_their_dependencies_not_their_place(sentence):
    key = sentence({"3": "(e1)", "4.1": "(e1)", "4.2": "(e2)"}, {"4.1": "4:nsubj", "4.2": "4:obj"})
    response = sentence({"3": "(e1)", "4.1": "(e2)", "4.2": "(e1)"}, {"4.1": "4:obj", "4.2": "4:nsubj"})
    assert [
        score(key, response, Settings(zeros=zeros))["muc"]["f1"] for zeros in ("dependency", "position")
    ] == [1, 0]


def test_a_response_of_bare_offsets_gets_its_heads_from_the_keys_tree(sentence):
    key = sentence({"1": "(e1-x-3", "3": "e1)"})
    assert recalls(key, Document(key.text, "a", chains=[Chain([Mention(4, 11, "old dog")])])) == [0, 1, 1]


def test_head_match_without_heads_is_refused():
    key = Document("old dog", "a", chains=[Chain([Mention(0, 7, "old dog")])])
    with pytest.raises(InputError, match="has no head"):
        score(key, key, Settings("head"))
