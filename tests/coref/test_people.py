import pytest

from crfcoref import Character


def test_one_title_does_not_make_two_people_one(chains):
    assert chains("Judge Clara spoke. Judge Nina listened.") == []


def test_mr_mrs_and_miss_of_one_surname_are_three_people(chains):
    text = "Mr. Hale met Mrs. Hale. Miss Hale laughed. Mrs. Hale called Miss Hale, and Mr. Hale left."
    assert chains(text) == [["Mr. Hale"] * 2, ["Mrs. Hale"] * 2, ["Miss Hale"] * 2]


def test_a_captain_and_a_mrs_of_one_sentence_are_two_people(chains):
    text = "Captain Hale thanked Mrs. Hale. Mrs. Hale smiled, and Captain Hale bowed."
    assert chains(text) == [["Captain Hale"] * 2, ["Mrs. Hale"] * 2]


def test_a_given_name_and_a_title_meet_in_a_full_name_that_is_far_away(english):
    text = "Clara Voss lived alone. " + "Clara read. Poor Clara slept. Miss Voss wrote to Mr. Voss. " * 40
    clara, father = english(text).chains
    assert len(clara.mentions) == 121
    assert (father.name, len(father.mentions)) == ("Mr. Voss", 40)


def test_a_chain_has_a_name_aliases_a_type_and_a_gender(english):
    (chain,) = english("Alice Warren founded a bank. Warren said that she would retire.").chains
    assert (chain.name, chain.aliases) == ("Alice Warren", ["Warren"])
    assert (chain.type, chain.gender) == ("person", "feminine")
    assert [(m.head.text, m.kind) for m in chain.mentions][1:] == [("Warren", "name"), ("she", "pronoun")]


def test_a_cast_joins_aliases_and_sets_genders(chains):
    cast = [Character("Robin", ["Birdie"], "feminine"), Character("Alex", gender="masculine")]
    text = "Robin met Alex. He thanked Birdie."
    assert chains(text, cast=cast) == [["Robin", "Birdie"], ["Alex", "He"]]


def test_an_alias_that_is_also_a_common_noun_is_a_name(chains):
    cast = [Character("Robin", ["Sparrow"])]
    assert chains("Robin came in. Sparrow smiled.", cast=cast) == [["Robin", "Sparrow"]]


@pytest.mark.parametrize("letters", ["OBE", "FRSE", "KC MP"])
def test_letters_after_a_name_do_not_hide_the_surname(chains, letters):
    text = f"Helena Ruth Marwick {letters} is a botanist. Marwick studied in Leeds."
    assert [chain[-1] for chain in chains(text)] == ["Marwick"]


def test_a_much_used_bare_surname_is_the_man_and_not_his_wife(english):
    text = "Mrs. Varley poured the tea. Varley read. Mr. Varley sighed. " * 12
    assert [{m.text for m in chain.mentions} for chain in english(text).chains if chain.type == "person"] == [
        {"Mrs. Varley"},
        {"Varley", "Mr. Varley"},
    ]


def test_a_name_that_people_are_at_is_a_place(english):
    text = "Clara dined at Linwood. Linwood was quiet. Nobody slept at Linwood. " * 4
    assert [chain.type for chain in english(text).chains if chain.name == "Linwood"] == ["place"]


def test_a_father_is_not_the_son_that_he_talks_with(english):
    text = "Edwin Marsh came home.\n\n" + '"Sit down," said Mr. Marsh.\n\n"No," said Edwin.\n\n' * 4
    assert [{mention.text for mention in chain.mentions} for chain in english(text).chains] == [
        {"Edwin Marsh", "Edwin"},
        {"Mr. Marsh"},
    ]
