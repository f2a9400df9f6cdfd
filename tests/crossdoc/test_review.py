from random import Random

import pytest

from crfcoref.crossdoc.agreement import verdict_of
from crfcoref.crossdoc.formats.review import Journal, read_journal, review_of
from crfcoref.crossdoc.review.desk import Desk
from crfcoref.errors import InputError
from crfcoref.formats import read, write


def test_killing_the_server_loses_no_saved_decision(launch, corpus, grouped):
    before = corpus.read_bytes()
    process, client = launch(corpus)
    client.change("split", entities=[], references=[4])
    client.change("merge", entities=["lisboa"], references=[], into="lisbon")
    process.kill()
    process.wait()
    assert grouped(read(review_of(corpus)))[:2] == ["d1:Ann Lee d2:Ann Lee", "d1:Lisbon d2:Lisboa"]
    _, client = launch(corpus)
    assert client.change("undo")["last"] == "Split 1 reference from Ann Lee"
    assert corpus.read_bytes() == before


def test_a_line_that_a_crash_cut_short_is_dropped(corpus):
    desk = Desk(Journal(review_of(corpus), corpus))
    desk.split([desk.entries[4]])
    with review_of(corpus).open("ab") as file:
        file.write(b'{"summary": "Mer')
    desk = Desk(read_journal(review_of(corpus)))
    desk.merge([desk.entries[3]], "lisbon")
    assert [d.summary[:5] for d in read_journal(review_of(corpus)).decisions] == ["Split", "Merge"]


@pytest.mark.parametrize("seed", range(5))
def test_the_file_follows_any_decisions_and_undo_retraces_them(corpus, seed):
    random, desk, states = Random(seed), Desk(Journal(review_of(corpus), corpus)), [verdict_of(read(corpus))]
    for _ in range(8):
        one, other = random.sample(desk.entries, 2)
        desk.split([one]) if one.entity == other.entity else desk.merge([one], other.entity)
        states.append({entry.place: entry.entity for entry in desk.entries})
    for state in reversed(states):
        assert verdict_of(read(review_of(corpus))) == state
        if desk.journal.decisions:
            desk.undo()


def test_two_servers_do_not_overwrite_each_other(corpus):
    one, other = (Desk(Journal(review_of(corpus), corpus)) for _ in range(2))
    one.split([one.entries[4]])
    with pytest.raises(InputError, match="another program has changed"):
        other.split([other.entries[0]])


def test_a_review_of_a_corpus_that_has_changed_is_refused(corpus):
    desk = Desk(Journal(review_of(corpus), corpus))
    desk.split([desk.entries[4]])
    write(list(read(corpus))[:2], corpus)
    with pytest.raises(InputError, match='no longer has a chain at 0 to 7 of "d3"'):
        list(read(review_of(corpus)))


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
def test_requests_of_other_sites_and_users_are_refused(serve, corpus, headers):
    client, body = serve(corpus), '{"revision": 0, "entities": [], "references": [4]}'
    assert client.send("POST", "/api/split", body, **headers)[0] == 403
    assert not review_of(corpus).exists()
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
def test_a_faulty_request_gets_an_error(serve, corpus, method, path, body, status):
    assert serve(corpus).send(method, path, body)[0] == status


def test_a_change_from_a_stale_window_is_refused(serve, corpus):
    client = serve(corpus)
    client.change("split", entities=[], references=[4])
    assert "another window" in client.change("undo", revision=0)["error"]


def test_a_port_in_use_is_named(run, serve, corpus):
    assert "Choose another with --port" in run("review", corpus, "--port", serve(corpus).port).err
