import pytest

from crfcoref.formats import read, write
from crfcoref.review.journal import review_of


def test_killing_the_server_loses_no_saved_decision(launch, linked, grouped):
    before = linked.read_bytes()
    process, client = launch(linked)
    client.change("split", entities=[], references=[4])
    client.change("merge", entities=["lisboa"], references=[], into="lisbon")
    process.kill()
    process.wait()
    assert grouped(read(review_of(linked)))[:2] == ["d1:Ann Lee d2:Ann Lee", "d1:Lisbon d2:Lisboa"]
    _, client = launch(linked)
    assert client.change("undo")["last"] == "Split 1 reference from Ann Lee"
    assert linked.read_bytes() == before


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.invalid"},
        {"Origin": "http://other.invalid"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
        {"X_Review_Key": ""},
    ],
)
def test_requests_of_other_sites_and_users_are_refused(serve, linked, headers):
    client, body = serve(linked), '{"revision": 0, "entities": [], "references": [4]}'
    assert client.send("POST", "/api/split", body, **headers)[0] == 403
    assert not review_of(linked).exists()
    assert client.send("POST", "/api/split", body)[0] == 200
    assert client.url.startswith("http://127.0.0.1:")


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("GET", "/server.py", None, 404),
        ("POST", "/api/_ordered", "{}", 404),
        ("POST", "/api/names", "{", 400),
        ("POST", "/api/chain", '{"entity": 3}', 400),
        ("POST", "/api/document", '{"reference": 99}', 409),
        ("POST", "/api/undo", '{"revision": 0}', 409),
    ],
)
def test_a_faulty_request_gets_an_error(serve, linked, method, path, body, status):
    assert serve(linked).send(method, path, body)[0] == status


def test_a_change_from_a_stale_window_is_refused(serve, linked):
    client = serve(linked)
    client.change("split", entities=[], references=[4])
    assert "another window" in client.change("undo", revision=0)["error"]


def test_a_port_in_use_is_named(run, serve, linked):
    assert "Choose another with --port" in run("review", linked, "--port", serve(linked).port).err


def test_a_running_server_takes_in_added_documents(run, serve, linked, annotated):
    client = serve(linked)
    seen = client.change("merge", entities=["lisboa"], references=[], into="lisbon")
    write(annotated("It rained in [Oslo|place].", first=4), "new.jsonl")
    run("link", "new.jsonl", "--add-to", linked, "-o", linked)
    assert "Look again" in client.ask("undo", revision=seen["revision"])["error"]
    assert [row["name"] for row in client.ask("names", order="name")["rows"]][1:3] == ["Lisboa", "Oslo"]


@pytest.mark.parametrize("query", ["wroclaw", "BRESLAU", "tromso", "aero"])
def test_search_finds_aliases_and_plain_spellings(serve, annotated, tmp_path, query):
    documents = annotated("[Wrocław|place|a]", "[Tromsø|place|b]", "[Ærø|place|c]")
    documents[0].chains[0].aliases = ["Breslau"]
    write(documents, tmp_path / "towns.jsonl")
    assert serve(tmp_path / "towns.jsonl").ask("names", order="size", query=query)["total"] == 1
