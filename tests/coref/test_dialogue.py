import pytest

from crfcoref.formats.tables import rows


def roles(document):
    names = {None: None} | {number: chain.name for number, chain in enumerate(document.chains)}
    return [(names[quotation.chain], names[quotation.addressee]) for quotation in document.quotations]


def chain_of(document, word):
    """The name of the chain that has the first mention spelled so."""
    start = min(m.start for chain in document.chains for m in chain.mentions if m.text == word)
    return next(chain.name for chain in document.chains if any(m.start == start for m in chain.mentions))


TALK = (
    '"Have you fed the hens?" asked Greta.\n\n"I have," said Paul.\n\n"And the goat?"\n\n'
    '"Not yet."\n\n"Then do it now, Paul."'
)


def test_two_people_take_turns_without_tags(english):
    document = english(TALK)
    assert roles(document) == [("Greta", "Paul"), ("Paul", "Greta")] * 2 + [("Greta", "Paul")]
    assert document.quotations[0].confidence > document.quotations[3].confidence > 0.5


def test_you_is_the_addressee(english):
    assert chain_of(english(TALK), "you") == "Paul"


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        ('Edith sat sewing, until she heard Martin say in a low voice, "The boat is gone."', "Martin"),
        (
            '"It will rain," said Olive, shutting the gate. All was still till Ben said sadly, "So it will."',
            "Ben",
        ),
        ("—Is the lamp lit? asked Lena.\n—It is, said Otto.", "Otto"),
    ],
)
def test_the_speaker_is_whoever_is_said_to_speak(english, text, speaker):
    assert roles(english(text))[-1][0] == speaker


def test_a_speaker_is_not_he_in_his_own_words(english):
    text = (
        'Mr. Dunmore broke a wrist. Manager Carl Reeve said the team will wait. "I hope he is well," he said.'
    )
    document = english(text)
    assert (chain_of(document, "he"), roles(document)[0][0]) == ("Mr. Dunmore", "Carl Reeve")


def test_the_narrator_is_joined_to_the_name_that_others_call_them(english):
    text = (
        'I rang the bell.\n\n"Come in, Harriet," said Mr. Boyd.\n\n"Thank you," I said.\n\n"You look tired."'
    )
    document = english(text)
    assert chain_of(document, "I") == "Harriet"
    assert roles(document) == [("Mr. Boyd", "Harriet"), ("Harriet", "Mr. Boyd"), ("Mr. Boyd", "Harriet")]


def test_a_pet_name_joins_the_one_who_answers_to_it(english):
    scene = (
        '"Are you well, Peggy?" asked Mr. Cole.\n\n"Quite well," said Margaret.\n\n'
        '"Sit down, Peggy," said Mr. Cole.\n\n"I will stand," said Margaret.\n\nMargaret shut her book.\n\n'
    )
    found = {row["name"]: row["aliases"] for row in rows(english(scene * 15), "characters")}
    assert found == {"Margaret": "Peggy", "Mr. Cole": None}


def test_a_text_has_the_same_speakers_alone_and_in_a_batch(english):
    texts = ['"No."', TALK, 'Ida said, "Wait', '"Yes," I said.', TALK]
    assert list(map(roles, english.pipe(texts))) == [roles(english(text)) for text in texts]
