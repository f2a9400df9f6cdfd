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


CROWDED = (
    "Alex met Sasha at the station. He handed her a parcel, and she thanked him for it. It was heavy. "
    "Kit saw Morgan there too. She waved to him, and he told her that it had come from Morgan's aunt. "
) * 3


def test_no_chain_holds_he_with_she_or_it(english):
    families = {"he": "he", "him": "he", "she": "she", "her": "she", "it": "it"}
    chains = english(CROWDED).chains
    found = [{families.get(m.text.lower()) for m in chain.mentions} - {None} for chain in chains]
    assert {"he"} in found and {"she"} in found
    assert all(len(kinds) <= 1 for kinds in found)


def test_a_verb_s_subject_and_object_are_in_different_chains(english):
    subject, direct = english("Victor arrived with a friend. He thanked him.").pronouns
    assert subject.chain is None or subject.chain != direct.chain


def test_the_answer_outranks_its_runners_up_and_only_a_chain_s_opener_lacks_one(english):
    document = english(CROWDED)
    assert any(pronoun.alternatives for pronoun in document.pronouns)
    for pronoun in document.pronouns:
        assert all(other.confidence <= pronoun.confidence for other in pronoun.alternatives)
        if pronoun.antecedent is None and pronoun.chain is not None:
            assert document.chains[pronoun.chain].mentions[0].start == pronoun.start


@pytest.mark.parametrize(
    ("text", "antecedent"),
    [
        ("Who painted this portrait? It is a treasure.", "this portrait"),
        ("The bridge is rusty. It seems likely to collapse.", "The bridge"),
    ],
)
def test_a_construction_that_is_often_empty_may_still_refer(english, text, antecedent):
    (pronoun,) = english(text).pronouns
    assert antecedent in [span.text for span in (pronoun.antecedent, *pronoun.alternatives) if span]
    assert pronoun.confidence < 1
