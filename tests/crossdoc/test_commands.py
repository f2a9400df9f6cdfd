import csv
import json
from pathlib import Path

import pytest

from crfcoref.crossdoc.formats.review import Journal, review_of
from crfcoref.crossdoc.review.desk import Desk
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


def test_adding_to_a_result_keeps_its_review(run, corpus, annotated, grouped):
    desk = Desk(Journal(review_of(corpus), corpus))
    desk.split([desk.entries[4]])
    desk.merge([desk.entries[3]], "lisbon")
    write(annotated("It rained in [Lisbon|place].", first=4), "new.jsonl")
    assert "Keep its decisions with --add-to" in run("link", "new.jsonl", "-o", corpus).err
    assert run("link", "new.jsonl", "--add-to", corpus, "-o", corpus).status == 0
    expected = ["d1:Ann Lee d2:Ann Lee", "d1:Lisbon d2:Lisboa d4:Lisbon", "d3:Ann Lee", "d3:Riverside United"]
    assert grouped(read(corpus)) == grouped(read(review_of(corpus))) == expected
    assert list(read(corpus))[3].chains[0].entity == "lisbon"


def test_cdc_xml_is_written_linked_again_and_scored(run, corpus):
    run("convert", corpus, "-o", "key.xml")
    run("link", "key.xml", "--method", "exact", "-o", "response.xml")
    assert json.loads(run("score", "key.xml", "response.xml", "--json").out)["bcub_linked"]["f1"] == 1
    assert "isolated earn nothing" in run("score", corpus, corpus, "--across", "references").out


def test_stats_describe_the_links(run, corpus):
    assert "Variation perplexity" in run("corpus", "stats", corpus).out
    assert json.loads(run("corpus", "stats", corpus, "--json").out)["links"]["isolated"] == 3


def test_a_linker_is_trained_and_used(run, annotated, grouped):
    names = ["Ann Lee", "Tom Ray", "Sam Fox", "Eva Orr"]
    write(annotated(*(f"[{name}|person|{name}] sang." for name in names * 3)), "gold.jsonl")
    assert run("train", "crossdoc", "gold.jsonl", "-o", "mine").status == 0
    run("link", "gold.jsonl", "--weights", "mine", "-o", "out.jsonl")
    assert grouped(read("out.jsonl")) == grouped(read("gold.jsonl"))


def test_agree_counts_differences(run, corpus):
    for name, entry in (("one", 4), ("two", 0)):
        desk = Desk(Journal(Path(f"{name}.review"), corpus))
        desk.split([desk.entries[entry]])
    report = json.loads(run("agree", "one.review", "two.review", "--json").out)
    assert (report["references"], report["differences"]) == (6, 1)
    assert f"{report['alpha']:.3f}" in run("agree", "one.review", "two.review").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["link", "missing"], "no such file"),
        (["link", "linked.jsonl", "--add-to", "missing.jsonl"], "no such file"),
        (["link", "linked.jsonl", "--weights", "en"], "is not a linker"),
        (["link", "linked.jsonl", "linked.jsonl"], "already used"),
        (["review", "plain.txt"], "Link it first"),
        (["review", "linked.jsonl", "--save", "mine.json"], "must end in .review"),
        (["agree", "linked.jsonl"], "at least two"),
        (["agree", "linked.jsonl", "plain.txt"], "no linked reference in common"),
    ],
)
def test_a_mistake_gets_one_message(run, corpus, arguments, message):
    Path("plain.txt").write_text("Nothing.")
    result = run(*arguments)
    assert (result.status, result.out) == (1, "")
    assert message in result.err
