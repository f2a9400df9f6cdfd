"""The page, in a real browser."""

from dataclasses import replace

import pytest

from crfcoref.document import Alternative, Chain, Document, Mention, Pronoun, Quotation, Relation
from crfcoref.formats import write

TEXT = "Mara met Ann because she was ill.\r\nAnn thanked Mara."


@pytest.fixture
def document():
    document = Document(TEXT, "story")
    mara, ann, she, ann_again, mara_again = (
        Mention(start, end, TEXT[start:end]) for start, end in [(0, 4), (9, 12), (21, 24), (35, 38), (47, 51)]
    )
    document.chains = [Chain([mara, mara_again], "Mara"), Chain([ann, she, ann_again], "Ann")]
    document.pronouns = [Pronoun(21, 24, "she", True, 0.71, ann, [Alternative(0, 4, "Mara", 0.25)], chain=1)]
    span = document.span
    document.relations = [Relation([span(13, 20)], "Contingency.Cause", [span(0, 12)], [span(21, 32)])]
    return document


@pytest.fixture
def show(page, tmp_path):
    def save_and_open(*documents):
        write(documents, tmp_path / "page.html")
        page.goto((tmp_path / "page.html").as_uri())

    return save_and_open


def texts(page, selector):
    return page.locator(f".cc-text {selector}").all_text_contents()


def test_pointing_at_a_pronoun_lights_its_chain_and_shows_its_runners_up(page, show, document):
    show(document, document)
    page.locator("span[data-chain]", has_text="she").first.hover()
    assert texts(page, ".cc-lit") == ["Ann", "she", "Ann"]
    assert texts(page, ".cc-antecedent") == ["Ann"]
    assert page.inner_text(".cc-card") == "she → Ann\nConfidence: 71%\nRunners-up: Mara 25%"
    page.hover(".cc-help")
    assert texts(page, ".cc-lit") == []


def test_every_relation_shows_its_senses_and_arguments_clear_of_the_card(page, show, document):
    span, (explicit,) = document.span, document.relations
    explicit.other_senses = ["Temporal.Synchronous"]
    document.relations += [
        replace(explicit, sense="Expansion.Manner", other_senses=[]),
        Relation([], "Contingency.Cause", [span(0, 33)], [span(35, 52)], "Implicit", confidence=0.6),
    ]
    show(document)
    cards = []
    for number in range(3):
        page.hover(f'[data-relation="{number}"]')
        cards.append(page.inner_text(".cc-card").splitlines()[:2])
    assert cards == [
        ["because: Contingency.Cause; Temporal.Synchronous", "Arg1: Mara met Ann"],
        ["because: Expansion.Manner", "Arg1: Mara met Ann"],
        ["(Implicit): Contingency.Cause", "Confidence: 60%"],
    ]
    assert "".join(texts(page, ".cc-arg2")) == "Ann thanked Mara."
    assert texts(page, "[data-relation]") == ["", "because", ""]
    page.hover('[data-relation="0"]')
    assert (
        page.locator(".cc-card").bounding_box()["y"] > page.locator(".cc-arg2").last.bounding_box()["y"] + 19
    )


def test_a_quotation_and_a_corpuss_pronoun_name_their_chains(page, show, document):
    document.quotations = [Quotation(35, 52, TEXT[35:], None, 0, addressee=1, confidence=0.8)]
    document.pronouns = [Pronoun(21, 24, "she", True, 1.0, chain=1)]
    show(document)
    page.hover("[data-quotation]")
    assert (page.inner_text(".cc-card"), texts(page, ".cc-lit")) == (
        "Mara to Ann\nConfidence: 80%",
        ["Mara"] * 2,
    )
    page.hover('[data-span="21-24"]')
    assert page.inner_text(".cc-card") == "she → Ann"


def test_a_few_keys_reach_the_list_and_each_mention(page, show, document):
    show(document)
    script = "spans => spans.map(span => getComputedStyle(span, '::after').content)"
    assert page.locator("span[data-chain]").evaluate_all(script) == ['"1"', '"2"', '"2"', '"2"', '"1"']
    page.keyboard.press("Tab")
    assert texts(page, ".cc-lit") == ["Ann", "she", "Ann"]
    for key in ("ArrowDown", "n", "n"):
        page.keyboard.press(key)
    assert (page.inner_text("output"), texts(page, ".cc-lit")) == ("2 of 2", ["Mara", "Mara"])
    for key in ("ArrowLeft", "p"):
        page.keyboard.press(key)
    assert (page.inner_text("output"), texts(page, ".cc-chosen")) == ("2 of 3", ["she"])


@pytest.mark.parametrize("width", [1100, 375])
def test_clicks_at_one_spot_step_through_a_held_chain(page, show, document, width):
    for _ in range(3):
        document.text += "\nfiller" * 500 + " Mara"
        document.chains[0].mentions.append(Mention(len(document.text) - 4, len(document.text), "Mara"))
    page.set_viewport_size({"width": width, "height": 700})
    show(document, replace(document, id="next"))
    box = page.locator("button[data-chain='1']").first.bounding_box()
    for number in range(1, 6):
        page.mouse.click(box["x"] + 30, box["y"] + 10)
        assert page.inner_text(".cc-current output") == f"{number} of 5"
        page.wait_for_function("() => document.querySelector('.cc-chosen').getBoundingClientRect().top < 590")
        assert page.locator(".cc-chosen").bounding_box()["y"] > 0
    page.click(".cc-current [data-step='-1']")
    page.locator("span[data-chain='2']").first.hover()
    assert (page.inner_text(".cc-current output"), texts(page, ".cc-lit")) == ("4 of 5", ["Mara"] * 5)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_document_is_found_by_its_words_and_has_an_address_and_a_language(page, show, document):
    portuguese = Document(
        "O pescador voltou do mar com três peixes, e a aldeia inteira foi esperá-lo.", "mar 1"
    )
    show(*(replace(document, id=f"story {number}") for number in range(30)), portuguese)
    for key in ("/", *"tres", "Enter"):
        page.keyboard.press(key)
    assert (page.title(), page.url.partition("#")[2]) == ("mar 1 (31 of 31)", "mar%201")
    assert page.locator(".cc-current h2").bounding_box()["y"] < 700
    assert page.get_attribute(".cc-current .cc-text", "lang") == "pt"
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(22, 24, 28)"


def test_markup_in_a_text_stays_text_and_nothing_is_fetched(page, show):
    text = '"></span><img src=a.png onerror="document.title=1"><script>document.title=2</script>'
    mentions = [Mention(0, 20, text[:20]), Mention(10, len(text), text[10:])]
    document = Document(text, text, chains=[Chain(mentions, text, type=text)])
    document.pronouns = [Pronoun(0, 20, text[:20], True, 1, mentions[1], chain=0)]
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    show(document)
    page.locator("span[data-chain]").first.hover()
    assert (page.text_content(".cc-text"), page.text_content("h2"), page.title()) == (text,) * 3
    assert len(requests) == 1


def test_documents_in_a_notebook_work_apart_from_each_other(page, document):
    page.set_content(document._repr_html_() * 2)
    page.locator("span[data-chain='1']").last.click()
    page.locator(".cc-help").first.hover()
    assert [cell.locator("span.cc-lit").count() for cell in page.locator(".crfcoref").all()] == [0, 2]
