import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"I am cold," said Vera.', [["I", "Vera"]]),
        ("“I know,” Paul said.", [["I", "Paul"]]),
        ("Mina, can you email Carl?", [["Mina", "you"]]),
    ],
)
def test_i_and_you_are_the_speaker_and_the_hearer(chains, text, expected):
    assert chains(text) == expected


def test_a_quotation_has_its_speakers_chain(english):
    document = english('Vera came in. "The roads are closed," she said.')
    (quotation,) = document.quotations
    assert quotation.text == '"The roads are closed,"'
    assert document.chains[quotation.chain].name == "Vera"


def test_the_narrators_i_is_not_a_quoted_i(chains):
    text = 'I opened the door. "I have lost my key," said Vera. I let her in.'
    assert chains(text) == [["I", "I"], ["I", "my", "Vera", "her"]]


def test_each_speaker_of_a_transcript_has_their_own_i(chains):
    found = chains("Ana: I baked bread.\nRaj: I brought jam.\nAna: My oven is new.\nRaj: My jar is old.")
    assert found == [["Ana", "I", "Ana", "My"], ["Raj", "I", "Raj", "My"]]


def test_one_speaker_for_all_turns_is_one_chain(chains):
    assert chains("Ana: I baked bread.\nAna: I brought jam.\nAna: I left.") == [["Ana", "I"] * 3]
