import csv
import json
from pathlib import Path

import pytest

from crfcoref.formats import read, write


def _rows(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_folder_of_news_becomes_a_table_of_entities(run, jobs):
    Path("news").mkdir()
    Path("news/a.txt").write_text("Angela Merkel flew to Paris. She met the mayor.")
    Path("news/b.txt").write_text("Merkel stayed in Paris for two days.")
    assert run("link", "news", "-o", "found.csv", "--jobs", jobs).status == 0
    assert {(r["name"], r["type"], r["aliases"], r["document_ids"]) for r in _rows("found.csv")} == {
        ("Angela Merkel", "person", "Merkel", "a.txt | b.txt"),
        ("Paris", "place", "", "a.txt | b.txt"),
    }


def test_a_name_that_looks_like_a_formula_stays_text(run, annotated):
    write(annotated("[=SUM(A1:A2)|organization] grew."), "in.jsonl")
    run("link", "in.jsonl", "-o", "out.csv")
    assert _rows("out.csv")[0]["name"] == "'=SUM(A1:A2)"


def test_cdc_xml_is_written_linked_again_and_scored(run, linked):
    run("convert", linked, "-o", "key.xml")
    run("link", "key.xml", "--method", "exact", "-o", "response.xml")
    assert json.loads(run("score", "key.xml", "response.xml", "--json").out)["bcub_linked"]["f1"] == 1
    assert "isolated earn nothing" in run("score", linked, linked, "--across", "references").out


def test_stats_describe_the_links(run, linked):
    assert "Variation perplexity" in run("corpus", "stats", linked).out
    assert json.loads(run("corpus", "stats", linked, "--json").out)["links"]["isolated"] == 3


def test_a_linker_is_trained_and_used(run, annotated, grouped):
    names = ["Ann Lee", "Tom Ray", "Sam Fox", "Eva Orr"]
    write(annotated(*(f"[{name}|person|{name}] sang." for name in names * 3)), "gold.jsonl")
    assert run("train", "crossdoc", "gold.jsonl", "-o", "mine").status == 0
    run("link", "gold.jsonl", "--weights", "mine", "-o", "out.jsonl")
    assert grouped(read("out.jsonl")) == grouped(read("gold.jsonl"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["link", "missing"], "no such file"),
        (["link", "linked.jsonl", "--add-to", "missing.jsonl"], "no such file"),
        (["link", "linked.jsonl", "--weights", "en"], "is not a linker"),
        (["link", "linked.jsonl", "copy.jsonl"], "already used"),
        (["review", "plain.txt"], "Link it first"),
        (["review", "linked.jsonl", "--save", "mine.json"], "must end in .review"),
        (["agree", "linked.jsonl"], "at least two"),
        (["agree", "linked.jsonl", "plain.txt"], "no linked reference in common"),
    ],
)
def test_a_mistake_gets_one_message(run, linked, arguments, message):
    Path("plain.txt").write_text("Nothing.")
    Path("copy.jsonl").write_bytes(linked.read_bytes())
    result = run(*arguments)
    assert (result.status, result.out) == (1, "")
    assert message in result.err
