import re
from dataclasses import replace

import pytest

from crfcoref.scoring import score
from crfcoref.scoring.figures import headline
from crfcoref.view.scores import scores_report

KEY = "{The old river fell by a metre}, <after> [rising all week]."


def headlines(key, response):
    return {name: parts[headline(name)] for name, parts in score([key], [response]).figures.items()}


def test_punctuation_never_decides_a_match(marked):
    found = headlines(marked(KEY), marked("{The old river} {fell by a metre,} <after> [rising all week.]"))
    assert found["relation"] == 1


@pytest.mark.parametrize(
    ("arg1", "partial"), [("The {old river fell by a metre}", 1), ("The old river fell {by a metre}", 0)]
)
def test_an_argument_that_shares_most_letters_matches_in_part(marked, arg1, partial):
    found = headlines(marked(KEY), marked(f"{arg1}, <after> [rising all week]."))
    assert (found["arg2"], found["arg1"], found["both_args"]) == (1, 0, 0)
    assert found["arg1_partial"] == found["both_args_partial"] == partial


def test_arguments_count_only_with_the_right_connective(marked):
    found = headlines(marked(KEY), marked("{The old river fell by a metre}, <after rising> [all week]."))
    assert found["connectives"] == found["arg1"] == 0


@pytest.mark.parametrize(
    ("gold", "levels"),
    [
        ("Temporal.Asynchronous.Succession", (1, 1)),
        ("Temporal.Synchronous", (1, 0)),
        ("Temporal", (1, 1)),
        ("Contingency.Cause", (0, 0)),
    ],
)
def test_senses_are_scored_at_two_levels(marked, gold, levels):
    found = headlines(marked(KEY, gold), marked(KEY, "Temporal.Asynchronous"))
    assert (found["sense1"], found["sense2"]) == levels and found["relation"] == levels[1]


def test_the_report_names_each_level_of_sense(marked):
    key = marked(KEY, "Temporal.Asynchronous.Succession")
    assert re.findall(r"Sense.*?\d", scores_report(score([key], [key]), {})) == [
        f"Sense, level {level}" for level in (1, 2, 3)
    ]


def test_either_sense_of_a_connective_with_two_is_right(marked):
    key = marked(KEY)
    key.relations.append(replace(key.relations[0], sense="Temporal.Asynchronous"))
    assert headlines(key, marked(KEY, "Temporal.Asynchronous"))["relation"] == 1


@pytest.mark.parametrize(
    ("markup", "position"),
    [
        ("It rained. It was cold. {We sang}, <but> [we left].", "arg1_same"),
        ("It rained. {It was cold}. <But> [we left].", "arg1_previous"),
        ("{It rained}. It was cold. <But> [we left].", "arg1_farther"),
    ],
)
def test_arg1_is_scored_by_position(marked, markup, position):
    found = headlines(marked(markup), marked(markup))
    assert [name for name in ("arg1_same", "arg1_previous", "arg1_farther") if found[name]] == [position]


def test_implicit_relations_are_left_out(marked):
    key = marked(KEY)
    key.relations.append(replace(key.relations[0], connective=[key.span(0, 3)], type="AltLex"))
    assert headlines(key, marked(KEY))["connectives"] == 1


@pytest.mark.parametrize(("third", "right"), [("Succession", 1), ("Precedence", 0)])
def test_the_third_level_is_read_from_the_full_sense(marked, third, right):
    response = marked(KEY, "Temporal.Asynchronous")
    response.relations[0].full_sense = f"Temporal.Asynchronous.{third}"
    found = headlines(marked(KEY, "Temporal.Asynchronous.Succession"), response)
    assert (found["sense2"], found["sense3"]) == (1, right)


@pytest.mark.parametrize(
    ("markup", "sense", "right"),
    [
        ("The {old river fell by a metre}, after [rising all] week.", "Contingency.Cause", 1),
        ("The old river fell {by a metre}, after [rising all week].", "Contingency.Cause", 0),
        ("{The old river fell by a metre}, after [rising all week].", "Contingency.Purpose", 0),
    ],
)
def test_an_implicit_relation_needs_its_sense_and_most_of_each_argument(marked, markup, sense, right):
    key, response = marked(KEY), marked(markup, sense)
    key.relations.append(replace(key.relations[0], connective=[], type="Implicit"))
    assert "implicit" not in headlines(key, marked(KEY))
    response.relations[0].type = "Implicit"
    assert headlines(key, response)["implicit"] == right
