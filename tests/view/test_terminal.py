import re

from crfcoref.document import Alternative, Chain, Document, Mention, Pronoun, Quotation, Relation, Span
from crfcoref.view.terminal import render

TEXT = "Mara sold her bike. It was old."


def story():
    mara = Chain([Mention(0, 4, "Mara"), Mention(10, 13, "her")], name="Mara")
    bike = Chain([Mention(10, 18, "her bike"), Mention(20, 22, "It")])
    it = Pronoun(20, 22, "It", True, 0.8, Span(10, 18, "her bike"), [Alternative(0, 4, "Mara", 0.1)], chain=1)
    return Document(TEXT, "a", chains=[mara, bike, Chain([Mention(27, 30, "old")])], pronouns=[it])


def test_nested_mentions_are_numbered_and_singletons_are_not():
    view = render(story(), colour=False)
    assert "[Mara]₁ sold [[her]₁ bike]₂. [It]₂ was old." in view
    assert "It₂ → her bike  80%  or Mara 10%" in view


def test_colour_adds_nothing_but_colour():
    coloured = render(story())
    assert "\x1b[" in coloured
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == render(story(), colour=False)


def test_control_characters_never_reach_the_terminal():
    text = "a\x1b]0;title\x07 b\x9b2J\r\u202e"
    chain = Chain([Mention(0, 2, text[:2]), Mention(12, 14, text[12:14])], name=text, type=text)
    view = render(Document(text, text, chains=[chain]), colour=False)
    assert view.replace("\n", "").isprintable()


def test_a_runner_up_that_is_a_pronoun_is_shown_with_its_name():
    document = story()
    document.pronouns[0].alternatives = [Alternative(10, 13, "her", 0.1)]
    assert "or her (Mara) 10%" in render(document, colour=False)


def test_speakers_and_implicit_relations_are_listed():
    document = story()
    document.quotations = [Quotation(20, 31, "It was old.", None, 0, addressee=1, confidence=0.7)]
    arguments = [document.span(0, 18)], [document.span(20, 30)]
    document.relations = [Relation([], "A.B", *arguments, "Implicit", ["C.D"], "A.B.Reason", 0.5)]
    view = render(document, colour=False)
    assert "Mara to her bike: It was old.  70%" in view
    assert "(Implicit)  A.B.Reason; C.D  50%" in view
