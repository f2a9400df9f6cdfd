from dataclasses import replace

import pytest

from crfcoref.document import Chain, Mention
from crfcoref.errors import InputError
from crfcoref.formats import conll2012

SAMPLE = """\
#begin document (bc/talk); part 001
bc/talk 1 0 Mara  NNP  (TOP(S(NP* -     -  - Ann_Lee (PERSON* (ARG0* (0
bc/talk 1 1 Lee   NNP  *)         -     -  - Ann_Lee *)       *)     0)
bc/talk 1 2 sold  VBD  (VP*       sell  01 - Ann_Lee *        (V*)   -
bc/talk 1 3 her   PRP$ (NP*       -     -  - Ann_Lee *        (ARG1* (1|(0)
bc/talk 1 4 bike  NN   *))))      -     -  - Ann_Lee *        *)     1)

bc/talk 1 0 -LRB- -LRB- (TOP*     -     -  - Bo      *        -
bc/talk 1 1 It    PRP   *)        -     -  - Bo      *        (1)

#end document
"""


@pytest.fixture
def talk(read_text):
    return read_text("a.conll", SAMPLE)[0]


def test_parts_speakers_trees_and_entities_are_read(talk):
    assert (talk.id, talk.text) == ("bc/talk_1", "Mara Lee sold her bike\n\n( It")
    assert talk.tokens.speakers == ["Ann Lee"] * 5 + ["Bo"] * 2
    assert (
        talk.tokens.trees[0]
        == "(TOP (S (NP (NNP Mara) (NNP Lee)) (VP (VBD sold) (NP (PRP$ her) (NN bike)))))"
    )
    assert [(entity.text, entity.type) for entity in talk.entities] == [("Mara Lee", "PERSON")]
    assert [[m.text for m in chain.mentions] for chain in talk.chains] == [
        ["Mara Lee", "her"],
        ["her bike", "It"],
    ]


def test_every_column_is_written_back(talk):
    assert conll2012.render(talk, 1).split() == SAMPLE.split()


def test_only_the_coreference_column_changes_after_tagging(talk):
    rows = conll2012.render(replace(talk, chains=[]), 1).splitlines()[1:6]
    assert [row.split() for row in rows] == [[*row.split()[:-1], "-"] for row in SAMPLE.splitlines()[1:6]]


def test_trees_survive_without_the_original_rows(talk, read_text):
    (again,) = read_text("b.conll", conll2012.render(replace(talk, layout=None), 1))
    assert again.tokens.trees == talk.tokens.trees


def test_a_cell_opens_before_it_closes(read_text):
    (document,) = read_text(
        "a.conll", "#begin document (a)\na 0 0 x (0\na 0 1 y 0)|(0\na 0 2 z 0)\n#end document"
    )
    assert [mention.text for mention in document.chains[0].mentions] == ["x y z", "y"]


def test_a_mention_that_crosses_its_chain_mate_is_left_out_with_a_warning(talk, read_text, caplog):
    crossing = Chain([Mention(0, 13, "Mara Lee sold"), Mention(5, 17, "Lee sold her")])
    (again,) = read_text("b.conll", conll2012.render(replace(talk, chains=[crossing]), 1))
    assert again.chains == [Chain(crossing.mentions[:1])]
    assert "crosses" in caplog.text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("*)     1)", "*)     -", r':5: the mention "\(1" is never closed'),
        ("(ARG0* (0", "(ARG0* -", r":3: .* never opened"),
        ("(V*)   -", "(V*)", r":4: the row has 12 columns"),
        ("(V*)   -", "(V*)   x", r":4: the last column"),
        ("#end document", "", r':1: .* no "#end document"'),
        ("#begin document (bc/talk); part 001", "", r":2: this row is in no document"),
        ("*))))", "*)))", r":2: the brackets of this sentence's tree"),
    ],
)
def test_a_fault_is_named_with_its_line(read_text, old, new, message):
    with pytest.raises(InputError, match=r"a\.conll" + message):
        read_text("a.conll", SAMPLE.replace(old, new))


def test_a_tree_that_parse_bits_cannot_hold_is_left_out(read_text):
    (tree,) = read_text("a.ptb", "(S (NP (PRP He)) (VP (VBD left) (X a b)) (Y* (. .)))")
    (document,) = read_text("a.conll", conll2012.render(tree, 1))
    assert (document.tokens.words, document.tokens.trees) == (tree.tokens.words, None)
