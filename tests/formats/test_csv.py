import gzip

import pandas as pd
import pytest

from crfcoref.document import Chain, Document, Mention, Pronoun, Quotation, Relation
from crfcoref.errors import InputError
from crfcoref.formats import read, tables, write

CLEAN = 'id,text,year\na,"Mara said, ""Go.""\nShe left.",1999\nb,Café,-3\n'


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.csv", CLEAN),
        ("a.csv", "\ufeff" + CLEAN.replace("9\n", "9\r\n\r\n,,\r\n").rstrip()),
        ("a.csv", "Stories, 2nd export\n\n" + CLEAN.replace("id,text", "ID , Text")),
        ("a.csv", 'id;text;year\na;"Mara said, ""Go.""\nShe left.";1999\nb;Café;-3\n'),
        ("a.tsv", 'id\ttext\tyear\na\t"Mara said, ""Go.""\nShe left."\t1999\nb\tCafé\t-3\n'),
        ("a.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read_text, name, saved):
    assert [(document.id, document.text, document.fields) for document in read_text(name, saved)] == [
        ("a", 'Mara said, "Go."\nShe left.', {"year": "1999"}),
        ("b", "Café", {"year": "-3"}),
    ]


def test_a_cell_may_hold_a_book(read_text):
    assert len(read_text("a.csv", "body\n" + "x" * 500_000, text_field="body")[0].text) == 500_000


@pytest.mark.parametrize(
    ("name", "saved", "message"),
    [
        ("a.csv", "id,texts\n1,a", ':1: no column "text". Did you mean "texts"'),
        ("a.csv", "text,text\na,b", ':1: two columns are named "text"'),
        ("a.csv", 'id,text\n1,"a\nb"\n2,one, two', ":4: the row has 3 columns"),
        ("a.csv", 'id,text\n1,"open\n2,b', ":2: the quotation marks"),
        ("a.csv", "text\nfine\ncafé".encode("cp1252"), ":3: .*--encoding"),
        ("a.csv", "text\nfine".encode("utf-16"), ":1: .*--encoding"),
        ("a.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)[:-9], ": the gzip file is damaged"),
    ],
)
def test_a_fault_is_named_with_its_line(read_text, name, saved, message):
    with pytest.raises(InputError, match=name + message):
        read_text(name, saved)


def test_a_field_that_only_a_later_document_has_gets_its_column(tmp_path):
    write([Document("Hi.", "a"), Document("Bye.", "b", fields={"year": 1999})], tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == "id,text,year\na,Hi.,\nb,Bye.,1999\n"


def test_a_formula_is_written_as_text_and_read_back_as_it_was(tmp_path):
    texts = ["=SUM(A1)", " @x", "'-a", "-3.5"]
    write([Document(text, "a") for text in texts], tmp_path / "a.csv")
    assert pd.read_csv(tmp_path / "a.csv").text.tolist() == ["'=SUM(A1)", "' @x", "''-a", "-3.5"]
    assert [document.text for document in read(tmp_path / "a.csv")] == texts


@pytest.fixture
def story():
    story = Document('Al, Jr. left because he said "Go,\nnow".', "s")
    name, he = Mention(0, 7, "Al, Jr."), Mention(21, 23, "he", kind="pronoun")
    story.chains = [Chain([name, he], "Al, Jr.")]
    story.pronouns = [Pronoun(21, 23, "he", True, 0.9, name, chain=0)]
    story.quotations = [Quotation(29, 38, '"Go,\nnow"', he, 0)]
    story.relations = [Relation([story.span(13, 20)], "Cause", [story.span(0, 12)], [story.span(21, 28)])]
    return story


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("chains", {"chain": 0, "name": "Al, Jr.", "mentions": 2}),
        ("mentions", {"start": 21, "end": 23, "text": "he", "kind": "pronoun", "name": "Al, Jr."}),
        ("pronouns", {"anaphoric": True, "confidence": 0.9, "antecedent": "Al, Jr.", "antecedent_end": 7}),
        ("quotations", {"text": '"Go,\nnow"', "speaker": "he", "name": "Al, Jr."}),
        ("relations", {"sense": "Cause", "connective": "because", "arg1": "Al, Jr. left", "arg2_start": 21}),
    ],
)
def test_pandas_reads_each_table_even_an_empty_one(tmp_path, story, table, expected):
    path = tmp_path / f"{table}.csv.gz"
    write([Document("", "blank"), story], path)
    frame = pd.read_csv(path)
    assert frame.iloc[-1].to_dict().items() >= {"id": "s", **expected}.items()
    assert tables.rows(story, table)[-1].items() >= expected.items()
    write([], path)
    assert pd.read_csv(path).columns.tolist() == frame.columns.tolist()


def test_a_table_among_texts_is_left_out_of_its_folder(tmp_path):
    (tmp_path / "index.csv").write_text("text\nHi.")
    assert [document.id for document in read(tmp_path)] == ["index.csv:2"]
    (tmp_path / "a.txt").write_text("Hi.")
    assert [document.id for document in read(tmp_path)] == ["a.txt"]
