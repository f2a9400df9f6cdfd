import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He slept. His head hurt.", [["He", "His"]]),
        ("Ben and Sara danced. They were tired.", [["Ben and Sara", "They"]]),
        ("Lia and Max swam. They felt cold.", [["Lia and Max", "They"]]),
        ("Ned hit him. Ned hurt himself.", [["Ned", "Ned", "himself"]]),
        ("After he ate, Boris washed the dishes.", [["he", "Boris"]]),
        ("Anna gave Peter her book. He thanked her.", [["Anna", "her", "her"], ["Peter", "He"]]),
        ("The children found a box. They opened it.", [["The children", "They"], ["a box", "it"]]),
    ],
)
def test_a_pronoun_joins_its_referents_chain(chains, text, expected):
    assert chains(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The bus stopped. It was snowing.",
        "The plan failed. It seems sensible to leave.",
        "The vote is over. It is clear that we lost.",
        "Who left the gate open? Was it the postman?",
    ],
)
def test_an_empty_it_is_not_anaphoric(english, text):
    (pronoun,) = english(text).pronouns
    assert (pronoun.anaphoric, pronoun.antecedent, pronoun.chain) == (False, None, None)


def test_a_split_antecedent_lists_both_people_and_joins_no_chain(english):
    (pronoun,) = english("Hugo phoned Nina. They quarrelled.").pronouns
    assert [part.text for part in pronoun.antecedents] == ["Hugo", "Nina"]
    assert pronoun.chain is None


def test_runners_up_share_the_probability_with_the_antecedent(english):
    (pronoun,) = english("Hugo showed Peter the garden after he had eaten.").pronouns
    assert {pronoun.antecedent.text, pronoun.alternatives[0].text} == {"Hugo", "Peter"}
    assert 0.5 < pronoun.confidence + sum(other.confidence for other in pronoun.alternatives) <= 1 + 1e-6


def test_no_link_crosses_from_one_text_to_the_next(english):
    first, second = english.pipe(["Lena parked the car.", "She went home."])
    assert first.chains == second.chains == []
    assert second.pronouns[0].antecedent is None


@pytest.mark.parametrize(
    "text", ["We thanked Susan B.", "Lena parked her ca", "Lena said she\x00", "it", "?"]
)
def test_a_text_that_is_cut_short_keeps_its_offsets(english, text):
    document = english(text)
    spans = [*document.sentences, *document.pronouns, *(m for c in document.chains for m in c.mentions)]
    assert spans
    assert all(text[span.start : span.end] == span.text for span in spans)
