from dataclasses import replace

import pytest
import udapi

from crfcoref.document import Chain, Mention
from crfcoref.errors import InputError
from crfcoref.formats.conllu import documents as conllu

SAMPLE = """\
# newdoc id = story
# global.Entity = eid-etype-head-other-identity
# speaker = Ann
1 Mara Mara PROPN NNP _ 4 nsubj _ Entity=(e1-person-1--Mara%2DLee)
2-3 didn't _ _ _ _ _ _ _ _
2 did do AUX VBD _ 4 aux _ _
3 n't not PART RB _ 4 advmod _ PDTB=Explicit:Comparison:not:3:1-2:4;Explicit:Expansion:not:3:1-2:4
4 go go VERB VB _ 0 root _ SpaceAfter=No
5 . . PUNCT . _ 4 punct _ _

# speaker = Bo
1 Gosta gostar VERB VB _ 0 root _ _
1.1 ela ela PRON _ _ _ _ 1:nsubj Bridge=e2<e1|Entity=(e1-person-1)
2-3 do _ _ _ _ _ _ _ _
2 de de ADP IN _ 4 case _ _
3 o o DET DT _ 4 det _ Entity=(e2[1/2]-object-2
4 mar mar NOUN NN _ 1 obl _ Entity=e2[1/2])
5 hoje hoje ADV RB _ 1 advmod _ _
6 azul azul ADJ JJ _ 4 amod _ Entity=(e2[2/2]-object-2)

"""
SAMPLE = "".join(line if line[0] == "#" else line.replace(" ", "\t") for line in SAMPLE.splitlines(True))


@pytest.fixture
def story(read_text):
    return read_text("a.conllu", SAMPLE)[0]


def test_text_runs_naturally_and_breaks_at_a_new_speaker(story):
    assert story.text == "Mara didn't go.\n\nGosta do mar hoje azul"


def test_words_of_a_contraction_split_its_span_only_if_they_spell_it(story):
    spelled = [
        story.text[start:end] for start, end in zip(story.tokens.starts, story.tokens.ends, strict=True)
    ]
    assert spelled[1:3] == ["did", "n't"]
    assert (story.tokens.words[6:8], spelled[6:8]) == (["de", "o"], ["do", "do"])


def test_heads_count_over_the_document(story):
    assert story.tokens.heads.tolist() == [3, 3, 3, -1, 3, -1, 8, 8, 5, 5, 8]


def test_chains_have_zeros_parts_and_identities(story):
    mara, sea = story.chains
    assert (mara.type, mara.entity, [m.text for m in mara.mentions]) == ("person", "Mara-Lee", ["Mara", ""])
    assert ([part.text for part in sea.mentions[0].parts], sea.mentions[0].head.text) == (
        ["do mar", "azul"],
        "mar",
    )


def test_a_connective_with_two_senses_is_one_relation(story):
    (relation,) = story.relations
    assert (relation.sense, relation.other_senses) == ("Comparison", ["Expansion"])
    assert [spans[0].text for spans in (relation.arg1, relation.connective, relation.arg2)] == [
        "Mara did",
        "n't",
        "go",
    ]


def test_an_untouched_document_is_written_as_it_was_read(story):
    assert conllu.render(story, 1) == SAMPLE


def test_a_tagged_document_carries_none_of_the_gold_answers(story):
    tagged = replace(story, chains=[Chain([Mention(12, 14, "go")])], relations=[])
    written = conllu.render(tagged, 1)
    assert written.count("Entity=") == 1
    assert not any(answer in written for answer in ("PDTB", "Bridge", "person"))
    assert "Gosta\tgostar\tVERB" in written


def test_rewritten_chains_keep_zeros_and_halves_of_contractions(story, read_text, tmp_path):
    (again,) = read_text("b.conllu", conllu.render(replace(story, chains=list(story.chains)), 1))
    nodes = [
        [mention.nodes for chain in side.chains for mention in chain.mentions] for side in (story, again)
    ]
    assert nodes[0] == nodes[1]
    mentions = udapi.Document(str(tmp_path / "b.conllu")).coref_mentions
    assert [[word.form for word in mention.words] for mention in mentions] == [
        ["Mara"],
        ["ela"],
        ["o", "mar", "azul"],
    ]


def test_a_chain_edited_in_place_is_written(story, read_text):
    del story.chains[1]
    assert len(read_text("b.conllu", conllu.render(story, 1))[0].chains) == 1


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + SAMPLE,
        SAMPLE.replace("\n", "\r\n"),
        "\n" + SAMPLE.replace("\n\n", "\n \n\n"),
        SAMPLE.replace("\t", "  "),
    ],
)
def test_other_ways_of_saving_give_the_same_document(story, read_text, saved):
    (found,) = read_text("b.conllu", saved)
    assert (found.id, found.text, found.chains) == (story.id, story.text, story.chains)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Entity=e2[1/2])", "_", r":16: the mention .* is never closed"),
        ("Entity=(e2[1/2]-object-2", "_", r":17: .* never opened"),
        ("Entity=(e2[2/2]-object-2)", "_", r":16: .* lacks its part 2 of 2"),
        ("\tdo\tAUX", "\tAUX", r":6: the row has 9 columns"),
        ("4\tgo", "5\tgo", r":8: the word's ID should be 4"),
        ("4\taux", "9\taux", r":6: the head 9"),
        ("2-3\tdidn't", "2-9\tdidn't", r":5: the range"),
        ("(e1-person-1)", "(e1-person-4)", r':13: the head "4"'),
        ("1-2:4;", "1-2:40;", r':7: "40" is no range'),
    ],
)
def test_a_fault_is_named_with_its_line(read_text, old, new, message):
    with pytest.raises(InputError, match=r"a\.conllu" + message):
        read_text("a.conllu", SAMPLE.replace(old, new))
