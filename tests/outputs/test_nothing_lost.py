import json
import os
from pathlib import Path

import pytest

from crfcoref.errors import InputError
from crfcoref.formats import read


def texts(path):
    return [document.text for document in read(path)]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_each_file_of_a_folder_is_read_or_reported(run, put, monkeypatch):
    put(
        {
            f"in/{name}": lines({"text": name})
            for name in ("readme_survey.jsonl", "LICENSES.jsonl", "shut/a.jsonl")
        }
    )
    put({"in/README.md": "About.", "in/copying_machines.txt": "Toner.", "far/b.txt": "Far."})
    Path("in/near").symlink_to("../far")
    Path("in/gone.txt").symlink_to("nowhere")
    os.mkfifo("in/pipe.txt")

    def refusing(function):
        def call(path, *rest, **options):
            if str(path) == "in/shut":
                raise PermissionError(13, "Permission denied", str(path))
            return function(path, *rest, **options)

        return call

    # The superuser can read a folder of any mode.
    monkeypatch.setattr(os, "scandir", refusing(os.scandir))
    monkeypatch.setattr("builtins.open", refusing(open))
    result = run("tag", "in", "-o", "out.jsonl")
    assert (result.status, texts("out.jsonl")) == (3, ["LICENSES.jsonl", "Toner.", "readme_survey.jsonl"])
    assert all(
        name in result.err for name in ("README.md", "near", "gone.txt", "pipe.txt", "shut: Permission")
    )
    assert "3 document(s) were written. Left out, as said above: 2 file(s)" in result.err


@pytest.mark.parametrize(
    "cells",
    [
        ["Plain.", '"Not yet," said Ivo.', '"Quoted whole."', "Last."],
        ['"Never closed.', "Plain.", 'A nail of 3"', "Last."],
        ["Plain.", '"Never closed.', '"Nor this.', 'A 2" by 4" beam'],
        ['"Open', '"Wait," she said.', "Last."],
    ],
)
@pytest.mark.parametrize("row", ["{}\t{}\n", "{}\t{}\tnote\r\n"])
def test_a_quotation_mark_in_an_unquoted_table_is_text(put, cells, row):
    put({"a.tsv": row.format("id", "text") + "".join(row.format(*pair) for pair in enumerate(cells))})
    assert texts("a.tsv") == cells


def test_a_stray_mark_costs_one_row_and_the_count_is_true(run, put):
    put({"a.csv": 'id,text\n1,One.\n2,"Two, open\n3,Three.\n4,"Four,\nand on."\n5,"Five"!\n6,Six.\n'})
    result = run("resolve", "a.csv", "-o", "out.jsonl")
    assert texts("out.jsonl") == ["One.", "Three.", "Four,\nand on.", "Six."]
    assert "a.csv:3: the quotation" in result.err and "a.csv:7: the quotation" in result.err
    assert "4 document(s) were written. Left out, as said above: 2 document(s)." in result.err


@pytest.mark.parametrize(
    "table",
    [
        "name,kind\nlogo,image\nmemo,text\nsong,audio\n",
        ",kind\n0,Text\n1,image\n",
        "kind\nimage\ntext\naudio\n",
        "n\tbody\n1\tcall,text,write\n",
        'n,body\n1,"send a\n\ntext\n"\n',
    ],
)
def test_a_cell_that_says_text_is_no_header(put, table):
    put({"a.csv": table})
    with pytest.raises(InputError, match=':1: no column "text"'):
        texts("a.csv")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize(
    ("name", "text"),
    [("a.txt", "Noé sold his boat.\n"), ("a.tsv", "text\nHi.\n"), ("a.jsonl", '{"text": "Hi."}\n')],
)
def test_wide_text_without_a_byte_order_mark_is_named(run, put, encoding, name, text):
    put({name: text.encode(encoding)})
    result = run("resolve", name)
    assert (result.status, f"--encoding {encoding}" in result.err) == (1, True)
    assert run("resolve", name, "--encoding", encoding).status == 0


def test_link_tags_each_document_that_has_no_names_yet(run, put):
    named, tag = {"start": 0, "end": 6, "type": "place"}, {"start": 0, "end": 5, "type": "hashtag"}
    records = [
        {"text": "Madrid was hot.", "entities": [named]},
        {"text": "The train left Madrid on time."},
        {"text": "#news The mayor flew to Madrid.", "entities": [tag]},
        {"text": "It snowed in Madrid.", "entities": ["weather"]},
    ]
    put({"a.jsonl": lines(*records)})
    run("link", "a.jsonl", "-o", "out.jsonl")
    documents = list(read("out.jsonl"))
    assert all(any(c.name == "Madrid" and c.entity for c in document.chains) for document in documents)
    assert documents[2].entities[0].type == "hashtag"


@pytest.mark.parametrize("order", [1, -1])
def test_a_document_under_another_path_is_not_added_again(run, put, order):
    put({"wire/a.txt": "It snowed in Madrid.", "wire/b.jsonl": lines({"text": "Madrid froze."})})
    first, again = (["wire"], ["wire/a.txt", Path("wire/b.jsonl").resolve()])[::order]
    run("link", *first, "-o", "all.jsonl")
    put({"wire/c.txt": "It snowed in Madrid."})
    assert (
        run("link", *again, *["wire/c.txt"] * (order > 0), "--add-to", "all.jsonl", "-o", "all.jsonl").status
        == 0
    )
    assert len(texts("all.jsonl")) == 3


def test_a_file_that_is_named_twice_is_linked_once(run, put):
    put({"wire/a.txt": "It snowed in Madrid.", "wire/b.txt": "It snowed in Madrid."})
    Path("latest.txt").symlink_to("wire/b.txt")
    assert run("link", "wire", "wire/a.txt", "latest.txt", "wire", "-o", "all.jsonl").status == 0
    assert [document.id for document in read("all.jsonl")] == ["a.txt", "b.txt"]


def test_a_subfolder_is_known_again_though_its_names_clash_with_others(run, put):
    put({"wire/a.txt": "It snowed in Madrid.", "wire/late/a.txt": "Madrid froze."})
    run("link", "wire", "-o", "all.jsonl")
    assert run("link", "wire/late", "--add-to", "all.jsonl", "-o", "all.jsonl").status == 0
    assert len(texts("all.jsonl")) == 2
