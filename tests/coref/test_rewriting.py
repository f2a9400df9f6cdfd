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


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("The form is stored once it's signed.", "once the form is signed."),
        ("Milo stayed. He's never been late.", "Milo has never been late."),
        ("Milo stayed. He's sold the farm.", "Milo has sold the farm."),
        ("About sixty pilots from the coast lost their jobs.", "lost the pilots' jobs."),
        ("Several tenants said they were cold.", "said the tenants were cold."),
        ("One farmer sold his goats.", "sold the farmer's goats."),
        ("The owner of the mill lost his keys.", "lost the owner's keys."),
        ("Danish sailors came because they were hungry.", "because Danish sailors were hungry."),
        ("Prime Minister Ines Roth resigned. She was ill.", "Ines Roth was ill."),
        ("Ines Roth won. Roth smiled. Roth waved. Ines Roth left, as she was ill.", "as Ines Roth was ill."),
        ("Ines Roth won. Roth smiled. Roth waved. Roth left, as she was ill.", "as Roth was ill."),
        ("Roth and colleagues published their data.", "Roth and colleagues' data."),
        ("# Using Pumps\n\nWe sell pumps. Pumps fail when they run dry.", "when pumps run dry."),
        ("Milo lives on his own.", "on his own."),
        ("The twins came, and Milo fed them all.", "fed them all."),
        ("The board met. They also are late.", "They also are late."),
    ],
)
def test_the_wording_is_short_definite_and_grammatical(english, text, ending):
    assert english(text).resolved(threshold=0).endswith(ending)


def test_a_place_within_a_longer_name_is_not_that_name(english):
    text = "Leeds grew fast. Leeds had mills. The University of Leeds opened. Leeds is large."
    (city,) = [chain for chain in english(text).chains if chain.mentions[0].start == 0]
    assert city.name == "Leeds"


@pytest.mark.parametrize("opening", ["Here at Fenwick Tools, we", "We at Fenwick Tools"])
def test_we_is_the_organisation_that_it_speaks_from(english, opening):
    document = english(f"{opening} forge our own blades.")
    (chain,) = [chain for chain in document.chains if "our" in [mention.text for mention in chain.mentions]]
    assert chain.name == "Fenwick Tools"


@pytest.mark.parametrize(
    ("turn", "expected"),
    [
        ("I'm late, and my bus has left.", "Rosa is late, and Rosa's bus has left."),
        (
            "Then I usually carry the bag and watch the door.",
            "Then Rosa usually carries the bag and watches the door.",
        ),
        ("I don't like the plan.", "Rosa doesn't like the plan."),
        ("Do you have the key?", "Does Emil have the key?"),
        ("You were right, you know.", "Emil was right, you know."),
        ("I will go and see.", "Rosa will go and see."),
        ("I cut myself. Thank you.", "I cut myself. Thank you."),
    ],
)
def test_speakers_are_named_on_request_and_their_verbs_agree(english, turn, expected):
    text = f"Emil: Hello.\nRosa: {turn}"
    assert english(text).resolved() == text
    assert english(text, rewrite_speakers=True).resolved() == f"Emil: Hello.\nRosa: {expected}"


def test_descriptions_are_named_on_request(english):
    text = "Tessaly Mining Company opened a pit. The company hired forty men. The company's debts grew."
    assert english(text).resolved(threshold=0) == text
    named = english(text, rewrite_descriptions=True).resolved(threshold=0)
    assert named == text.replace("The company", "Tessaly Mining Company")


def test_the_command_line_takes_the_requests(run, tmp_path):
    (tmp_path / "a.txt").write_text("Rosa Vik: I have the key.")
    assert run("resolve", "a.txt", "--rewrite-speakers").out.strip() == "Rosa Vik: Rosa Vik has the key."
    refused = run("resolve", "a.txt", "--rewrite-speakers", "--lang", "pt")
    assert refused.status
    assert "verbs would not agree" in refused.err
