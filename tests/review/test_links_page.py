from crfcoref.formats import read, write
from crfcoref.review.journal import review_of


def _listed(page):
    return page.locator("#names li > b").all_inner_texts()


def test_search_split_merge_and_undo_by_keyboard(page, press, serve, linked, grouped):
    page.goto(serve(linked).url)
    press()
    assert _listed(page) == ["Ann Lee", "Lisboa", "Lisbon", "Riverside United"]
    press("ArrowRight", "ArrowDown", "ArrowDown")
    assert page.inner_text("#document") == "Ann Lee scored twice for Riverside United."
    press("s", "/", *"lisb", "Enter")
    assert _listed(page) == ["Lisboa", "Lisbon"]
    press(" ", "ArrowDown", "m")
    assert page.inner_text("#message").startswith("Merged 1 reference into Lisbon")
    assert grouped(read(review_of(linked)))[:2] == ["d1:Ann Lee d2:Ann Lee", "d1:Lisbon d2:Lisboa"]
    press("u", "Control+z")
    assert grouped(read(review_of(linked))) == grouped(read(linked))


def test_entities_are_coloured_by_type_and_lead_to_their_chains(page, press, serve, linked):
    page.goto(serve(linked).url)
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


def test_a_click_in_the_document_chooses_that_reference_of_a_long_chain(
    page, press, serve, annotated, tmp_path
):
    texts = ["[Rome|place|rome]"] * 450 + ["[Ada|person|ada] saw it. " + "Rain. " * 900 + "[Rome|place|rome]"]
    write(annotated(*texts), tmp_path / "linked.jsonl")
    page.goto(serve(tmp_path / "linked.jsonl").url)
    press("ArrowDown")
    page.locator("#document mark").last.click()
    press()
    for _ in range(2):
        assert page.inner_text("#chain [aria-selected]").startswith("Rome · d451")
        assert page.locator("#document .current").bounding_box()["y"] < 700
        page.reload()
        press()


def test_a_double_click_is_one_decision_and_a_phone_scrolls_only_down(page, press, serve, linked):
    client = serve(linked)
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(client.url)
    press()
    page.dblclick("#split")
    press()
    assert client.ask("status")["decisions"] == 1
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert page.locator("#search").bounding_box()["width"] > 300


def test_a_third_reviewer_settles_by_taking_and_by_hand(page, press, launch, linked, reviewer, grouped):
    ana, ben, final = reviewer("ana"), reviewer("ben"), linked.with_name("final.review")
    ana.split([ana.entries[4]])
    ben.merge([ben.entries[3]], "lisbon")
    process, client = launch(ana.journal.path, ben.journal.path, "--save", final)
    page.goto(client.url)
    press()
    assert page.inner_text("#names-note").startswith("2 differences, 2 open")
    page.dblclick("#choices button")
    press()
    assert _listed(page) == ["✓ Ann Lee", "Lisboa"]
    press("ArrowRight", " ", "ArrowDown", "m", "0")
    assert grouped(read(final))[:3] == ["d1:Ann Lee d2:Ann Lee", "d1:Lisbon d2:Lisboa", "d3:Ann Lee"]
    assert page.inner_text("#names-note").startswith("2 differences, 0 open")
    process.kill()
    process.wait()
    press("u")
    assert "nothing more is saved" in page.inner_text("#message")


def test_two_reviewers_keep_their_own_results_while_documents_are_added(
    page, press, serve, run, linked, annotated
):
    ana, ben = serve(linked), serve(linked, save=linked.with_name("ben.review"))
    for client, keys in ((ana, ["s"]), (ben, ["ArrowDown", " ", "ArrowDown", "m"])):
        page.goto(client.url)
        press()
        press(*keys)
    write(annotated("[Lisboa|place] honoured [Ann Lee|person].", first=4), "new.jsonl")
    assert run("link", "new.jsonl", "--add-to", linked, "-o", linked, "--method", "exact").status == 0
    page.evaluate("dispatchEvent(new Event('focus'))")
    press()
    assert page.locator("#names .side > :last-child").all_inner_texts() == ["4", "3", "1"]
    page.goto(ana.url)
    press()
    assert sorted(_listed(page)) == ["Ann Lee", "Ann Lee", "Lisboa", "Lisbon", "Riverside United"]
