import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Lena parked her car.", "Lena parked Lena's car."),
        ("Rita smiled. Paul hugged her.", "Rita smiled. Paul hugged Rita."),
        ("The doctor arrived. Eva greeted him.", "The doctor arrived. Eva greeted the doctor."),
        ("A nurse came in. She smiled.", "A nurse came in. The nurse smiled."),
        ("Milo stayed. He's happy.", "Milo stayed. Milo is happy."),
        ("Milo stayed. He’ll cook.", "Milo stayed. Milo will cook."),
        ("The students packed their bags.", "The students packed the students' bags."),
        ("Zoltan writes. His second novel flopped.", "Zoltan writes. Zoltan's second novel flopped."),
        (
            "The baker opened the shop. He yawned. The driver arrived. He knocked.",
            "The baker opened the shop. The baker yawned. The driver arrived. The driver knocked.",
        ),
        (
            "Eve Marsh (Evelyn Marsh; born 1962) acts. She teaches.",
            "Eve Marsh (Evelyn Marsh; born 1962) acts. Eve Marsh teaches.",
        ),
        ('Al Dunn, a nurse, said: "Stop." He left.', 'Al Dunn, a nurse, said: "Stop." Al Dunn left.'),
    ],
)
def test_rewritten_text_is_grammatical(english, text, expected):
    assert english(text).resolved() == expected


@pytest.mark.parametrize(
    "text",
    [
        "He slept. His head hurt.",
        "Sam and Joe fish. Joe swims. Sam and Joe slept.",
        "It is snowing. It seems best to stay.",
        "Who took the cake? Was it the dog?",
        "Ned hurt himself.",
        "Nobody raised their hand.",
    ],
)
def test_text_with_nothing_to_put_in_is_unchanged(english, text):
    assert english(text).resolved() == text


def test_edits_point_into_both_texts(english):
    document = english("Lena parked her car. Then she went home.")
    resolved, edits = document.resolved(), document.edits()
    assert [document.text[edit.source.start : edit.source.end] for edit in edits] == ["her", "she"]
    assert [resolved[edit.output.start : edit.output.end] for edit in edits] == ["Lena's", "Lena"]
    assert {document.chains[edit.chain].name for edit in edits} == {"Lena"}


def test_a_passage_is_rewritten_with_the_whole_documents_chains(english):
    document = english("Lena parked the car. Then she went home.")
    passage = document.sentences[1]
    assert document.resolved(passage.start, passage.end) == "Then Lena went home."


def test_a_doubtful_referent_is_left_out(english):
    document = english("Lena parked her car.")
    assert document.resolved(threshold=document.replacements[0].confidence + 1e-6) == document.text
