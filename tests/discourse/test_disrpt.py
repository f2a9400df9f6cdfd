import json

import pytest

from crfcoref.formats import read, write

HEADER = [
    "doc",
    "unit1_toks",
    "unit2_toks",
    "unit1_txt",
    "unit2_txt",
    "u1_raw",
    "u2_raw",
    "s1_toks",
    "s2_toks",
    "unit1_sent",
    "unit2_sent",
    "dir",
    "rel_type",
    "orig_label",
    "label",
]
WORDS = 'Mara sold her bike because it was old . Dr. Lee asked , " Was it red ? " She nodded .'


def tok(words, connectives=()):
    rows = (
        "\t".join([str(at), word, *"_" * 7, "Conn=B-conn" if word in connectives else "Conn=O"])
        for at, word in enumerate(words.split(), 1)
    )
    return "\n".join(["# newdoc_id = talk", *rows, "\n"])


def rows(path):
    header, *lines = (line.split("\t") for line in path.read_text().splitlines())
    assert header == HEADER
    return [dict(zip(header, line, strict=True)) for line in lines]


@pytest.fixture
def task(tmp_path):
    """The first row's second unit keeps its connective, as in TED-MDB."""
    pairs = [
        ["1-4", "5-8", "1<2", "explicit", "contingency.cause.reason", "causal"],
        ["10-19", "20-21", "1<2", "hypophora", "hypophora", "query"],
    ]
    lines = [HEADER, *(["talk", *pair[:2], *"_" * 8, *pair[2:]] for pair in pairs)]
    (tmp_path / "gold.rels").write_text("".join("\t".join(line) + "\n" for line in lines))
    (tmp_path / "gold.tok").write_text(tok(WORDS, ["because"]))
    return tmp_path


def test_a_tok_file_gets_sentences(task):
    (document,) = read(task / "gold.tok")
    assert [span.text for span in document.sentences] == [
        "Mara sold her bike because it was old .",
        'Dr. Lee asked , " Was it red ? "',
        "She nodded .",
    ]


def test_a_tagged_tok_file_has_the_same_tokens_and_the_tasks_labels(run, task):
    (task / "bare.tok").write_text(tok(WORDS))
    assert run("tag", "bare.tok", "-o", "found.tok").status == 0
    assert (task / "found.tok").read_text() == (task / "gold.tok").read_text()


def test_each_part_of_a_connective_begins_anew(marked, tmp_path):
    document = marked("<Even if> [it rains], <still> {we go}.")
    for name in ("a.tok", "a.conllu"):
        write([document], tmp_path / name)
        labelled = [
            line.split("\t") for line in (tmp_path / name).read_text().splitlines() if "-conn" in line
        ]
        assert [(row[1], row[-1][5]) for row in labelled] == [("Even", "B"), ("if", "I"), ("still", "B")]


def test_an_argument_is_scored_without_its_connective(run, task):
    figures = json.loads(run("score-discourse", "gold.rels", "--json").out)["predicted_trees"]
    assert figures["arg2"]["f1"] == figures["relation"]["f1"] == 1


def test_a_tagged_rels_file_keeps_its_rows_and_none_of_their_answers(run, task):
    assert run("tag", "gold.rels", "-o", "found.rels").status == 0
    assert [
        [row[name] for name in ("unit1_toks", "unit2_toks", "label")] for row in rows(task / "found.rels")
    ] == [
        ["1-4", "5-8", "causal"],
        ["10-19", "20-21", "conjunction"],
    ]
    assert "hypophora" not in (task / "found.rels").read_text()


def test_a_converted_rels_file_is_unchanged(run, task):
    assert run("convert", "gold.rels", "-o", "copy.rels").status == 0
    assert rows(task / "copy.rels") == rows(task / "gold.rels")


def test_relations_come_back_from_rels_with_its_tok(marked, tmp_path):
    document = marked(
        "It was late. <Before> [we left], {the host}, a poet, {sang}.", "Temporal.Asynchronous.Precedence"
    )
    document.id = "party"
    for name in ("a.tok", "a.rels"):
        write([document], tmp_path / name)
    (row,) = rows(tmp_path / "a.rels")
    assert [row[name] for name in ("unit2_txt", "s1_toks", "dir", "label")] == [
        "the host <*> sang",
        "5-16",
        "1>2",
        "temporal",
    ]
    (relation,) = next(iter(read(tmp_path / "a.rels"))).relations
    texts = [[span.text for span in spans] for spans in (relation.connective, relation.arg1, relation.arg2)]
    assert texts == [["Before"], ["the host", "sang"], ["we left"]]
    assert relation.full_sense == "Temporal.Asynchronous.Precedence"
