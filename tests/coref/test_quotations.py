import pytest

from crfcoref import Tagger


def quotations(tagger, text):
    return [quotation.text for quotation in tagger(text).quotations]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("—Is the gate shut? asked Lena.\n—It is, said Otto.", ["—Is the gate shut?", "—It is,"]),
        ("--Sit down, he said. The soup is cold.", ["--Sit down,", "The soup is cold."]),
        (
            "— Wait — said Ida — for the tide.\n\n— No, tell Otto.",
            ["— Wait", "— for the tide.", "— No, tell Otto."],
        ),
        ("Jobs\n\n- Feed the hens.\n- Is the gate shut? Ask Otto.", []),
        ("The sea is never still.\n\n— Ida Lund", []),
    ],
)
def test_speech_after_a_dash_ends_where_the_narrator_speaks(english, text, expected):
    assert quotations(english, text) == expected


def test_portuguese_dialogue_is_found_in_dashes():
    text = "— Fechou a porta? — perguntou Rita. — Está frio.\n\n- Fechei - disse Caio, sem olhar."
    assert quotations(Tagger.load("pt"), text) == ["— Fechou a porta?", "— Está frio.", "- Fechei"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("“We lost the barn,” said a farmer whom everyone calls “Boots.”", ["“We lost the barn,”"]),
        ('Otto disliked the word "duty," and left.', []),
        ('"Never" said Ida.', ['"Never"']),
        ('Ida said, "Never."', ['"Never."']),
    ],
)
def test_a_word_in_quotation_marks_is_speech_only_if_someone_says_it(english, text, expected):
    assert quotations(english, text) == expected
