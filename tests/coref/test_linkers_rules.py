"""The sieve and chain choice by rule weight."""

from dataclasses import replace
from pathlib import Path

import pytest

from crfcoref import Tagger
from crfcoref.coref import linkers
from crfcoref.coref.linkers.conditions import CONDITIONS
from crfcoref.coref.linkers.rules import read_rules
from crfcoref.errors import InputError
from crfcoref.training.stages import stages_of

PASSES = Path(linkers.__file__).with_name("sieve.txt")


@pytest.fixture
def with_rules(tagger, tmp_path):
    def chains(linker, rules, text):
        (tmp_path / "rules.txt").write_text(rules)
        document = Tagger(tagger.model, linker=f"{linker}:{tmp_path / 'rules.txt'}")(text)
        return [[mention.text for mention in chain.mentions] for chain in document.chains]

    return chains


@pytest.mark.parametrize(
    ("name", "text", "chains"),
    [
        ("same_text", "The red car stopped. The red car left.", [["The red car", "The red car"]]),
        ("same_text", "His driver stopped. Her driver left.", []),
        ("predicate", "The winner is the young pilot.", [["The winner", "the young pilot"]]),
        (
            "abbreviation",
            "The Federal Aviation Agency met. The FAA agreed.",
            [["The Federal Aviation Agency", "The FAA"]],
        ),
        ("strict_head_a", "A red car stopped. The car left.", [["A red car", "The car"]]),
        ("strict_head_a", "A red car stopped. The blue car left.", []),
        ("relaxed_head", "Helena Prado spoke. Helena left.", [["Helena Prado", "Helena"]]),
        ("proper_head", "Helena Prado spoke. Prado left.", [["Helena Prado", "Prado"]]),
        ("speaker", '"I am late," said Anna.', [["I", "Anna"]]),
        ("he_or_she", "Anna met Peter. She smiled.", [["Anna", "She"]]),
        ("cataphora", "When she arrived, Anna smiled.", [["she", "Anna"]]),
        ("synonym", "A car stopped. The automobile left.", [["A car", "The automobile"]]),
        ("hypernym", "A poodle barked. The dog left.", [["A poodle", "The dog"]]),
        ("description", "Helena Prado spoke. The biologist left.", [["Helena Prado", "The biologist"]]),
    ],
)
def test_each_pass_links_its_own_kind(with_rules, name, text, chains):
    (line,) = (line for line in PASSES.read_text().splitlines() if line.startswith(f"{name} "))
    assert with_rules("sieve", line, text) == chains


def test_an_earlier_pass_wins(with_rules):
    passes = ["name 0.9 third_person to_name", "subject 0.5 third_person to_subject"]
    text = "The teacher met Anna. She smiled."
    assert with_rules("sieve", "\n".join(passes), text) == [["Anna", "She"]]
    assert with_rules("sieve", "\n".join(passes[::-1]), text) == [["The teacher", "She"]]


def test_rule_weight_counts_every_member_of_a_chain(with_rules):
    rules, text = "any 0.5 third_person", "Anna came. Anna sat down. Maria came. She smiled."
    assert with_rules("rule-weight", rules, text) == [["Anna", "Anna", "She"]]
    assert with_rules("sieve", rules, text) == [["Anna", "Anna"], ["Maria", "She"]]


def test_rule_weight_counts_every_rule(with_rules):
    rules, text = "any 0.5 third_person", "The teacher met Anna. She smiled."
    assert with_rules("rule-weight", rules, text) == [["The teacher", "She"]]
    assert with_rules("rule-weight", f"{rules}\nname 0.5 third_person to_name", text) == [["Anna", "She"]]


@pytest.mark.parametrize("linker", ["sieve", "rule-weight"])
def test_rules_that_always_hold_make_no_cycle(with_rules, linker):
    text = 'When she came, Anna said, "I saw you."\nYou: Did you?\nMe: I did, and you did.\nYou: You?'
    mentions = [
        mention for chain in with_rules(linker, "a 1 cataphora\nb 1 !cataphora", text) for mention in chain
    ]
    assert {"she", "Anna", "I"} <= set(mentions)


@pytest.mark.parametrize("linker", ["sieve", "rule-weight"])
def test_rules_need_only_the_front_end(tagger, linker):
    model = replace(tagger.model, stages={name: tagger.model[name] for name in stages_of("syntax")})
    (chain,) = Tagger(model, stages=["coref"], linker=linker)('"I am late," said Anna. She ran.').chains
    assert [mention.text for mention in chain.mentions] == ["I", "Anna", "She"]


def test_a_file_saved_on_windows_gives_the_same_rules(tmp_path):
    (tmp_path / "rules.txt").write_text(PASSES.read_text(), "utf-8-sig", newline="\r\n")
    assert read_rules(tmp_path / "rules.txt") == read_rules(PASSES)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"# none\n", "no rules"),
        (b"\nsame 0.8 same_txt", r'rules.txt:2: no condition named "same_txt". Did you mean "same_text"'),
        (b"same same_text phrase", "rules.txt:1: expected a name, a confidence"),
        (b"same nan same_text", "rules.txt:1: expected"),
        (b"\xff\xfe", "not UTF-8"),
        (None, "No such file"),
    ],
)
def test_a_faulty_file_is_refused_by_line(tmp_path, content, message):
    if content:
        (tmp_path / "rules.txt").write_bytes(content)
    with pytest.raises(InputError, match=message):
        linkers.linker_named(f"sieve:{tmp_path / 'rules.txt'}")


def test_every_condition_says_what_it_means():
    assert CONDITIONS and [name for name, test in CONDITIONS.items() if not test.__doc__] == []
