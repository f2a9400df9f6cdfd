import json

import pytest

from crfcoref.errors import InputError
from crfcoref.formats.conllu import documents as conllu


def words_of(document):
    return [[mention.text for mention in chain.mentions] for chain in document.chains]


def test_preco_counts_within_sentences_and_parts_paragraphs_by_a_space(read_text):
    record = {
        "id": "dev_7",
        "sentences": [["The", "old", "mill", "burned", "."], [" "], ["Ivo", "rebuilt", "it", "."]],
        "mention_clusters": [[[0, 0, 3], [2, 2, 3]], [[2, 0, 1]]],
    }
    (document,) = read_text("a.jsonl", json.dumps(record))
    assert (document.id, document.text) == ("dev_7", "The old mill burned .\n\nIvo rebuilt it .")
    assert words_of(document) == [["The old mill", "it"], ["Ivo"]]


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonlines"])
def test_fastcoref_counts_characters(read_text, name):
    record = {
        "text": "Zoë lost her map.",
        "clusters": [[[9, 12], [0, 3]]],
        "clusters_strings": [["her", "Zoë"]],
    }
    assert words_of(read_text(name, json.dumps(record))[0]) == [["Zoë", "her"]]


def test_word_pieces_become_words_in_their_own_sentences(read_text):
    record = {
        "doc_key": "nw",
        "sentences": [
            ["[CLS]", "Tam", "##sin", "left", ".", "She", "[SEP]"],
            ["[CLS]", "s", "##ang", "[SEP]"],
        ],
        "speakers": [["[SPL]", *"AAAAB", "[SPL]"], ["[SPL]", *"BB", "[SPL]"]],
        "subtoken_map": [0, 0, 0, 1, 2, 3, 3, 4, 4, 4, 4],
        "sentence_map": [0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2],
        "clusters": [],
        "predicted_clusters": [[[1, 2], [5, 5]]],
    }
    (document,) = read_text("a.jsonlines", json.dumps(record))
    assert [sentence.text for sentence in document.sentences] == ["Tamsin left .", "She sang"]
    assert (words_of(document), document.tokens.speakers) == ([["Tamsin", "She"]], list("AAABB"))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"clusters": [[[0, 1], [2, 3]]]}, "do not count characters"),
        ({"clusters": [[[0, 3], [9, 11]]]}, "do not count characters"),
        ({"clusters": [[{"begin": 0, "end": 4}]]}, "not a start and an end"),
        ({"clusters": [["Ravi", "his"]]}, "not a start and an end"),
        ({"clusters": {"1": [[0, 4]]}}, "expected a list"),
        ({"corefs": {"1": [{"text": "Ravi"}]}}, '"corefs" seems to hold chains'),
        ({"spans": {"coref_clusters_1": [{"start": 0, "end": 4}]}}, '"spans" seems to hold chains'),
        ({"mentions": [{"start": 0, "end": 4, "cluster_id": 1}]}, '"mentions" seems to hold chains'),
        ({"coref": ["(0)", "-", "(0)"]}, '"coref" seems to hold chains'),
        ({"coref_chains": "[[(0, 4), (9, 12)]]"}, '"coref_chains" seems to hold chains'),
        ({"clusters": [], "span_clusters": [[[0, 1]]]}, '"span_clusters" seems to hold chains'),
        ({"clusters": [[[0, 4]]], "pred_clusters": [[[9, 12]]]}, '"pred_clusters" seems to hold chains'),
    ],
)
def test_chains_in_an_unknown_form_are_refused_unless_the_text_is_to_be_tagged(read_text, fields, message):
    line = json.dumps({"text": "Ravi fed his cat."} | fields)
    with pytest.raises(InputError, match=rf"a\.jsonl:1: .*{message}"):
        read_text("a.jsonl", line)
    assert read_text("a.jsonl", line, foreign_fields=True)[0].fields == fields


def test_topics_are_not_taken_for_chains(read_text):
    fields = {"clusters": ["sport", "cats"], "cluster": 3, "blockchains": [{"name": "x"}]}
    fields |= {"meta": {"clusters": 12}, "topics": [{"cluster": 3, "weight": 0.5}]}
    assert read_text("a.jsonl", json.dumps({"text": "Hi."} | fields))[0].fields == fields


def rows(*words):
    return "".join(
        "\t".join([str(number), word, *"_" * 7, misc or "_"]) + "\n"
        for number, (word, _, misc) in enumerate((word.partition(" ") for word in words), 1)
    )


def test_stanzas_marks_nest_and_are_written_as_corefud(read_text):
    first = rows(
        "Its coref_chains=start-repr-id1,unit-id0",
        "new coref_chains=middle-repr-id1",
        "roof coref_chains=end-repr-id1",
    )
    (document,) = read_text(
        "a.conllu", first + "\n" + rows("It start_char=13|coref_chains=unit-id1", "leaks")
    )
    assert words_of(document) == [["Its new roof", "It"], ["Its"]]
    written = conllu.render(document, 1)
    assert "coref_chains" not in written
    assert words_of(read_text("b.conllu", written)[0]) == words_of(document)


@pytest.mark.parametrize("misc", ["ClusterId=c1|MentionSpan=1", "Coref=(1)", "coref_chains=first-0"])
def test_unknown_marks_in_conllu_are_refused(read_text, misc):
    with pytest.raises(InputError, match=r"a\.conllu:2: "):
        read_text("a.conllu", rows("Hello", f"Ravi {misc}"))


def test_joined_conllu_files_need_no_blank_line_at_the_seam(read_text):
    files = [f"# newdoc id = {word}\n# sent_id = 1\n" + rows(word, "!") for word in ("Go", "Stop")]
    assert [(one.id, one.text) for one in read_text("a.conllu", "".join(files))] == [
        ("Go", "Go !"),
        ("Stop", "Stop !"),
    ]


@pytest.mark.parametrize("words", ["Aunt\nTilda\n\nRowe", r"Aunt\nTilda\n\nRowe", "Aunt Tilda  Rowe", "Aunt"])
def test_a_brat_span_may_cross_line_breaks(read_text, tmp_path, words):
    (tmp_path / "a.txt").write_bytes(b"Aunt\nTilda\n\nRowe said she won.")
    lines = f"T1\tMention 0 16\t{words}\nT2\tMention 22 25\tshe\nR1\tCoref Arg1:T2 Arg2:T1\n"
    assert words_of(read_text("a.ann", lines)[0]) == [["Aunt\nTilda\n\nRowe", "she"]]


@pytest.mark.parametrize("width", [33, 41, 50])
@pytest.mark.parametrize("places", [(1, 8, 14, 20), (3, 11, 22, 32)])
def test_a_pipe_rows_version_is_told_by_its_offsets(read_text, tmp_path, places, width):
    (tmp_path / "a.txt").write_text("We left but Jo stayed")
    cells = {0: "Explicit"} | dict(zip(places, ["8..11", "Comparison", "0..7", "12..21"], strict=True))
    (relation,) = read_text("a.pipe", "|".join(cells.get(at, "") for at in range(width)))[0].relations
    assert (relation.sense, relation.arg1[0].text, relation.arg2[0].text) == (
        "Comparison",
        "We left",
        "Jo stayed",
    )
