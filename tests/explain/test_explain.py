import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from crfcoref.coref.pronouns.matches import Matches
from crfcoref.crf.features import Features
from crfcoref.crf.templates import Templates
from crfcoref.explain import explain_pronouns, heaviest_features
from crfcoref.explain.columns import listings
from crfcoref.explain.features import Evidence
from crfcoref.explain.watching import watched
from crfcoref.stages import STAGES
from crfcoref.tagger import Tagger
from crfcoref.training.corpora import corpus_files, read_files
from crfcoref.training.stages import GROUPS, stages_of
from crfcoref.training.train import train

TEXT = "Mara sold her bike to Tom. He rode it until his brakes failed, and she mended them for her friend."
SAMPLE = read_files(corpus_files(["@sample-train"]))


@pytest.fixture(scope="module")
def cases(tagger):
    return [case for document in SAMPLE for case in explain_pronouns(tagger.model, document.text)]


def test_the_pronouns_are_those_of_the_tagger(tagger):
    assert [case.pronoun for case in explain_pronouns(tagger.model, TEXT)] == tagger(TEXT).pronouns


def test_each_winner_plays_on_and_the_last_is_the_antecedent(cases):
    assert any(len(case.matches) > 1 for case in cases)
    for case in filter(lambda case: case.matches, cases):
        winners = [{"10": match.earlier, "01": match.later}.get(match.label) for match in case.matches]
        withdrawn = case.pronoun.antecedent is None and case.pronoun.chain is not None
        assert winners[-1] == case.pronoun.antecedent or withdrawn
        assert all(
            winner in (None, match.earlier) for winner, match in zip(winners, case.matches[1:], strict=False)
        )
        assert len({(match.later.start, match.later.end) for match in case.matches}) == len(case.matches)


def test_a_match_s_reasons_are_in_words_and_not_numbers(cases):
    words = [reason.feature.words for case in cases for match in case.matches for reason in match.reasons]
    assert any("sentence" in one for one in words)
    assert not [one for one in words if re.search(r" is (-?\d+|true|false)(,|$)", one)]


def test_the_shares_of_the_templates_sum_to_every_stage_s_scores(tagger):
    checked = set()

    def check(stage, table):
        crf = tagger.model[stage]
        evidence = Evidence(crf, table)
        assert evidence.shares(np.arange(table.size)).sum(1) == pytest.approx(crf.scores(table), abs=1e-3)
        assert all(evidence.feature(0, at).words for at in range(len(evidence.templates)))
        checked.add(stage)

    Tagger(watched(tagger.model, check))(SAMPLE[0].text)
    assert {"tags", "parser", "candidates", "tournament", "arg2"} <= checked


def test_a_feature_is_told_in_the_words_of_the_text(tagger, tmp_path):
    (tmp_path / "t").write_text(
        "Uown:%x[pronoun,lower]/%x[pronoun.word+1,suffix2]/%x[earlier.candidate,kind]"
    )
    model = train("tournament", SAMPLE, tagger.model, templates=tmp_path / "t")
    tables = []
    Tagger(watched(model, lambda _, table: tables.append(table)))("Mara sold her bike.")
    lone = [table for table in tables if isinstance(table, Matches)][-1]
    feature = Evidence(model["tournament"], lone).feature(lone.size - 1, 0)
    assert feature.words == (
        'pronoun\'s lower is "her", pronoun\'s word\'s suffix2 1 row on is "ke", '
        "earlier's candidate's kind is absent"
    )
    assert feature.columns["suffix2"] == "Its last two characters."


def test_the_heaviest_feature_is_the_one_that_was_made_heaviest(tagger, tmp_path):
    (tmp_path / "t").write_text("Uword:%x[start,lower]")
    model = replace(
        tagger.model, stages=train("sense", SAMPLE, tagger.model, templates=tmp_path / "t").stages
    )
    first, second = heaviest_features(model, "sense", SAMPLE, 2).features
    assert first.weight >= second.weight > 0
    assert (first.feature.words, first.label) in {
        ('start\'s lower is "because"', "Contingency.Cause"),
        ('start\'s lower is "but"', "Comparison.Concession"),
        ('start\'s lower is "and"', "Expansion.Conjunction"),
    }


@pytest.mark.parametrize("stage", stages_of(*GROUPS))
def test_every_listed_table_has_an_example_that_a_template_can_use(stage):
    for listing in listings(STAGES[stage].table):
        if listing.columns:
            assert Features(Templates.parse(f"U:{listing.example}"), STAGES[stage].table).categorical


def test_a_pronoun_is_chosen_by_word_count_or_offset(run):
    Path("a.txt").write_text(TEXT)
    second = TEXT.rindex("her")
    for which in ("HER:2", second):
        assert (
            json.loads(run("explain", "a.txt", "--pronoun", which, "--json").out)["pronoun"]["start"]
            == second
        )
    out = run("explain", "a.txt", "--pronoun", "her").out
    assert '"Mara" at 0 beats' in out and "answer: Mara" in out


def test_a_linker_without_a_tournament_still_gives_its_answer(run):
    Path("a.txt").write_text(TEXT)
    out = run("explain", "a.txt", "--pronoun", "her", "--linker", "sieve").out
    assert "answer: Mara" in out and "beats" not in out


def test_a_stage_s_columns_templates_and_features_are_listed(run, tagger):
    assert "Its last two characters." in run("explain", "--columns", "tournament").out
    assert run("explain", "--templates", "sense").out.strip() == tagger.model["sense"].templates.text.strip()
    assert len(json.loads(run("explain", "--features", "candidates", "--top", 4, "--json").out)) == 4


@pytest.mark.parametrize("text", ["", "Hello.", "\x1b[31mMara sold her\x07 bike."])
def test_any_text_is_safe_to_show(run, text):
    Path("a.txt").write_text(text)
    result = run("explain", "a.txt")
    assert result.status == 0 and "\x1b" not in result.out and "\x07" not in result.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.txt --pronoun her:9", 'no third-person pronoun "her:9"'),
        ("a.txt --id b", 'no document with the id "b"'),
        ("--columns turnament", 'Did you mean "tournament"?'),
        ("--features nothing", 'en has no stage named "nothing"'),
        ("--columns tags --features tags", "choose one of"),
    ],
)
def test_a_wrong_choice_is_named(run, arguments, message):
    Path("a.txt").write_text(TEXT)
    result = run("explain", *arguments.split())
    assert result.status == 1 and message in result.err


@pytest.mark.parametrize("text", ["The kettle boiled. It was raining.", "lol Omar said he dunno tbh"])
def test_a_pronoun_that_plays_no_match_is_explained_too(tagger, text):
    """In the second, the only winner is refused, so the replay has no entrant."""
    (case,) = explain_pronouns(tagger.model, text)
    assert case.matches == []
