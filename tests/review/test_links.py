import json
import shutil
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from crfcoref.errors import InputError
from crfcoref.formats import read, write
from crfcoref.review.agreement import verdict_of
from crfcoref.review.journal import review_of
from crfcoref.review.opening import Reviewed


@pytest.fixture
def add(run, linked, annotated):
    """Links more texts into the corpus, in its place."""

    def add_texts(*texts):
        write(annotated(*texts, first=len(list(read(linked))) + 1), "new.jsonl")
        assert run("link", "new.jsonl", "--add-to", linked, "-o", linked, "--method", "exact").status == 0

    return add_texts


def _relinked(path):
    """Give every entity another id, as linking the texts anew may."""
    renamed = [
        replace(document, chains=[replace(chain, entity=f"new-{chain.entity}") for chain in document.chains])
        for document in read(path)
    ]
    write(renamed, path)


def _settling(*sessions):
    paths = [session.journal.path for session in sessions]
    return Reviewed(paths, save=paths[0].with_name("final.review")).open()


def _take(api, reviewer):
    for row in api.differences({})["rows"]:
        api.settle({"case": row["id"], "reviewer": reviewer})


def test_a_line_that_a_crash_cut_short_is_dropped(linked, reviewer):
    session = reviewer()
    session.split([session.entries[4]])
    with review_of(linked).open("ab") as file:
        file.write(b'{"summary": "Mer')
    session = reviewer()
    session.merge([session.entries[3]], "lisbon")
    assert [decision.summary[:5] for decision in reviewer().decisions.standing] == ["Split", "Merge"]


@pytest.mark.parametrize("seed", range(5))
def test_the_file_follows_any_decisions_and_undo_retraces_them(linked, reviewer, seed):
    random, session, states = Random(seed), reviewer(), [verdict_of(read(linked))]
    for _ in range(8):
        one, other = random.sample(session.entries, 2)
        session.split([one]) if one.entity == other.entity else session.merge([one], other.entity)
        states.append({entry.place: entry.entity for entry in session.entries})
    for state in reversed(states):
        assert verdict_of(read(review_of(linked))) == state
        if session.decisions.standing:
            session.undo()


def test_two_servers_do_not_overwrite_each_other(reviewer):
    one, other = reviewer(), reviewer()
    one.split([one.entries[4]])
    with pytest.raises(InputError, match="another program has changed"):
        other.split([other.entries[0]])


def test_marks_in_two_entities_are_each_split_off(linked, reviewer, grouped):
    session = reviewer()
    session.merge([session.entries[3]], "lisbon")
    session.split([session.entries[3], session.entries[4]])
    assert {"d2:Lisboa", "d3:Ann Lee"} < set(grouped(read(review_of(linked))))


@pytest.mark.parametrize("change", [lambda d: d[:2], lambda d: [*d[:2], replace(d[2], text=d[2].text + "!")]])
def test_a_review_whose_documents_are_gone_or_changed_is_refused(linked, reviewer, change):
    session = reviewer()
    session.split([session.entries[4]])
    write(change(list(read(linked))), linked)
    with pytest.raises(InputError, match='no longer has the reviewed chain at 0 to 7 of "d3"'):
        list(read(review_of(linked)))


def test_a_review_holds_when_its_corpus_is_linked_anew(linked, reviewer):
    ben = reviewer("ben")
    ben.merge([ben.entries[3]], "lisbon")
    before = verdict_of(read(ben.journal.path))
    _relinked(linked)
    assert verdict_of(read(ben.journal.path)) == before


def test_adding_to_a_result_keeps_its_review(run, linked, reviewer, add, grouped):
    session = reviewer()
    session.split([session.entries[4]])
    session.merge([session.entries[3]], "lisbon")
    add("It rained in [Lisbon|place].")
    assert "Keep its decisions with --add-to" in run("link", "new.jsonl", "-o", linked).err
    expected = ["d1:Ann Lee d2:Ann Lee", "d1:Lisbon d2:Lisboa d4:Lisbon", "d3:Ann Lee", "d3:Riverside United"]
    assert grouped(read(linked)) == grouped(read(review_of(linked))) == expected


def test_what_a_corpus_takes_in_from_one_reviewer_never_reaches_another(reviewer, add, grouped):
    ana, ben = reviewer(), reviewer("ben")
    ana.split([ana.entries[4]])
    ben.merge([ben.entries[3]], "lisbon")
    add("[Ann Lee|person] left [Lisboa|place].")
    ana = reviewer()
    ana.split([ana.entries[6]])
    add("Nobody.")
    assert grouped(read(ben.journal.path))[:2] == [
        "d1:Ann Lee d2:Ann Lee d3:Ann Lee d4:Ann Lee",
        "d1:Lisbon d2:Lisboa d4:Lisboa",
    ]


def test_what_reviewers_agree_on_later_is_taken_over_and_own_decisions_stay(reviewer, grouped):
    ana, ben = reviewer("ana"), reviewer("ben")
    for session in (ana, ben):
        session.merge([session.entries[3]], "lisbon")
    final = _settling(ana, ben)
    final.split({"references": [3]})
    for session in (ana, ben):
        session.split([session.entries[4]])
    assert _settling(ana, ben).status({})["open"] == 0
    assert grouped(read(final.journal.path))[:4] == [
        "d1:Ann Lee d2:Ann Lee",
        "d1:Lisbon",
        "d2:Lisboa",
        "d3:Ann Lee",
    ]
    _settling(ana, ben).undo({})
    assert _settling(ana, ben).status({})["last"] == "Split 1 reference from Lisboa"


def test_a_settlement_outlasts_new_documents_and_the_order_of_reviewers(reviewer, add, grouped):
    ana, ben = reviewer(), reviewer("ben")
    ana.split([ana.entries[4]])
    ben.merge([ben.entries[3]], "lisbon")
    _take(_settling(ana, ben), 1)
    add("[Ann Lee|person] left [Lisboa|place].")
    final = _settling(ben, ana)
    assert final.status({})["open"] == 0
    assert grouped(read(final.journal.path)) == grouped(read(ben.journal.path))
    ana = reviewer()
    ana.split([ana.entries[6]])
    assert _settling(ana, ben).status({})["open"] == 1


def test_agree_counts_differences(run, reviewer):
    for name, entry in (("one", 4), ("two", 0)):
        session = reviewer(name)
        session.split([session.entries[entry]])
    report = json.loads(run("agree", "one.review", "two.review", "--json").out)
    assert (report["references"], report["differences"]) == (6, 1)
    assert f"{report['alpha']:.3f}" in run("agree", "one.review", "two.review").out


def test_any_csv_file_gets_a_reviews_entities(run, linked, reviewer):
    session = reviewer()
    session.split([session.entries[4]])
    run("convert", review_of(linked), "-o", "result.csv")
    assert Path("result.csv").read_text().startswith("entity,name")


class TestFormat1:
    """The release that wrote format 1 made these files."""

    ONE = ("d1:Eva Orr d2:Eva Orr d4:Eva Orr", "d1:Genoa d2:Genova", "d3:Eva Orr", "d3:Turin d4:Torino")

    @pytest.fixture
    def folder(self, tmp_path):
        return shutil.copytree(Path(__file__).parent / "format1", tmp_path / "old")

    def test_it_is_read_continued_and_undone_to_its_start(self, folder, grouped):
        path = folder / "one.review"
        assert grouped(read(path)) == [*self.ONE]
        Reviewed([path]).open().split({"references": [0]})
        assert json.loads(path.read_text().splitlines()[0])["format"] == 2
        Reviewed([path]).open().undo({})
        assert grouped(read(path)) == [*self.ONE]
        for _ in range(3):
            Reviewed([path]).open().undo({})
        assert verdict_of(read(path)) == verdict_of(read(folder / "linked.jsonl"))

    def test_its_settlements_stand(self, folder):
        before = verdict_of(read(folder / "final.review"))
        api = Reviewed([folder / "two.review", folder / "one.review"], save=folder / "final.review").open()
        assert [row["settled"] for row in api.differences({})["rows"]] == [True, False]
        assert verdict_of(read(folder / "final.review")) == before

    def test_it_is_not_changed_by_what_the_corpus_takes_in(self, run, folder, annotated):
        corpus, before = folder / "linked.jsonl", verdict_of(read(folder / "two.review"))
        (folder / "one.review").rename(review_of(corpus))
        write(annotated("[Oslo|place]", first=5), "new.jsonl")
        assert run("link", "new.jsonl", "--add-to", corpus, "-o", corpus).status == 0
        assert before.items() < verdict_of(read(folder / "two.review")).items()

    def test_it_is_refused_if_its_merges_would_vanish(self, folder):
        _relinked(folder / "linked.jsonl")
        with pytest.raises(InputError, match="other entities than it had"):
            list(read(folder / "one.review"))
