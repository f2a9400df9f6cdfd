import pytest

from crfcoref.document import Chain, Document, Mention
from crfcoref.formats import read, write
from crfcoref.review.journal import review_of


@pytest.fixture
def editor(page, press, serve, tagged):
    """Opens the editor. It gives the first document as the file now has it."""
    page.goto(serve(tagged).url)
    press()
    return lambda: next(read(review_of(tagged)))


def _drag(page, words):
    box = page.evaluate(
        """(words) => {
          const nodes = document.createTreeWalker(document.getElementById("text"), NodeFilter.SHOW_TEXT);
          while (!nodes.nextNode().data.includes(words));
          const [range, at] = [new Range(), nodes.currentNode.data.indexOf(words)];
          range.setStart(nodes.currentNode, at);
          range.setEnd(nodes.currentNode, at + words.length);
          return range.getBoundingClientRect().toJSON();
        }""",
        words,
    )
    page.mouse.move(box["left"] + 1, box["y"] + 9)
    page.mouse.down()
    page.mouse.move(box["right"] - 1, box["y"] + 9)
    page.mouse.up()


def test_the_keyboard_leads_through_the_doubts_and_mends_them(page, press, editor, chains):
    assert page.inner_text("#question") == "She → Ida"
    assert page.inner_text('#answers [data-key="1"]').endswith("40% Una")
    press("1", "Enter", "m", *"kite", "Enter")
    assert page.inner_text("#question") == "it → kite"
    press("ArrowUp", "Control+Shift+ArrowLeft", "Control+Shift+ArrowLeft")
    press("ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight", "g", *"red", "Enter")
    assert chains(editor()) == ["Ida = Ida", "Una = She = she", "a red kite = it = It"]
    press(".", ".", "a", "q", *"ida", "Enter", "d")
    assert "mine" in chains(editor())
    assert editor().chains[editor().quotations[0].chain].name == "Ida"
    page.reload()
    press()
    assert page.inner_text("#question") == "“It is mine,” → Ida"
    assert page.inner_text("#progress").endswith("1 of 2 done")
    press("j", "u")
    assert (page.input_value("#documents"), page.get_attribute("#done", "aria-checked")) == ("story", "false")


def test_the_mouse_adds_resizes_moves_splits_and_removes(page, press, editor, chains):
    def click(selector):
        page.click(selector)
        press()

    _drag(page, "flew")
    click('[data-key="a"]')
    click('[data-key="Shift+ArrowRight"]')
    assert "flew it" in chains(editor())
    click('[data-key="Delete"]')
    click('#text [data-span="37-39"]')
    click('[data-key="g"]')
    _drag(page, "a red ki")
    press()
    click('#text [data-span="55-58"]')
    page.dblclick('[data-key="s"]')
    press()
    assert page.inner_text("#message").startswith("Split 2 mentions from Ida")
    click('[data-key="m"]')
    click('#chains [data-chain="1"]')
    assert chains(editor()) == ["Ida = She = she", "a red kite = it = It"]


def test_a_long_text_on_a_phone_stays_text_and_its_list_stays_put(page, press, serve, tmp_path):
    line = "<img src=x onerror='document.title=1'> <b>Eve</b> sang.\n" + "La la. " * 300 + "\n"
    mentions = [Mention(at + 39, at + 49, "<b>Eve</b>") for at in range(0, 12 * len(line), len(line))]
    write([Document(line * 12, "<i>id</i>", chains=[Chain(mentions)])], tmp_path / "long.jsonl")
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(serve(tmp_path / "long.jsonl").url)
    press()
    box = page.locator("#chains button").bounding_box()
    for _ in range(9):
        page.mouse.click(box["x"] + 40, box["y"] + 9)
    press()
    assert page.inner_text("#facts") == "mention 9 of 12 in chain 1"
    assert (
        0 < page.locator("#text .cc-chosen").bounding_box()["y"] < page.locator("aside").bounding_box()["y"]
    )
    assert page.locator("body :is(img, b, i)").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 375
