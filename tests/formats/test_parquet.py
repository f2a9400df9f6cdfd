import json
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats import read, write
from crfcoref.formats.json.lines import render

pa, parquet = map(pytest.importorskip, ("pyarrow", "pyarrow.parquet"))

TEXTS = ["", "Ines mended her kite because it had torn.", '"Stop," said Hugo. He and Ines left. They ran.']


@pytest.fixture
def table(run):
    table = pa.table(
        {
            "id": [7, 8, 9],
            "text": TEXTS,
            "stamp": pa.array([1_700_000_000_000_000_001, None, 5], pa.timestamp("ns", "UTC")),
            "day": [date(2020, 2, 29), None, None],
            "price": [Decimal("1.10"), Decimal("2.00"), None],
            "blob": [b"\x00\xff", b"", None],
            "kind": pa.array(["a", "b", "a"]).dictionary_encode(),
            "small": pa.array([1, None, 3], pa.int8()),
            "vector": pa.array([[0.1, float("inf")], [], None], pa.list_(pa.float32())),
            "meta": [{"a": 1, "b": None}, None, {"a": 2, "b": "x"}],
        }
    )
    parquet.write_table(table, "in.parquet", row_group_size=2)
    return parquet.read_table("in.parquet")


@pytest.mark.parametrize("command", ["convert", "resolve", "tag --jobs 2", "link"])
def test_other_columns_come_back_with_their_values_and_types(run, table, command):
    assert run(*command.split(), "in.parquet", "-o", "out.parquet").status == 0
    written = parquet.read_table("out.parquet").select(table.column_names)
    assert written.equals(table.cast(written.schema)) and written.schema.types[1:] == table.schema.types[1:]


def test_json_lines_get_every_column_as_valid_json(run, table):
    first = json.loads(run("convert", "in.parquet").out.splitlines()[0], parse_constant=pytest.fail)
    assert (first["id"], first["day"], first["price"], first["blob"]) == (7, "2020-02-29", "1.10", "AP8=")
    assert first["stamp"] == "2023-11-14T22:13:20+00:00"


def test_annotations_are_read_back_across_row_groups(tagger, tmp_path, monkeypatch):
    monkeypatch.setattr("crfcoref.formats.parquet._GROUP_CHARACTERS", 1)
    documents = list(tagger.pipe(Document(text, f"d{at}") for at, text in enumerate(TEXTS)))
    write(documents, tmp_path / "a.parquet")
    write(documents, tmp_path / "a.jsonl")
    assert parquet.ParquetFile(tmp_path / "a.parquet").num_row_groups == 3
    assert [render(d, 1) for d in read(tmp_path / "a.parquet")] == [
        render(d, 1) for d in read(tmp_path / "a.jsonl")
    ]


@pytest.mark.parametrize("group", [1, 10_000])
def test_a_field_of_no_one_type_is_written_as_text(tmp_path, monkeypatch, group):
    monkeypatch.setattr("crfcoref.formats.parquet._GROUP_CHARACTERS", group)
    rows = [{"mixed": 1, "wide": 1, "none": {}}, {"mixed": "one", "wide": 1.5}, {"mixed": [1], "late": True}]
    write([Document("Hi.", "a", fields=row) for row in rows], tmp_path / "a.parquet")
    assert parquet.read_table(
        tmp_path / "a.parquet", columns=["mixed", "wide", "none", "late"]
    ).to_pydict() == {
        "mixed": ["1", "one", "[1]"],
        "wide": [1.0, 1.5, None],
        "none": ["{}", None, None],
        "late": [None, None, True],
    }


def test_a_field_that_was_changed_is_written_as_changed(table):
    documents = list(read("in.parquet"))
    documents[1].fields["small"] = 1000
    write(documents, "out.parquet")
    assert parquet.read_table("out.parquet")["small"].to_pylist() == [1, 1000, 3]


def test_an_empty_corpus_gives_an_empty_table(tmp_path):
    write([], tmp_path / "a.parquet")
    assert list(read(tmp_path / "a.parquet")) == []


def test_faults_name_the_file_and_the_row(run):
    parquet.write_table(pa.table({"body": ["Hi.", None, "Bye."]}), "a.parquet")
    assert 'no column "text"' in run("tag", "a.parquet").err
    result = run("resolve", "a.parquet", "--text-field", "body")
    assert (result.status, len(result.out.splitlines()), "a.parquet:2: " in result.err) == (3, 2, True)
    Path("a.parquet").write_bytes(Path("a.parquet").read_bytes()[:-20])
    with pytest.raises(InputError, match=r"a\.parquet: .* damaged"):
        list(read("a.parquet"))
