import pytest

from crfcoref.crossdoc.formats.review import Journal, review_of
from crfcoref.crossdoc.review.desk import Desk
from crfcoref.formats import read, write


@pytest.fixture
def press(page):
    """Types keys, and waits until the page has acted on them."""

    def keys(*names):
        for name in names:
            page.keyboard.press(name)
        page.wait_for_selector('body[aria-busy="false"]')

    return keys


def _listed(page):
    return page.locator("#names li > b").all_inner_texts()


def test_search_split_merge_and_undo_by_keyboard(page, press, serve, corpus, grouped):
    page.goto(serve(corpus).url)
    press()
    assert _listed(page) == ["Ann Lee", "Lisboa", "Lisbon", "Riverside United"]
    press("ArrowRight", "ArrowDown", "ArrowDown")
    assert page.inner_text("#document") == "Ann Lee scored twice for Riverside United."
    press("s", "/", *"lisb", "Enter")
    assert _listed(page) == ["Lisboa", "Lisbon"]
    press(" ", "ArrowDown", "m")
    assert page.inner_text("#message").startswith("Merged 1 reference into Lisbon")
    assert grouped(read(review_of(corpus)))[:2] == ["d1:Ann Lee d2:Ann Lee", "d1:Lisbon d2:Lisboa"]
    press("u", "Control+z")
    assert grouped(read(review_of(corpus))) == grouped(read(corpus))


def test_entities_are_coloured_by_type_and_lead_to_their_chains(page, press, serve, corpus):
    page.goto(serve(corpus).url)
    page.click("#chain li:nth-child(2)")
    press()
    marks = page.locator("#document mark")
    assert marks.all_inner_texts() == ["Ann Lee", "Lisboa"]
    assert len(set(marks.evaluate_all("all => all.map(m => getComputedStyle(m).backgroundColor)"))) == 2
    marks.last.click()
    press()
    assert page.inner_text("#chain-title") == "Lisboa"


def test_markup_stays_text(page, press, serve, annotated, tmp_path):
    name = '<img src="x" onerror="document.title=1">'
    (document,) = annotated(f"</article><script>document.title=1</script> [{name}|person|<i>e</i>] <h3>sang")
    document.id = "<u>id</u>"
    write([document], tmp_path / "linked.jsonl")
    page.goto(serve(tmp_path / "linked.jsonl").url)
    press()
    assert (_listed(page), page.inner_text("#document")) == ([name], document.text)
    assert page.locator("body :is(img, script, i, u, h3)").count() == 0


def test_a_long_list_comes_as_it_is_scrolled(page, press, serve, annotated, tmp_path):
    write(annotated(*(f"[Town {n:03}|place|e{n}]" for n in range(250))), tmp_path / "linked.jsonl")
    page.goto(serve(tmp_path / "linked.jsonl").url)
    page.get_by_text("Town 199").scroll_into_view_if_needed()
    page.get_by_text("Town 249").wait_for()
    assert len(_listed(page)) == 250


def test_a_third_reviewer_settles_a_difference(page, press, launch, corpus, grouped):
    paths = [corpus.with_name(f"{name}.review") for name in ("one", "two", "final")]
    for path, entry in zip(paths, (0, 4), strict=False):
        desk = Desk(Journal(path, corpus))
        desk.merge([desk.entries[3]], "lisbon")
        desk.split([desk.entries[entry]])
    process, client = launch(*paths[:2], "--save", paths[2])
    page.goto(client.url)
    press()
    assert page.inner_text("#names-note").startswith("1 difference, 1 open")
    press("2")
    assert _listed(page) == ["✓ Ann Lee"]
    assert grouped(read(paths[2])) == grouped(read(paths[1]))
    process.kill()
    process.wait()
    press("u")
    assert "nothing more is saved" in page.inner_text("#message")
