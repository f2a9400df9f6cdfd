import csv
import gzip
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from crfcoref import Tagger
from crfcoref.formats import read, write
from crfcoref.model import SHIPPED

TEXT = "Mara sold her bike because she needed the money.\r\n"
RESOLVED = "Mara sold Mara's bike because Mara needed the money.\r\n"


@pytest.fixture(autouse=True)
def story(run, monkeypatch, tagger):
    """The shipped model is loaded once for all these commands."""
    load = Tagger.load
    monkeypatch.setattr(
        Tagger, "load", lambda name, **options: tagger if name == "en" else load(name, **options)
    )
    Path("a.txt").write_bytes(TEXT.encode("utf-8-sig"))


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_a_pipe_gets_json_lines_with_offsets_into_the_text_as_it_was_saved(run):
    (record,) = records(run("tag", "a.txt").out)
    assert (record["id"], record["text"]) == ("a.txt", TEXT)
    assert [TEXT[m["start"] : m["end"]] for m in record["chains"][0]["mentions"]] == ["Mara", "her", "she"]
    assert record["pronouns"][0]["antecedent"] == {"start": 0, "end": 4, "text": "Mara"}


def test_a_terminal_gets_the_coloured_view(run, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[36mMara\x1b[0m" in run("tag", "a.txt").out


def test_standard_input_is_plain_text():
    command = [sys.executable, "-m", "crfcoref", "resolve"]
    assert subprocess.check_output(command, input=TEXT.encode()) == RESOLVED.encode()


def test_empty_text_gives_an_empty_result(run):
    Path("a.txt").write_text("")
    Path("none.jsonl").write_text("")
    (record,) = records(run("tag", "a.txt", "none.jsonl").out)
    assert (record["pronouns"], record["chains"], run("resolve", "a.txt").out) == ([], [], "")


def test_a_folder_resolves_to_a_folder_of_the_same_names(run):
    Path("in/deep").mkdir(parents=True)
    shutil.copy("a.txt", "in/deep/a.md")
    assert run("resolve", "in", "-o", "out/").status == 0
    assert [path.name for path in Path("out").rglob("*")] == ["deep", "a.md"]
    assert Path("out/deep/a.md").read_bytes() == RESOLVED.encode()


def test_named_fields_of_packed_json_lines_are_used_and_the_rest_pass_through(run):
    Path("a.jsonl.gz").write_bytes(gzip.compress(json.dumps({"n": 7, "body": TEXT, "tags": [1]}).encode()))
    run("resolve", "a.jsonl.gz", "--text-field", "body", "--id-field", "n", "-o", "out.jsonl.gz")
    (record,) = records(gzip.decompress(Path("out.jsonl.gz").read_bytes()))
    assert (record["id"], record["tags"], record["resolved"]) == (7, [1], RESOLVED)


def test_a_table_gets_a_resolved_column(run):
    Path("a.csv").write_bytes(f'Year;Text\n1999;"{TEXT}"\n'.encode())
    run("resolve", "a.csv", "-o", "out.csv")
    with Path("out.csv").open(newline="") as file:
        assert [(row["Year"], row["resolved"]) for row in csv.DictReader(file)] == [("1999", RESOLVED)]


def test_another_encoding_is_read_once_it_is_named(run):
    Path("a.txt").write_bytes("Zoë left.".encode("cp1252"))
    assert "--encoding" in run("tag", "a.txt").err
    assert run("resolve", "a.txt", "--encoding", "cp1252").out == "Zoë left."


@pytest.fixture
def key(tagger):
    """A document with its own tokens, speakers and wrong chains."""
    document = tagger([["Mara", "sold", "her", "bike", "."], ["I", "saw", "it", "."]])
    document.tokens.speakers = ["Al"] * 5 + ["Bo"] * 4
    mentions = [mention for chain in document.chains for mention in chain.mentions if mention.start < 11]
    document.chains[:] = [type(document.chains[0])(mentions[1:])]
    document.id, document.pronouns, document.replacements = "key", [], []
    return document


@pytest.mark.parametrize("name", ["a.conllu", "a.conll", "a.jsonlines", "a.jsonl"])
def test_given_tokens_are_kept_and_given_answers_are_not_read(run, key, name):
    write([key], name)
    key.chains = []
    write([key], f"blind-{name}")
    assert run("tag", name, "-o", f"out-{name}").status == 0
    run("tag", f"blind-{name}", "-o", f"blind-out-{name}")
    (seen,), (blind,) = read(f"out-{name}"), read(f"blind-out-{name}")
    assert (seen.tokens.words, seen.tokens.speakers) == (key.tokens.words, key.tokens.speakers)
    assert seen.chains == blind.chains != []


def test_given_mentions_are_the_only_ones_linked(run, key):
    write([key], "a.conllu")
    (record,) = records(run("tag", "a.conllu", "--mentions", "given").out)
    found = {mention["text"] for chain in record["chains"] for mention in chain["mentions"]}
    assert found == {mention.text for mention in key.chains[0].mentions}


def test_given_syntax_is_used_only_on_request(run, key):
    key.tokens.tags[1] = "FW"
    write([key], "a.conllu")
    tags = [
        records(run("tag", "a.conllu", *more).out)[0]["tokens"]["tags"][1]
        for more in ([], ["--syntax=given"])
    ]
    assert tags == ["VBD", "FW"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tag missing.txt", "missing.txt: no such file"),
        ("tag binary.txt", "binary.txt:1: this is not utf-8 text"),
        ("tag broken.jsonl", "broken.jsonl:1: not valid JSON"),
        ("tag a.txt --syntax given", "no tags and dependency trees"),
        ("tag a.txt --mentions given", "plain text has no mentions"),
        ("tag a.txt --lang xx", "xx: no such model"),
        ("tag a.txt --model newer", "Upgrade crfcoref"),
        ("tag a.txt --model damaged", "the model is damaged"),
        ("tag a.txt --to cdc", "Use crfcoref link"),
        ("resolve a.txt --to conllu", "use crfcoref tag"),
    ],
)
def test_a_fault_gives_one_line_and_leaves_the_earlier_output(run, arguments, message):
    Path("binary.txt").write_bytes(b"\xff\xfe\x00")
    Path("broken.jsonl").write_text('{"text": ')
    Path("out.jsonl").write_text("earlier")
    if "--model" in arguments:
        folder = shutil.copytree(SHIPPED / "en", Path(arguments.split()[-1]))
        (folder / "lexicon.npz").write_bytes(b"PK")
        if folder.name == "newer":
            (folder / "card.json").write_text('{"format": 99}')
    before = set(Path().iterdir())
    result = run(*arguments.split(), "-o", "out.jsonl")
    assert (result.status, result.err.count("\n"), message in result.err) == (1, 1, True), result.err
    assert (set(Path().iterdir()), Path("out.jsonl").read_text()) == (before, "earlier")
