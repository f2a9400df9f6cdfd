"""Transcripts, chat logs and e-mail."""

import pytest

from crfcoref import Document
from crfcoref.syntax.pipeline import segment


def speakers(tagger, text):
    batch = segment([Document(text)], tagger.model).batch
    return [text[turn.start : turn.end] for turn in batch.turns(tagger.model)]


@pytest.mark.parametrize(
    "form",
    [
        "{}: ",
        "[09:14] {}: ",
        "<{}> ",
        "**{}:** ",
        "{} (guest): ",
        "@{}: ",
        "1/2/26, 9:14 PM - {}: ",
        "> {}: ",
    ],
)
@pytest.mark.parametrize("names", [("ravi", "jo_b"), ("Caller", "Support")])
def test_a_label_is_no_antecedent_and_no_mention_spans_two_turns(tagger, form, names):
    first, second = map(form.format, names)
    text = f"{first}I asked Pablo, and he fixed the login form\n{second}he says it works"
    assert speakers(tagger, text) == list(names)
    document = tagger(text)
    assert [pronoun.antecedent.text for pronoun in document.pronouns[:1]] == ["Pablo"]
    assert not {p.antecedent.text for p in document.pronouns if p.antecedent} & set(names)
    assert all("\n" not in mention.text for chain in document.chains for mention in chain.mentions)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rita Osei: I signed the lease.", ["Rita Osei"]),
        ("From: Rita Osei <r@example.org>\nTo: Al\nSubject: Lease\n\nI signed.", ["Rita Osei"]),
        ("Date: May\nSubject: Lease\n\nAl: I signed.\nBo: Good.", ["Al", "Bo"]),
        ("Warning: you may lose data.", []),
        ("Otter: a river mammal.\nHeron: a wading bird.", []),
    ],
)
def test_headings_are_not_speakers(tagger, text, expected):
    assert speakers(tagger, text) == expected


def test_my_sister_is_not_written_into_another_speakers_turn(tagger):
    text = "Caller: My sister ordered a lamp.\nSupport: She will get a message."
    document = tagger(text)
    assert document.pronouns[0].antecedent.text == "My sister"
    assert document.resolved(threshold=0) == text
