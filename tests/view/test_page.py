"""The page, in a real browser."""

import pytest

from crfcoref.document import Alternative, Chain, Document, Mention, Pronoun, Relation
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
    assert page.inner_text(".cc-card") == "she → Ann\nConfidence: 71%\nRunners-up: Mara 25%"
    page.hover(".cc-help")
    assert texts(page, ".cc-lit") == []


def test_a_connective_shows_its_arguments(page, show, document):
    show(document)
    page.hover("[data-relation]")
    assert ["".join(texts(page, f".cc-arg{role}")) for role in (1, 2)] == ["Mara met Ann", "she was ill"]


def test_a_chain_is_told_by_its_number_and_reached_by_the_keyboard(page, show, document):
    show(document)
    script = "spans => spans.map(span => getComputedStyle(span, '::after').content)"
    assert page.locator("span[data-chain]").evaluate_all(script) == ['"1"', '"2"', '"2"', '"2"', '"1"']
    page.keyboard.press("Tab")
    assert texts(page, ".cc-lit") == ["Mara", "Mara"]


def test_the_list_steps_through_a_chains_mentions_in_a_long_text(page, show, document):
    document.text += "\nfiller" * 3000 + " Mara"
    document.chains[0].mentions.append(Mention(len(document.text) - 4, len(document.text), "Mara"))
    show(document)
    for _ in range(3):
        page.click("button[data-chain='1']")
    page.wait_for_function(
        "() => { const last = [...document.querySelectorAll('span.cc-lit')].at(-1);"
        "const { top } = last.getBoundingClientRect();"
        "return 0 <= top && top < innerHeight; }"
    )
    assert "".join(texts(page, "> div")) == document.text.replace("\r", "")


def test_markup_in_a_text_stays_text_and_nothing_is_fetched(page, show):
    text = '"></span><img src=a.png onerror="document.title=1"><script>document.title=2</script>'
    mentions = [Mention(0, 20, text[:20]), Mention(10, len(text), text[10:])]
    document = Document(text, text, chains=[Chain(mentions, text, type=text)])
    document.pronouns = [Pronoun(0, 20, text[:20], True, 1, mentions[1], chain=0)]
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    show(document)
    page.locator("span[data-chain]").first.hover()
    assert (page.text_content(".cc-text"), page.text_content("h2"), page.title()) == (text, text, "crfcoref")
    assert len(requests) == 1


def test_documents_in_a_notebook_work_apart_from_each_other(page, document):
    page.set_content(document._repr_html_() * 2)
    page.locator("span[data-chain='1']").last.click()
    page.locator(".cc-help").first.hover()
    assert [cell.locator("span.cc-lit").count() for cell in page.locator(".crfcoref").all()] == [0, 2]
